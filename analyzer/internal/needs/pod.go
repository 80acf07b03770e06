package needs

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/model"
)

func (p *Plan) describePods() {
	p.pod = kube.PodLabels(p.Object)
	p.LongLived = true
	p.left = map[string]map[string]file{}
	p.seen = &guess.Pod{Object: p.Object}
	replicas := func(count *int32, most int) int { return max(0, min(int(ptr.Deref(count, 1)), most)) }
	switch api := p.Object.API.(type) {
	case *appsv1.Deployment:
		p.Replicas = replicas(api.Spec.Replicas, 1)
	case *appsv1.ReplicaSet:
		p.Replicas = replicas(api.Spec.Replicas, 1)
	case *corev1.ReplicationController:
		p.Replicas = replicas(api.Spec.Replicas, 1)
	case *appsv1.StatefulSet:
		p.Replicas = replicas(api.Spec.Replicas, MaxOrdinals)
		p.Ordered = api.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
		p.Order = orderNeed(p.Object)
	case *unstructured.Unstructured:
		if count, set, _ := unstructured.NestedInt64(api.Object, "spec", "replicas"); set && count == 0 {
			p.Replicas = 0
		}
	case *batchv1.Job:
		p.LongLived = false
		p.Replicas = replicas(api.Spec.Completions, 1)
	case *corev1.Pod:
		p.LongLived = api.Spec.RestartPolicy == "" || api.Spec.RestartPolicy == corev1.RestartPolicyAlways
	}
}

// planPod lays the milestones of a pod's life out, from its admission to its end.
func (r *Release) planPod(p *Plan, declared annotations) {
	p.statesNeeds = len(declared.needs) > 0
	p.stages[Exists] = p.all()
	p.stages[Scheduled] = p.then(p.stages[Exists], gather(r.sources.beforeScheduling, p)...)
	p.stages[Networked] = p.then(p.stages[Scheduled], gather(r.sources.beforeMounting, p)...)

	last := p.then(p.stages[Networked], slices.Concat(p.pullSecrets(), declared.needs)...)
	var early, serving, ready, working, exits []int
	for _, c := range p.containers {
		started := p.then(last, c.own(gather(r.sources.beforeStart, c))...)
		done := p.then(started, c.own(withDeletionWaits(c.steps))...)
		if r.answersEarly(c) {
			early = append(early, started)
		}
		if c.role == initContainer {
			last = done
			continue
		}
		up := p.then(c.probed(started, done), c.own(c.startup)...)
		if c.role == nativeSidecar {
			last = started
			if c.Spec.StartupProbe != nil {
				last = up
			}
		} else {
			exits = append(exits, done)
		}
		if r.answersForPod(c) {
			serving = append(serving, done)
		}
		ready = append(ready, p.then(up, c.own(c.readiness)...))
		working = append(working, done)
	}
	p.stages[Started] = p.all(last)
	serving = append(serving, last)
	if len(early) > 0 {
		serving = early[:1]
	}
	p.stages[Serving] = p.all(serving...)
	p.stages[Ready] = p.all(append(ready, last)...)
	p.stages[Answering] = p.all(p.stages[Serving], p.stages[Ready])
	p.stages[Working] = p.all(append(working, p.stages[Ready])...)
	p.stages[Complete] = p.then(p.all(append(exits, last)...), p.exitNeeds()...)

	finished := p.stages[Complete]
	if p.LongLived {
		finished = p.stages[Ready]
	}
	p.then(finished, declared.provides...)
	p.allowForNoPod()
}

// own marks the needs among the steps as the container's.
func (c *container) own(steps []Milestone) []Milestone {
	for _, step := range steps {
		if step.Need != nil {
			step.Need.Container = c.At.Path
		}
	}
	return steps
}

func (p *Plan) addContainer(spec *corev1.Container, role role, path model.Path) {
	seen := &guess.Container{
		Pod:    p.seen,
		Spec:   spec,
		At:     p.Object.At(path...),
		Main:   role == mainContainer,
		Serves: role == nativeSidecar || role == mainContainer && p.LongLived,
	}
	p.seen.Containers = append(p.seen.Containers, seen)
	p.containers = append(p.containers, &container{Container: seen, plan: p, role: role})
}

func (r *Release) readContainers(plan *Plan) {
	template, path := plan.Object.Pod()
	for i := range template.Spec.InitContainers {
		spec := &template.Spec.InitContainers[i]
		role := initContainer
		if ptr.Deref(spec.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			role = nativeSidecar
		}
		plan.addContainer(spec, role, path.Key("spec", "initContainers").Index(i))
	}
	for i := range template.Spec.Containers {
		plan.addContainer(&template.Spec.Containers[i], mainContainer, path.Key("spec", "containers").Index(i))
	}
	plan.Lifetime = model.Finite
	plan.seen.LongLived = plan.LongLived
	for _, c := range plan.containers {
		r.readEnv(c)
		r.readMounts(c, template.Spec.Volumes)
		r.readCommand(c)
		r.readProbes(c)
		switch {
		case !c.Main || plan.Lifetime == model.Endless:
		case c.endless:
			plan.Lifetime = model.Endless
		case c.Opaque:
			plan.Lifetime = model.UnknownLifetime
		}
	}
	plan.allowForSharedResolver()
	for _, c := range plan.containers {
		r.weighProbes(c)
	}
}
