package remedy

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// publishPeers lets the pods of a workload find each other before any is ready.
func publishPeers(f *Fault, rs requests) []*Proposal {
	var ordered, services []*model.Object
	for _, r := range rs {
		o := r.occurrence
		for _, wait := range o.Stall.Waits {
			if set, ok := wait.Waiter.Object.API.(*appsv1.StatefulSet); ok && wait.Kind == model.ForOrder &&
				set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement {
				ordered = f.Join(ordered, wait.Waiter.Object)
			}
			if service := o.Run.Find(wait.Target); service != nil && service.Kind == "Service" &&
				slices.Contains(wait.On, wait.Waiter.Object) {
				services = f.Join(services, service)
			}
		}
	}
	var proposals []*Proposal
	if len(ordered) > 0 {
		p := f.propose("create %s with podManagementPolicy: Parallel", f.List(ordered...))
		p.Catches = f.costUnder("",
			"the field is immutable, so an existing StatefulSet keeps its policy until it is deleted with --cascade=orphan")
		if f.servesArgo() {
			p.Ask("users of Argo CD, which looks nothing up, first delete an existing StatefulSet with --cascade=orphan")
		}
		for _, set := range ordered {
			p.SetOnCreation(set.At("spec", "podManagementPolicy"), string(appsv1.ParallelPodManagement))
		}
		proposals = append(proposals, p)
	}
	if len(services) > 0 {
		p := f.propose("set publishNotReadyAddresses: true in %s", f.List(services...))
		for _, service := range services {
			p.Set(service.At("spec", "publishNotReadyAddresses"), "false", "true")
			if api, ok := service.API.(*corev1.Service); ok && api.Spec.ClusterIP != corev1.ClusterIPNone {
				p.Ask("the other clients of %s may reach pods that are not ready", service)
			}
		}
		proposals = append(proposals, p)
	}
	return proposals
}

// rolloutStrategy has a rollout take an old pod away without waiting for the new one.
func rolloutStrategy(f *Fault, rs requests) []*Proposal {
	const gap = "there is one pod fewer until the new one is ready"
	workloads := f.subjects(rs)
	rolling := f.propose("let a rollout of %s stop an old pod first, with maxUnavailable: 1", f.List(workloads...))
	recreate := f.propose("give %s the Recreate strategy", f.List(workloads...))
	rolling.Catches = []string{gap}
	// Server-side apply leaves the rollingUpdate field that the API has filled in, and the API then refuses the change.
	recreate.Catches = []string{gap,
		"under server-side apply, an existing Deployment needs its spec.strategy.rollingUpdate removed by hand"}
	for _, workload := range workloads {
		if workload.Kind == "DaemonSet" {
			update := workload.At("spec", "updateStrategy", "rollingUpdate")
			rolling.Set(update.Key("maxSurge"), "", "0")
			rolling.Set(update.Key("maxUnavailable"), "0", "1")
			continue
		}
		if api, ok := workload.API.(*appsv1.Deployment); ok && ptr.Deref(api.Spec.Replicas, 1) > 1 {
			recreate.Ask("all pods of %s may be down at once in each rollout", workload)
		}
		strategy := workload.At("spec", "strategy")
		rolling.Set(strategy.Key("rollingUpdate", "maxUnavailable"), "0", "1")
		recreate.Set(strategy.Key("type"), string(appsv1.RollingUpdateDeploymentStrategyType),
			string(appsv1.RecreateDeploymentStrategyType))
		recreate.Remove(strategy, "rollingUpdate")
	}
	// With maxUnavailable, the new pod starts on the claim while the old one still shuts down.
	needsRecreate := func(o *model.Object) bool { return o.Kind == "Deployment" && f.sharesClaimWithItself(o) }
	if slices.ContainsFunc(workloads, needsRecreate) {
		return recreate.Only()
	}
	recreate.LastResort = true
	if len(workloads) == 1 && workloads[0].Kind == "DaemonSet" {
		return append(rolling.Only(), f.noSurgeOnHostNetwork(workloads[0], rolling.Catches)...)
	}
	return []*Proposal{rolling, recreate}
}

// noSurgeOnHostNetwork is for a DaemonSet whose values for a rollout also serve pods that can surge. It sets them
// aside only while a value puts the pods on the host's network.
func (f *Fault) noSurgeOnHostNetwork(set *model.Object, catches []string) []*Proposal {
	p := f.propose("let a rollout of %s on the host's network stop an old pod first", f.List(set))
	p.LastResort = true
	p.Catches = catches
	pod, path := set.Pod()
	if !pod.Spec.HostNetwork {
		return nil
	}
	update := set.At("spec", "updateStrategy", "rollingUpdate")
	onHost, isSwitch := p.Pipeline(set.At(path.Key("spec", "hostNetwork")...))
	unavailable, isValue := p.Pipeline(update.Key("maxUnavailable"))
	if !isSwitch || !isValue {
		return nil
	}
	p.SetWhile(update.Key("maxSurge"), onHost, "0")
	p.SetWhile(update.Key("maxUnavailable"), onHost, "{{ "+unavailable+" | default 1 }}")
	return p.Only()
}

// sharesClaimWithItself reports whether the fault is that a workload's old and new pods compete for a claim.
func (f *Fault) sharesClaimWithItself(workload *model.Object) bool {
	return slices.ContainsFunc(f.Occurrences, func(o pipeline.Occurrence) bool {
		return o.Objects[0].Kind == "PersistentVolumeClaim" &&
			slices.Contains(view.ClaimsOf(workload), o.Objects[0].Name)
	})
}

// endSidecar has Kubernetes stop a Job's proxy when the work is done.
func endSidecar(f *Fault, rs requests) []*Proposal {
	p := f.propose("")
	p.Catches = []string{"native sidecars need Kubernetes 1.29 or later"}
	var moved []*model.Object
	for _, r := range rs {
		if c, ok := view.ContainerAt(r.Subject); ok && !f.Contains(moved, c.Site.Object) {
			moved = append(moved, c.Site.Object)
			p.Title = fmt.Sprintf("make the container %q a native sidecar", c.Name)
			p.MoveItem(c.Site, "initContainers", "restartPolicy: Always")
		}
	}
	return p.Only()
}
