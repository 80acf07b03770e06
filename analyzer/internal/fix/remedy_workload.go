package fix

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/model"
)

// startTogether lets the pods of a workload find each other before any is ready.
func startTogether(f *fault) []*proposal {
	if f.rule != "wait-cycle" {
		return nil
	}
	var ordered, services []*model.Object
	for _, s := range f.sightings {
		for _, wait := range s.Stall.Waits {
			if set, ok := wait.Waiter.Object.API.(*appsv1.StatefulSet); ok && wait.Kind == model.ForOrder && set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement {
				ordered = f.join(ordered, wait.Waiter.Object)
			}
			if service := s.Run.Find(wait.Target); service != nil && service.Kind == "Service" && slices.Contains(wait.On, wait.Waiter.Object) {
				services = f.join(services, service)
			}
		}
	}
	var proposals []*proposal
	if len(ordered) > 0 {
		p := f.propose("set podManagementPolicy: Parallel in %s", f.list(ordered))
		p.costs = []string{"that field is immutable: delete an existing StatefulSet with --cascade=orphan before the upgrade"}
		for _, set := range ordered {
			p.Set(set.At("spec", "podManagementPolicy"), string(appsv1.OrderedReadyPodManagement), string(appsv1.ParallelPodManagement))
		}
		proposals = append(proposals, p)
	}
	if len(services) > 0 {
		p := f.propose("set publishNotReadyAddresses: true in %s", f.list(services))
		for _, service := range services {
			p.Set(service.At("spec", "publishNotReadyAddresses"), "false", "true")
			if api, ok := service.API.(*corev1.Service); ok && api.Spec.ClusterIP != corev1.ClusterIPNone {
				p.harms = append(p.harms, "the other clients of "+service.String()+" also reach pods that are not ready")
			}
		}
		proposals = append(proposals, p)
	}
	return proposals
}

// recreate has a rollout remove the old pod before it starts the new one.
func recreate(f *fault) []*proposal {
	workloads := f.subjects("rollout-deadlock")
	if len(workloads) == 0 {
		return nil
	}
	p := f.propose("stop the old pod of %s before the new one starts", f.list(workloads))
	p.costs = []string{"nothing serves in the old pod's place until the new one is ready"}
	for _, workload := range workloads {
		if workload.Kind == "DaemonSet" {
			rolling := workload.At("spec", "updateStrategy", "rollingUpdate")
			p.Set(rolling.Key("maxSurge"), "", "0")
			p.Set(rolling.Key("maxUnavailable"), "0", "1")
			continue
		}
		p.title = "give " + f.list(workloads) + " the Recreate strategy"
		p.Set(workload.At("spec", "strategy", "type"), string(appsv1.RollingUpdateDeploymentStrategyType), string(appsv1.RecreateDeploymentStrategyType))
		p.Remove(workload.At("spec", "strategy"), "rollingUpdate")
	}
	return p.only()
}

// nativeSidecar has Kubernetes stop a Job's proxy when the work is done.
func nativeSidecar(f *fault) []*proposal {
	if f.rule != "endless-job" {
		return nil
	}
	p := f.propose("make the %s a native sidecar", f.sightings[0].Stall.Root().Who)
	p.advice, p.costs = "native sidecar", []string{"native sidecars need Kubernetes 1.29 or later"}
	var moved []*model.Object
	for _, s := range f.sightings {
		if c, ok := containerAt(s.Stall.Root().At); ok && !f.among(moved, c.site.Object) {
			moved = append(moved, c.site.Object)
			p.MoveItem(c.site, "initContainers", "restartPolicy: Always")
		}
	}
	return p.only()
}
