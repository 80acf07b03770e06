package needs

import (
	"maps"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// A script's verdict takes the world to be closed: the wait asks what it seems to ask, and the pod has done nothing
// to the answer. This file lowers the evidence where the pod shows that this may not be so. Each doubt applies only to the
// needs that it could change.

// lower caps a need's evidence. The reason completes "unless", and is kept if it makes a difference.
func (n *Need) lower(to model.Evidence, unless string) {
	if to < n.Evidence {
		n.Evidence = to
		n.unless = unless
	}
}

// allowForUnseen lowers a need for all that may have happened before the script is held.
func (cmd *command) allowForUnseen(need *Need, h blocker) {
	const replaced = "a source that waitlint cannot read overrides its variables"
	if h.Unsure && h.need.Evidence.Certain() {
		need.unless = replaced
	}
	if cmd.unsure {
		need.lower(model.Indicated, replaced)
	}
	earlier := slices.DeleteFunc(slices.Clone(cmd.script.Calls), func(call *shell.Call) bool {
		return call == h.At || !h.Reaches(call)
	})
	if h.named.Host != "" {
		cmd.allowForResolver(need, h, earlier)
	} else if need.Kind() != model.ForStore {
		cmd.allowForContext(need, h, earlier)
	}
	cmd.allowForOwnWork(need, earlier)
	if cmd.serves {
		cmd.allowForDaemon(need, h, earlier)
	}
}

// mayServe reports whether a call may be a server. In the background, anything but a client may be, such as "nc -l".
func (cmd *command) mayServe(call *shell.Call) bool {
	read := cmd.read(call)
	return read.MayServe || call.Background && (!read.known || len(read.Needs) == 0 && !read.Waits)
}

// allowForDaemon covers a long-lived container whose server may have been started before the wait, and gone to the background.
func (cmd *command) allowForDaemon(need *Need, h blocker, earlier []*shell.Call) {
	const started = "an earlier command has started its server"
	servesLater := slices.ContainsFunc(cmd.script.Calls, func(call *shell.Call) bool {
		return !h.Reaches(call) && cmd.mayServe(call)
	})
	for _, hook := range cmd.companions() {
		const byHook = "its postStart hook starts its server"
		switch {
		case !slices.ContainsFunc(hook.script.Calls, hook.mayServe):
		case !servesLater || hook.anyCall(func(read *reading) bool { return read.detaches }):
			need.lower(model.Possible, byHook)
		default:
			need.lower(model.Indicated, byHook)
		}
	}
	servesEarlier := slices.ContainsFunc(earlier, cmd.mayServe)
	detaches := slices.ContainsFunc(earlier, func(call *shell.Call) bool { return cmd.read(call).detaches })
	servesBeside := slices.ContainsFunc(earlier, func(call *shell.Call) bool { return call.Background && cmd.mayServe(call) })
	starts := func(call *shell.Call) bool { return cmd.mayServe(call) && !cmd.isCheck(call) }
	// An image's entrypoint runs before the script in args.
	spec := cmd.container.Spec
	startsUnseen := cmd.script.RunsUnseen || len(spec.Command) == 0 && !tools.IsBusyBox(spec.Image)
	switch {
	case servesBeside, servesEarlier && detaches, !servesLater && slices.ContainsFunc(earlier, starts):
		need.lower(model.Possible, started)
	case servesEarlier || startsUnseen && !servesLater:
		need.lower(model.Indicated, started)
	}
}

// isCheck reports whether a program is retried for its answer. One that a loop runs beside its check may be a server.
func (cmd *command) isCheck(call *shell.Call) bool {
	if !call.Retried {
		return false
	}
	if call.Inspected || len(cmd.read(call).needs) > 0 {
		return true
	}
	verdict := cmd.script.Judge(call, func(other *shell.Call) []shell.Outcome {
		if other != call {
			return nil
		}
		return tools.Failure()
	})
	return verdict.Undecided || verdict.Held && verdict.Evidence >= model.Indicated
}

// companions returns the container's own command and its postStart hook, but for this command itself.
// They run beside it on the same files, so all that they do may come before its wait.
func (cmd *command) companions() []*command {
	return lists.Filter(cmd.container.runs, func(other *command) bool { return !slices.Equal(other.argv, cmd.argv) })
}

// anyCall reports whether one of the command's calls fits.
func (cmd *command) anyCall(fits func(*reading) bool) bool {
	return slices.ContainsFunc(cmd.script.Calls, func(call *shell.Call) bool { return fits(cmd.read(call)) })
}

// hasRun reports whether a call that fits may have run before a wait, in this command or in a companion.
func (cmd *command) hasRun(earlier []*shell.Call, fits func(*reading) bool) bool {
	return slices.ContainsFunc(earlier, func(call *shell.Call) bool { return fits(cmd.read(call)) }) ||
		slices.ContainsFunc(cmd.companions(), func(other *command) bool { return other.anyCall(fits) })
}

// preparesUnseen reports whether the command runs an unknown program other than the container's server.
func (cmd *command) preparesUnseen() bool {
	return slices.ContainsFunc(cmd.script.Calls, func(call *shell.Call) bool {
		isTheServer := cmd.serves && call.Final
		return cmd.read(call).Opaque && !isTheServer
	})
}

// allowForOwnWork covers a pod that may have met the need itself, by a program whose work cannot be seen.
func (cmd *command) allowForOwnWork(need *Need, earlier []*shell.Call) {
	c := cmd.container
	opaque := func(read *reading) bool { return read.Opaque }
	switch need.Kind() {
	case model.ForStore:
		inScript := slices.ContainsFunc(earlier, func(call *shell.Call) bool { return opaque(cmd.read(call)) })
		if inScript || slices.ContainsFunc(cmd.companions(), (*command).preparesUnseen) {
			need.lower(model.Indicated, "an earlier command has set that up")
		}
	case model.ForPermission:
	default:
		inPod := slices.ContainsFunc(c.plan.containers, func(other *container) bool { return other != c && other.actsUnseen })
		if (inPod || cmd.hasRun(earlier, opaque)) && cmd.release.mayUse(c.plan, "create", need.Target.Kind) {
			need.lower(model.Indicated, "an earlier command has created that, as the pod's role allows")
		}
	}
}

// touches reports whether a file that fits may have been changed before a wait, by this command or by a companion.
func (cmd *command) touches(h blocker, earlier []*shell.Call, fits func(name string) bool) bool {
	return cmd.changes(h.At, earlier, fits) || anyChanges(cmd.companions(), fits)
}

func anyChanges(commands []*command, fits func(name string) bool) bool {
	return slices.ContainsFunc(commands, func(cmd *command) bool { return cmd.changes(nil, cmd.script.Calls, fits) })
}

// changes reports whether the script has written to a file that fits by the time of a call, or at all if that is nil,
// or whether one of the calls hands such a file to an unknown program.
func (cmd *command) changes(by *shell.Call, calls []*shell.Call, fits func(name string) bool) bool {
	return slices.ContainsFunc(cmd.script.Changed(by), fits) || slices.ContainsFunc(calls, func(call *shell.Call) bool {
		return cmd.read(call).Opaque && slices.ContainsFunc(call.Argv[1:], fits)
	})
}

func (c *container) mounts(fits func(name string) bool) bool {
	return slices.ContainsFunc(c.Spec.VolumeMounts, func(mount corev1.VolumeMount) bool { return fits(mount.MountPath) })
}

func isResolverFile(name string) bool {
	return slices.Contains([]string{"/etc/hosts", "/etc/resolv.conf"}, path.Clean(name))
}

const elsewhere = "the pod's own DNS or hosts settings resolve that name"

// allowForSharedResolver covers the resolver's files, which all the containers of a pod share.
func (p *Plan) allowForSharedResolver() {
	for i, writer := range p.containers {
		if !anyChanges(writer.runs, isResolverFile) {
			continue
		}
		for j, c := range p.containers {
			if j == i || j < i && c.role == initContainer {
				continue
			}
			for _, step := range slices.Concat(c.steps, c.startup, c.readiness) {
				if need := step.Need; need != nil && (need.Kind() == model.ForName || need.Kind() == model.ForAnswer) {
					need.lower(model.Indicated, elsewhere)
				}
			}
		}
	}
}

// allowForDetour covers a client that may connect to another host than the one which it seems to be given.
func (n *Need) allowForDetour(detour tools.Detour, named tools.Need) {
	switch {
	case detour == tools.OtherHostInFile:
		n.lower(model.Possible, "the host in its settings file is used")
	case detour == tools.OtherContext:
		n.lower(model.Possible, "it asks another cluster")
	case detour == tools.UnseenSettings && named.Likely:
		n.lower(model.Indicated, "other settings of the client name the host")
	case detour == tools.Proxy && named.Likely:
		n.lower(model.Indicated, "its proxy answers instead")
	}
}

// allowForResolver covers a name that may lead elsewhere than to the release's Service.
func (cmd *command) allowForResolver(need *Need, h blocker, earlier []*shell.Call) {
	c := cmd.container
	if c.mounts(isResolverFile) || cmd.touches(h, earlier, isResolverFile) {
		hosts, _ := h.At.Read("/etc/hosts")
		for _, other := range cmd.companions() {
			hosts += "\n" + maps.Collect(other.script.Written())["/etc/hosts"]
		}
		if slices.Contains(strings.Fields(strings.ToLower(hosts)), h.named.Host) {
			need.lower(model.Possible, elsewhere)
		}
		need.lower(model.Indicated, elsewhere)
	}
	if c.env["LOCALDOMAIN"]+c.env["HOSTALIASES"] != "" { // the C library's own settings
		need.lower(model.Indicated, elsewhere)
	}
	need.lower(c.plan.resolvesInCluster(h.named.Host), elsewhere)
	if need.Kind() == model.ForAnswer && c.role == mainContainer && guess.HasMeshProxy(c.Pod) {
		need.lower(model.Indicated, "the injected proxy answers instead")
	}
}

func isKubeconfig(name string) bool { return strings.Contains(name+"/", "/.kube/") }

// allowForContext covers a request that may go to another cluster or namespace, or be made as another account.
func (cmd *command) allowForContext(need *Need, h blocker, earlier []*shell.Call) {
	const other = "its kubeconfig points to another cluster"
	c := cmd.container
	switches := func(read *reading) bool { return read.SwitchesContext }
	logsIn := func(read *reading) bool { return read.SetsCredentials }
	// Many scripts log in with the pod's own token, which they read from its file.
	if need.Kind() == model.ForPermission && cmd.hasRun(earlier, logsIn) && !c.mentions("/token") {
		need.lower(model.Possible, "it uses other credentials")
	}
	if c.bringsKubeconfig() || cmd.touches(h, earlier, isKubeconfig) {
		need.lower(model.Possible, other)
	}
	_, ownServer := c.env["KUBERNETES_SERVICE_HOST"]
	if ownServer || c.mounts(isKubeconfig) || cmd.hasRun(earlier, switches) {
		need.lower(model.Indicated, other)
	}
	if need.Kind() != model.ForPermission && !shell.Known(h.named.Object.Namespace) {
		need.lower(model.Indicated, "it looks in another namespace")
	}
}

// bringsKubeconfig reports whether a Secret or a ConfigMap is mounted where kubectl looks for its configuration.
// Any other volume there may be only for its cache.
func (c *container) bringsKubeconfig() bool {
	return c.mounts(func(name string) bool { return isKubeconfig(name) && !c.isShared(name+"/config") })
}

// unseenProviders returns further ways to meet a need whose target the release renders.
func (r *Release) unseenProviders(need *Need) []Provider {
	target := r.Find(need.Target)
	if target == nil || !need.Explicit {
		return nil
	}
	var providers []Provider
	for _, provision := range r.creations[need.Target.WithoutGroup()] {
		if provision.plan.HasPods() { // a command makes an object of the same name, perhaps sooner
			provider := giving(provision)
			provider.Speculative = true
			providers = append(providers, provider)
		}
	}
	if need.Kind() != model.ForAnswer && need.Kind() != model.ForName {
		return providers
	}
	behind := func(object *model.Object, stage Stage) Provider {
		provider := reaching(object, stage)
		provider.Via = []*model.Object{target}
		return provider
	}
	for _, slice := range r.byKind["EndpointSlice"] {
		if slice.Labels[discoveryv1.LabelServiceName] == target.Name && slice.Namespace == target.Namespace {
			providers = append(providers, behind(slice, Exists))
		}
	}
	if selector, selects := kube.ServiceSelector(target); selects {
		for _, plan := range r.selectPods(target.Namespace, selector) {
			// Many Jobs share a server's labels, but one that declares a port is likely to answer too.
			if !plan.LongLived && slices.ContainsFunc(plan.containers, (*container).hasPorts) {
				provider := behind(plan.Object, Started)
				provider.Evidence = model.Possible
				providers = append(providers, provider)
			}
		}
	}
	return providers
}

// skipsWithoutVariables reports whether the script does not get to a wait if the kubelet has set no variables for its Service,
// as after `[ -n "$DB_SERVICE_HOST" ] || exit 0`.
func (cmd *command) skipsWithoutVariables(h blocker) bool {
	c := cmd.container
	c.unlinked = h.key.Target
	without := cmd.release.interpret(c, cmd.argv, cmd.who, cmd.serves, cmd.site)
	c.unlinked = model.Ref{}
	return !slices.ContainsFunc(without.script.Calls, func(call *shell.Call) bool { return call.Text == h.At.Text })
}

// allowForNoPod lowers all the needs of a workload that may never start a pod.
func (p *Plan) allowForNoPod() {
	unless := ""
	switch api := p.Object.API.(type) {
	case *appsv1.DaemonSet:
		if !runsOnOrdinaryNodes(&api.Spec.Template.Spec) {
			unless = "no node matches the DaemonSet"
		}
	case *appsv1.Deployment:
		if api.Spec.Paused {
			unless = "the Deployment stays paused"
		}
	case *batchv1.Job:
		if ptr.Deref(api.Spec.Suspend, false) || ptr.Deref(api.Spec.Parallelism, 1) == 0 {
			unless = "the Job stays suspended"
		}
	}
	for _, milestone := range p.Milestones {
		if milestone.Need != nil && unless != "" {
			milestone.Need.lower(model.Indicated, unless)
		}
	}
}

// ordinaryLabels are those that the nodes of an ordinary cluster have.
var ordinaryLabels = map[string]string{
	corev1.LabelOSStable: "linux", "beta.kubernetes.io/os": "linux",
	corev1.LabelArchStable: "amd64", "beta.kubernetes.io/arch": "amd64",
}

func runsOnOrdinaryNodes(spec *corev1.PodSpec) bool {
	for key, value := range spec.NodeSelector {
		if ordinary, has := ordinaryLabels[key]; !has || ordinary != value {
			return false
		}
	}
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil {
		return true
	}
	required := spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	return required == nil || slices.ContainsFunc(required.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
		return len(term.MatchFields) == 0 && !slices.ContainsFunc(term.MatchExpressions, excludesOrdinaryNodes)
	})
}

func excludesOrdinaryNodes(requirement corev1.NodeSelectorRequirement) bool {
	value, has := ordinaryLabels[requirement.Key]
	listed := has && slices.Contains(requirement.Values, value)
	switch requirement.Operator {
	case corev1.NodeSelectorOpIn:
		return !listed
	case corev1.NodeSelectorOpNotIn:
		return listed
	case corev1.NodeSelectorOpDoesNotExist:
		return has
	}
	return !has
}
