package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

// kubectl is one run of it.
type kubectl struct{ *use }

// otherContext lists the options that choose another cluster, or another account.
var otherContext = []string{"--kubeconfig", "--context", "--cluster", "--user", "--server", "-s", "--token", "--as"}

// changesNothing covers a dry run of a command that changes existing objects. That of create is often piped to apply.
func (k kubectl) changesNothing() bool {
	dry := k.Has("--local") || k.Has("--dry-run") && k.Value("--dry-run") != "none"
	return dry && oneOf(k.Operand(0), "delete scale patch label annotate")
}

func (k kubectl) switchesContext() bool {
	if k.Operand(0) == "config" {
		return strings.HasPrefix(k.Operand(1), "set") || strings.HasPrefix(k.Operand(1), "use")
	}
	return oneOf(k.Operand(0), "login project ctx ns") // those of oc, and two common plug-ins
}

// expose makes a Service, which is named after its target unless it is given a name.
func (k kubectl) expose() {
	service := Object{Resource: "service", Namespace: k.Value("-n", "--namespace"), Name: k.Value("--name")}
	if targets := k.targets(1); len(targets) > 0 {
		service.Name = cmp.Or(service.Name, targets[0].Name)
	}
	service.Name = cmp.Or(service.Name, shell.Unknown)
	k.provide(Provision{Creates: service})
}

func readKubectl(u *use) {
	k := kubectl{u}
	k.SwitchesContext = k.switchesContext()
	k.SetsCredentials = k.Operand(0) == "login" || k.Operand(0) == "config" && k.Operand(1) == "set-credentials"
	if k.Has(otherContext...) || k.env("KUBECONFIG") != "" {
		k.readInOtherContext()
	} else if !k.changesNothing() {
		k.readSubcommand()
	}
}

// readInOtherContext keeps what a call waits for, since that may well be in this cluster. The pod's rights do not apply.
func (k kubectl) readInOtherContext() {
	mayWait := oneOf(k.Operand(0), "get describe wait logs exec") || k.Operand(0) == "rollout" && k.Operand(1) == "status"
	if !mayWait {
		k.Opaque = true
		return
	}
	k.readSubcommand()
	k.Detour = OtherContext
	k.Reading.Needs = slices.DeleteFunc(k.Reading.Needs, func(need Need) bool { return need.Kind == model.ForPermission })
	k.Unreadable = len(k.Reading.Needs) == 0
}

func (k kubectl) readSubcommand() {
	// Without a kubeconfig, client-go prefers this variable to the namespace of the pod's account.
	if namespace := k.env("POD_NAMESPACE"); shell.Known(namespace) && namespace != "" && !k.Has("-n", "--namespace") {
		k.Options["-n"] = []string{namespace}
	}
	switch k.Operand(0) {
	case "expose":
		k.expose()
	case "run":
		k.provide(Provision{Creates: Object{Resource: "pod", Namespace: k.Value("-n", "--namespace"), Name: k.Operand(1)}})
	case "wait":
		k.wait()
	case "rollout":
		k.rollout()
	case "get", "describe":
		k.get()
	case "logs", "exec":
		k.Opaque = k.Operand(0) == "exec"
		k.enter()
	case "create", "apply", "replace":
		k.create()
	case "delete":
		for _, target := range k.targets(1) {
			k.need(k.access("delete", target))
			k.provide(Provision{Deletes: target, Awaited: k.Value("--wait") != "false" && !k.Has("--timeout", "--force")})
		}
	case "scale":
		if replicas := k.Value("--replicas"); replicas == "0" || !shell.Known(replicas) {
			for _, target := range k.targets(1) {
				k.provide(Provision{Stops: target})
			}
		}
	case "patch", "label", "annotate":
		if targets := k.targets(1); len(targets) > 0 {
			k.need(k.access("patch", targets[0]))
		}
	}
	k.Unreadable = len(k.Reading.Needs) == 0 && len(k.Provisions) == 0
}

// access returns the need for a request, with kubectl's words for its refusal.
func (k kubectl) access(verb string, on Object) Need {
	need := k.permission(verb, on)
	resource := kube.ResourceNamed(on.Resource)
	need.Unmet = ending(
		1,
		"",
		fmt.Sprintf("Error from server (Forbidden): %s* is forbidden: User * cannot %s resource %q in API group *\n",
			resource.Plural, verb, resource.Plural),
	)
	return need
}

func objectNeed(target Object, absent []shell.Outcome) Need {
	return Need{Kind: model.ForObject, Object: target, Unmet: absent}
}

// targets reads "job/a job/b", "job a b" or "job -l selector", from an operand on.
func (k kubectl) targets(from int) []Object {
	base := Object{Namespace: k.Value("-n", "--namespace"), Selector: k.Value("-l", "--selector")}
	var found []Object
	for _, operand := range k.Operands[min(from, len(k.Operands)):] {
		target := base
		resource, name, slashed := strings.Cut(operand, "/")
		switch {
		case slashed:
			target.Resource = resource
			target.Name = name
		case base.Resource == "":
			base.Resource = operand
			continue
		case strings.Contains(operand, "="): // a label to set
			continue
		default:
			target.Name = operand
		}
		found = append(found, target)
	}
	if len(found) == 0 && base.Resource != "" {
		found = []Object{base}
	}
	if k.Has("-A", "--all-namespaces") || strings.Contains(base.Resource, ",") {
		return nil
	}
	return found
}

// watch adds what wait and rollout status need. They get a named object and then list it;
// without the right to watch they complain, and still succeed.
func (k kubectl) watch(target Object, kinds []model.WaitKind, absent []shell.Outcome) {
	if target.Name != "" {
		k.need(k.access("get", target))
	}
	k.need(k.access("list", target), objectNeed(target, append(absent, refusal()...)))
	for _, kind := range kinds {
		timedOut := ending(1, "", "error: timed out waiting for the condition*\n")
		if k.Operand(0) == "rollout" {
			timedOut = append(ending(1, "Waiting for *\n", "error: *\n"), shell.Outcome{Hangs: true})
		}
		k.need(
			Need{Kind: kind, Object: target, Unmet: append(timedOut, refusal()...), All: true, Likely: k.Has("--field-selector")},
		)
	}
}

func (k kubectl) wait() {
	k.Reading.Waits = true
	until := k.All("--for")
	for _, target := range k.targets(1) {
		switch kind := kube.ResourceNamed(target.Resource).Kind; {
		case slices.Contains(until, "delete"):
			if kind == "" ||
				oneOf(kind, "PersistentVolumeClaim CustomResourceDefinition Namespace") { // the other kinds go at once
				k.need(Need{Kind: model.ForDeletion, Object: target, NeverMissing: true, Unmet: Failure()})
			} else {
				k.Reading.Local = true
			}
		case slices.Equal(until, []string{"create"}): // it only polls
			k.need(k.access(readVerb(target), target), objectNeed(target, Failure()))
		default:
			k.watch(target, statesSought(target, k.Value("--for")), notFound(target))
		}
	}
}

// statesSought returns the first state in which a sample meets the condition of kubectl wait.
func statesSought(target Object, until string) []model.WaitKind {
	how, condition, _ := strings.Cut(until, "=")
	path := condition
	value := ""
	switch {
	case how == "condition":
		name, status, _ := strings.Cut(strings.ToLower(condition), "=")
		if kube.ResourceNamed(target.Resource).Kind == "" && oneOf(name, "available synced") {
			name = "ready" // a custom resource's word for it
		}
		path = `{range .status.conditions[*]}{.type}={.status} {end}`
		value = name + "=" + cmp.Or(status, "true")
	case how != "jsonpath":
		return nil
	case strings.Contains(condition, "}="):
		path = condition[:strings.LastIndex(condition, "}=")+1]
		value = condition[strings.LastIndex(condition, "}=")+2:]
	}
	meets := func(s sample) bool {
		found, _ := evaluate(strings.Trim(path, `'"`), documentOf([]sample{s}, Object{Name: "_"}))
		return slices.ContainsFunc(strings.Fields(found),
			func(word string) bool { return value == "" || strings.EqualFold(word, strings.Trim(value, `'"`)) })
	}
	for _, state := range statesOf(target) {
		if !slices.ContainsFunc(state.before, meets) && slices.ContainsFunc(state.after, meets) {
			return []model.WaitKind{state.kind}
		}
	}
	return nil
}

func (k kubectl) rollout() {
	if k.Operand(1) != "status" || k.Value("--watch", "-w") == "false" {
		return
	}
	k.Reading.Waits = true
	for _, target := range k.targets(2) {
		absent := notFound(target)
		if target.Name == "" {
			absent = ending(0, "", "No resources found in * namespace.\n")
		}
		k.watch(target, []model.WaitKind{model.ForReadiness}, absent)
	}
}

// enter covers the commands that look into one pod, which they name or pick from a workload.
func (k kubectl) enter() {
	target := Object{Resource: "pod", Namespace: k.Value("-n", "--namespace"), Name: k.Operand(1)}
	if resource, name, slashed := strings.Cut(target.Name, "/"); slashed {
		target.Resource = resource
		target.Name = name
	}
	if target.Name != "" && !k.Has("-l", "--selector", "-f", "--filename") {
		k.need(k.access("get", target), objectNeed(target, Failure()))
	}
}

func (k kubectl) create() {
	namespace := k.Value("-n", "--namespace")
	var made []Object
	if resource := k.Operand(1); resource != "" {
		name := k.Operand(2)
		if resource == "secret" || resource == "service" {
			name = k.Operand(3)
		}
		made = append(made, Object{Resource: resource, Namespace: namespace, Name: name})
	}
	for _, path := range k.All("-f", "--filename") {
		objects := objectsIn(k.manifests(path), namespace)
		k.Opaque = k.Opaque || len(objects) == 0
		made = append(made, objects...)
	}
	k.Opaque = k.Opaque || len(made) == 0
	for _, object := range made {
		k.provide(Provision{Creates: object})
		if !k.Has("--dry-run") {
			k.need(k.access("create", Object{Resource: object.Resource, Namespace: object.Namespace}))
		}
	}
	if len(made) == 0 && !k.Has("--dry-run") {
		k.need(Need{Kind: model.ForPermission, NeverMissing: true, Unmet: Failure()})
	}
}

// manifests returns what -f reads: the input, a file, or the manifests in a folder.
func (k kubectl) manifests(name string) string {
	if name == "-" {
		return k.call.Stdin
	}
	if content, ok := k.call.Read(name); ok {
		return content
	}
	var documents []string
	for _, file := range k.call.Below(name) {
		if oneOf(unqualified(file), "yaml yml json") {
			content, _ := k.call.Read(file)
			documents = append(documents, content)
		}
	}
	return strings.Join(documents, "\n---\n")
}
