package needs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Upgrade is what an upgrade to a render has done to the cluster.
type Upgrade struct {
	// Before and After find an object as the cluster had it, and as it has it now. Both return nil for an absent one.
	Before, After func(model.Ref) *model.Object
	// Kept reports whether an object has been there throughout.
	Kept func(model.Ref) bool
	// StartedAfter returns the plans of the pods that the upgrade has started once it had applied an object.
	StartedAfter func(model.Ref) []*Plan
}

// database is the container of a known database server.
type database struct {
	*container
	entry *catalog.Database
}

// KeptData returns the databases of a workload whose data outlasts an upgrade, and no longer fits their settings.
func (r *Release) KeptData(before, after *Plan, upgrade Upgrade) []model.KeptData {
	var found []model.KeptData
	for _, c := range after.containers {
		server := database{c, r.databaseEntry(c)}
		i := slices.IndexFunc(before.containers, func(old *container) bool { return old.Spec.Name == c.Spec.Name })
		if server.entry == nil || i < 0 {
			continue
		}
		old := database{before.containers[i], r.databaseEntry(before.containers[i])}
		place, mount, persists := server.dataPlace()
		if old.entry == nil || old.entry.Name != server.entry.Name || !persists {
			continue
		}
		isReplaced := upgrade.Before(place.claim) != nil && !upgrade.Kept(place.claim)
		if oldPlace, _, _ := old.dataPlace(); oldPlace != place || isReplaced {
			continue
		}
		data := model.KeptData{
			Product:      server.entry.Name,
			Mount:        mount,
			NewPasswords: r.newPasswords(old, server, upgrade),
			NewMajor:     r.newMajor(old, server),
		}
		if len(data.NewPasswords) > 0 || data.NewMajor != nil {
			found = append(found, data)
		}
	}
	return found
}

func (r *Release) databaseEntry(c *container) *catalog.Database {
	if c.role != mainContainer {
		return nil
	}
	for _, file := range slices.Concat(r.origin.Knowledge, knowledge.BuiltIn()) {
		entries := catalog.Of(file).Databases
		for i := range entries {
			if tools.NamesImage(entries[i].Images, c.Spec.Image) {
				return &entries[i]
			}
		}
	}
	return nil
}

// dataPlace is a folder of a claim, or of the claims that a template makes.
type dataPlace struct {
	claim            model.Ref
	template, folder string
}

// dataPlace returns where the data directory is, and the mount that puts it there, or false if no claim holds it.
func (d database) dataPlace() (dataPlace, model.Site, bool) {
	directory := d.dataDirectory()
	innermost := -1
	for i, mount := range d.Spec.VolumeMounts {
		holds := strings.HasPrefix(directory+"/", path.Clean(mount.MountPath)+"/")
		if holds && (innermost < 0 || len(mount.MountPath) > len(d.Spec.VolumeMounts[innermost].MountPath)) {
			innermost = i
		}
	}
	if innermost < 0 {
		return dataPlace{}, model.Site{}, false
	}
	mount := d.Spec.VolumeMounts[innermost]
	site := d.at("volumeMounts", strconv.Itoa(innermost))
	place := dataPlace{folder: path.Join("/", mount.SubPath, strings.TrimPrefix(directory, path.Clean(mount.MountPath)))}
	if kube.HasClaimTemplate(d.plan.Object, mount.Name) {
		place.template = mount.Name
		return place, site, true
	}
	template, _ := d.plan.Object.Pod()
	for _, volume := range template.Spec.Volumes {
		if volume.Name == mount.Name && volume.PersistentVolumeClaim != nil {
			place.claim = d.local(kube.ClaimKind, volume.PersistentVolumeClaim.ClaimName)
			return place, site, true
		}
	}
	return dataPlace{}, model.Site{}, false
}

func (d database) dataDirectory() string {
	for _, directory := range d.entry.Data {
		if name, isVariable := strings.CutPrefix(directory, "$"); isVariable {
			directory = d.env[name]
		}
		if directory != "" {
			return path.Clean(directory)
		}
	}
	return ""
}

func (r *Release) newPasswords(old, server database, upgrade Upgrade) []model.NewPassword {
	asksForNone := slices.ContainsFunc(old.entry.NoPassword, func(setting string) bool {
		name, value, _ := strings.Cut(setting, "=")
		return old.env[name] == value
	})
	if asksForNone {
		return nil
	}
	var changed []model.NewPassword
	for _, name := range server.entry.Passwords {
		was, _ := old.password(name, upgrade.Before)
		is, found := server.password(name, upgrade.After)
		if was == "" || is == "" || was == is {
			continue
		}
		found.MayBeSetBy = r.passwordSetter(server, was, is)
		for _, plan := range upgrade.StartedAfter(found.Source.Object.Ref) {
			found.Logins = append(found.Logins, r.logins(plan, server, is)...)
			found.MayBeSetBy = cmp.Or(found.MayBeSetBy, server.alteredBy(plan, is))
		}
		changed = append(changed, found)
	}
	return changed
}

// password returns the value of a variable, or "" if that is not known. It reads the cluster's Secrets
// and not the render's, since an upgrade does not apply all that it renders.
func (d database) password(name string, find func(model.Ref) *model.Object) (string, model.NewPassword) {
	password := model.NewPassword{Variable: name, At: d.envSites[name]}
	source, key := d.sourceOf(name)
	if mounted, isFile := d.files[d.env[name+"_FILE"]]; isFile && d.env[name] == "" {
		password.At = d.envSites[name+"_FILE"]
		source = mounted.site.Object.Ref
		key = mounted.site.Path[len(mounted.site.Path)-1]
	}
	if source.Name == "" {
		password.Source = password.At
		if value := d.env[name]; !strings.Contains(value, shell.Unknown) {
			return value, password
		}
		return "", password
	}
	object := find(source)
	if object == nil || kube.IsEncrypted(object) {
		return "", password
	}
	password.Source = object.At("data", key)
	if secret, isSecret := object.API.(*corev1.Secret); isSecret && secret.StringData[key] != "" {
		password.Source = object.At("stringData", key)
	}
	data, _ := kube.Data(object)
	return data[key], password
}

// sourceOf returns the Secret or ConfigMap from which a variable has its value, and the key. The last one to set it counts.
func (c *container) sourceOf(name string) (source model.Ref, key string) {
	for _, variable := range slices.Backward(c.Spec.Env) {
		if variable.Name != name {
			continue
		}
		if reference, ok := kube.VariableReference(variable); ok {
			return c.local(reference.Kind, reference.Name), reference.Items[0].Key
		}
		return model.Ref{}, ""
	}
	for i, from := range c.Spec.EnvFrom {
		reference, ok := kube.EnvFromReference(from)
		if ok && slices.Equal(c.envSites[name].Path, c.at("envFrom", strconv.Itoa(i)).Path) {
			return c.local(reference.Kind, reference.Name), strings.TrimPrefix(name, from.Prefix)
		}
	}
	return model.Ref{}, ""
}

// passwordSetter returns what may change the password in the database: a command that runs in the server's container,
// another container of its pod that runs a client, or a container that is given both passwords.
func (r *Release) passwordSetter(server database, was, is string) *model.Site {
	if hooks := server.Spec.Lifecycle; hooks != nil && hooks.PostStart != nil {
		return new(server.at("lifecycle", "postStart"))
	}
	for _, c := range server.plan.containers {
		runsOwnScript := c == server.container && len(c.calls) > 1
		if runsOwnScript || slices.ContainsFunc(c.calls, server.isClient) {
			return new(c.at("command"))
		}
	}
	for _, plan := range r.pods {
		for _, c := range plan.containers {
			if c.hasValue(was) && c.hasValue(is) {
				return new(c.at("env"))
			}
		}
	}
	return nil
}

// passwordChange matches the statements that give an existing user a password.
var passwordChange = regexp.MustCompile(`(?i)\b(alter\s+(user|role)|set\s+password|changeUserPassword|updateUser)\b`)

// alteredBy returns a container of a pod that writes a password into the database, or nil. Any program may pass the
// statement on, as kubectl exec does. One that logs in with that password comes too late to set it.
func (d database) alteredBy(plan *Plan, password string) *model.Site {
	alters := func(call *shell.Call) bool {
		if d.isGiven(call, password) {
			return false
		}
		texts := append([]string{call.Stdin}, call.Argv[1:]...)
		for _, argument := range call.Argv[1:] {
			content, _ := call.Read(argument)
			texts = append(texts, content)
		}
		text := strings.Join(texts, "\n")
		return passwordChange.MatchString(text) && strings.Contains(text, password)
	}
	for _, c := range plan.containers {
		if slices.ContainsFunc(c.calls, alters) {
			return new(c.at("command"))
		}
	}
	return nil
}

func (c *container) hasValue(value string) bool {
	for _, given := range c.env {
		if given == value {
			return true
		}
	}
	return false
}

func (d database) isClient(call *shell.Call) bool {
	return slices.Contains(d.entry.Clients, path.Base(call.Argv[0]))
}

// logins returns the containers of a pod that cannot succeed while the server refuses a password.
func (r *Release) logins(plan *Plan, server database, password string) []model.Login {
	var logins []model.Login
	for _, c := range plan.containers {
		if c.Serves || !slices.ContainsFunc(c.calls, server.isClient) {
			continue
		}
		argv := r.table.CommandLine(c.Spec.Image, c.expandAll(c.Spec.Command), c.expandAll(c.Spec.Args))
		cmd := r.interpret(c, argv, c.who(), false, c.commandSite)
		isRefused := func(call *shell.Call) bool {
			return server.isClient(call) && server.isGiven(call, password) && cmd.dials(call, server.plan)
		}
		first := slices.IndexFunc(cmd.script.Calls, isRefused)
		if first < 0 {
			continue
		}
		verdict := cmd.script.Judge(cmd.script.Calls[first], func(call *shell.Call) []shell.Outcome {
			if !isRefused(call) {
				return nil
			}
			return []shell.Outcome{{Exit: shell.Failed, Stderr: shell.Unknown}}
		})
		if verdict.Held && verdict.Evidence.Certain() && !verdict.Conditional {
			logins = append(logins, model.Login{Who: c.who(), At: cmd.siteOf(verdict.At, "")})
		}
	}
	return logins
}

// isGiven reports whether a client gets a password: in its variable, or in an argument such as -pSECRET or a URL.
func (d database) isGiven(call *shell.Call, password string) bool {
	inArgument := func(argument string) bool {
		return argument == "-p"+password || argument == "--password="+password || strings.Contains(argument, ":"+password+"@")
	}
	for i, argument := range call.Argv[1:] {
		follows := call.Argv[i] == "-p" || call.Argv[i] == "--password"
		if inArgument(argument) || follows && argument == password {
			return true
		}
	}
	return slices.ContainsFunc(d.entry.ClientPasswords, func(name string) bool { return call.Env(name) == password })
}

// dials reports whether a call connects to a Service behind which there is just the one workload.
func (cmd *command) dials(call *shell.Call, server *Plan) bool {
	return slices.ContainsFunc(cmd.read(call).needs, func(wanted callNeed) bool {
		if wanted.key.Kind != model.ForAnswer || !wanted.need.Evidence.Certain() {
			return false
		}
		providers := cmd.release.Providers(wanted.need)
		return len(providers) > 0 && !slices.ContainsFunc(providers, func(p Provider) bool { return p.Object != server.Object })
	})
}

// majorVersion matches the start of a tag such as 17, 17.2-alpine or 9.6.24. Before 10, a major version had two numbers,
// and a change of the second is passed over.
var majorVersion = regexp.MustCompile(`^(\d{1,2})(?:$|[-.@])`)

// extendedMajor matches the part of a tag such as 2.14.2-pg16, which starts with the version of an extension.
var extendedMajor = regexp.MustCompile(`(?:^|-)pg(\d{1,2})(?:$|[-.@])`)

// major returns the major version that the image's tag names, or "".
func (d database) major() string {
	for _, pattern := range []*regexp.Regexp{extendedMajor, majorVersion} {
		if match := pattern.FindStringSubmatch(tools.Tag(d.Spec.Image)); match != nil {
			return match[1]
		}
	}
	return ""
}

func (r *Release) newMajor(old, server database) *model.NewMajor {
	was := old.major()
	is := server.major()
	if !server.entry.RefusesOtherMajor || was == "" || is == "" || was == is {
		return nil
	}
	change := &model.NewMajor{Old: was, New: is, Image: server.at("image")}
	isMigrator := func(name string) bool { return tools.NamesImage(server.entry.Migrators, name) }
	for _, plan := range r.pods {
		for _, c := range plan.containers {
			runsFirst := !plan.LongLived || plan == server.plan && (c.role == initContainer || c == server.container)
			callsOne := slices.ContainsFunc(c.calls, func(call *shell.Call) bool { return isMigrator(path.Base(call.Argv[0])) })
			if runsFirst && (callsOne || isMigrator(c.Spec.Image)) {
				change.MayBeMigratedBy = new(c.at("image"))
			}
		}
	}
	return change
}
