package needs

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Milestone is a point in a pod's life.
type Milestone struct {
	// After holds the milestones that come first. All have a lower index.
	After []int
	Need  *Need
	Gives *Provision
}

// Stage names the milestones that others can wait for.
type Stage int

// The stages of a pod. An object without pods is at all of them as soon as it exists.
const (
	Exists Stage = iota
	// Scheduled pods have been admitted, so their claims can bind. Any other object has been accepted by the API.
	Scheduled
	// Networked pods have their volumes and an address.
	Networked
	// Started pods are past their init containers.
	Started
	// Serving pods are past the waits that come before their server starts.
	Serving
	Ready
	// Answering pods are both.
	Answering
	// Working pods are past every wait in every container.
	Working
	Complete
	stageCount
)

// Plan holds the milestones of one of an object's pods.
type Plan struct {
	Object     *model.Object
	Milestones []Milestone
	// Replicas counts the pods that have to be told apart: a StatefulSet's, and otherwise at most one.
	Replicas int
	// Ordered says that each pod is created only once the one before it is ready.
	Ordered bool
	// Order is a StatefulSet's wait between one pod and the next, then or in a rolling update.
	Order     *Need
	LongLived bool
	Lifetime  model.Lifetime
	Health    Health
	// Definition has to be met before the object is applied, and Finalizer before it is gone. Either may be nil.
	Definition, Finalizer *Need

	// unresolved holds the waits whose target could not be told.
	unresolved []*Need
	// moreUnresolved says that there are more of them than MaxUnresolved.
	moreUnresolved bool
	// statesNeeds says that the pod has the annotation waitlint/needs, which tells what those waits are for.
	statesNeeds bool

	// controller is nil for a kind that has no entry.
	controller *controller
	stages     [stageCount]int
	pod        labels.Set
	containers []*container
	// left holds the files that init containers have left in each volume.
	left map[string]map[string]file
	seen *guess.Pod
}

// Health says who can tell that an object of a kind with an entry is not ready yet.
type Health struct {
	// Condition says that its status has the condition Ready, and Argo that Argo CD has a check for its kind.
	Condition, Argo bool
	// UnreadableStatus says that kstatus, on which Helm 4 and Flux rely, fails on its status.
	UnreadableStatus bool
}

// Milestone returns the index of a stage's milestone.
func (p *Plan) Milestone(stage Stage) int { return p.stages[stage] }

// Needs returns the plan's needs, the unresolved ones among them, but for those that only add to another.
// A pod that states its needs has no unresolved ones.
func (p *Plan) Needs() []*Need {
	var all []*Need
	for _, milestone := range p.Milestones {
		if need := milestone.Need; need != nil && !need.secondary {
			all = append(all, need)
		}
	}
	if p.statesNeeds {
		return all
	}
	return append(all, p.unresolved...)
}

// HasPods reports whether the object runs pods.
func (p *Plan) HasPods() bool { return p.pod != nil }

func (p *Plan) add(milestone Milestone) int {
	p.Milestones = append(p.Milestones, milestone)
	index := len(p.Milestones) - 1
	if milestone.Gives != nil {
		milestone.Gives.plan = p
		milestone.Gives.milestone = index
	}
	return index
}

// then chains milestones after one, and returns the last.
func (p *Plan) then(last int, steps ...Milestone) int {
	for _, step := range steps {
		step.After = []int{last}
		last = p.add(step)
	}
	return last
}

func (p *Plan) all(milestones ...int) int { return p.add(Milestone{After: milestones}) }

// HoldsOthers reports whether the object holds others, which are deleted with it.
func (p *Plan) HoldsOthers() bool {
	return p.Object.Kind == kube.DefinitionKind || kube.IsNamespace(p.Object)
}

// IsClaim reports whether the object is a PersistentVolumeClaim.
func (p *Plan) IsClaim() bool { return kube.IsClaim(p.Object) }

// opaque reports whether a pod runs a program that is not known.
func (p *Plan) opaque() bool {
	return slices.ContainsFunc(p.containers, func(c *container) bool { return c.Opaque })
}

func (p *Plan) count(fits func(*Provision) bool) int {
	n := 0
	for _, milestone := range p.Milestones {
		if milestone.Gives != nil && fits(milestone.Gives) {
			n++
		}
	}
	return n
}

// requests lists the resources on which a pod's commands use a verb.
func (p *Plan) requests(verb string) []string {
	var plurals []string
	for _, need := range p.Needs() {
		if access := need.Access(); access.Verb == verb {
			plurals = append(plurals, access.Resource.Plural)
		}
	}
	return plurals
}
