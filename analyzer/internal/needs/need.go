// Package needs reads what each object needs and provides, knowing nothing of any deployer.
//
// An object's Plan is its share of the AND/OR graph: a milestone needs all the milestones
// before it, and a need is met by any one of its providers.
//
// Each kind of need is a condition, in a file named need_KIND.go. That file says what could meet the need, what its
// absence means, how the later stages treat it, and how it is worded.
// docs/contributing/extending.md shows how to add one.
package needs

import (
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Need is something without which an object cannot pass a milestone. It holds what all kinds have in common.
type Need struct {
	condition condition

	// Target is the object that the condition is about. It has no name where Selector picks the objects.
	Target   model.Ref
	Selector labels.Selector
	// While holds the objects that impose the need, if it has any. The need then applies only while one of them exists.
	While []*model.Object

	Evidence model.Evidence
	// Heuristic names the guess that the need rests on, if any.
	Heuristic string
	// Explicit tells a wait in a command from a reference in the spec.
	Explicit bool
	// SkippedIfAbsent says that the waiter goes on while the target does not exist at all.
	SkippedIfAbsent bool
	// NeverMissing says that the need matters only if the release has a provider.
	NeverMissing bool

	// Who is the part of the object that has the need, and Container its path if it is a container.
	Who       string
	Container model.Path
	At        model.Site

	phrasing phrasing
	// unless says what may spare the waiter, where that has lowered the evidence.
	unless string
	// secondary marks a need that only adds to another one on the same target, and is left out of lists.
	secondary bool
	// oneOf is the need with a selector of which this one stands for a single match.
	oneOf *Need
}

// condition is a kind of need, with the details that only that kind has. It is a value, and copies of a need share nothing.
type condition interface {
	kind() model.WaitKind
	traits(*Need) Traits
	// providers returns every way in which a render could meet the need. The need may be another render's.
	providers(*Release, *Need) []Provider
	// absence judges a need without providers. It returns nil if the need is best taken to be met from outside.
	absence(*Release, *Need) *Absence
	// describe completes a sentence about the waiter, as in "waits for Job/migrate to complete".
	describe(*Need) string

	// A condition that embeds basic has the usual answers to the rest.

	// holdsOn reports whether a provider's object meets the need in the revision that the cluster has.
	holdsOn(Live) bool
	// identity tells apart the needs of this kind that have one target.
	identity() Identity
	// noun names what is needed, for a sentence with a verb of its own.
	noun(*Need) string
}

// basic is a condition about its target as a whole, in whichever revision.
type basic struct{}

func (basic) holdsOn(Live) bool      { return true }
func (basic) identity() Identity     { return Identity{} }
func (basic) noun(need *Need) string { return need.Target.String() }

// Traits says how the simulation and the stages after it treat a need.
type Traits struct {
	model.WaitTraits
	// CrossesReleases says that another release in the cluster can meet the need.
	CrossesReleases bool
	// MetByRemoval says that the need has no provider, and is met once something has gone.
	MetByRemoval bool
	// WaiterIsCause says that the fault lies in the waiter alone, so that nothing outside it could help.
	WaiterIsCause bool
	// PerRevision says that a provider has to do its work again in each upgrade.
	PerRevision bool
	// OnlyAtRestart says that the need applies only when all pods start anew with the data that they had.
	OnlyAtRestart bool
	// RacesWhile says that a pod may get past the need if it is created together with the objects in While.
	RacesWhile bool
}

// Live is an object as the cluster has it.
type Live struct {
	*model.Object
	// Earlier holds the revisions of the object that it was applied over, the oldest first.
	Earlier []*model.Object
}

// Key identifies a need, across calls and renders.
type Key struct {
	Kind model.WaitKind
	Subject
}

// Subject is what a need is about. The needs for a Service to resolve and to answer have the same one.
type Subject struct {
	Target   model.Ref
	Selector string
	Identity
}

// Identity is a condition's share of a Key.
type Identity struct {
	// Part says what of the target is needed, such as one pod of a Service.
	Part string
	// Place holds whatever else decides the providers, such as the server of a store. It may differ between sets of values.
	Place string
}

// phrasing words a need by where it comes from, as in "mounts Secret/keys". The condition's noun stands between the two parts.
type phrasing struct{ verb, remark string }

// Kind says what the need is for.
func (n *Need) Kind() model.WaitKind { return n.condition.kind() }

// Traits says how the need is to be treated.
func (n *Need) Traits() Traits { return n.condition.traits(n) }

// Key returns the need's identity.
func (n *Need) Key() Key {
	subject := Subject{Target: n.Target, Identity: n.condition.identity()}
	if n.Selector != nil {
		subject.Selector = n.Selector.String()
	}
	return Key{Kind: n.Kind(), Subject: subject}
}

// Describe completes a sentence about the waiter. The result is for people: compare keys instead.
func (n *Need) Describe() string {
	if n.unless != "" {
		return n.describe() + " (unless " + n.unless + ")"
	}
	return n.describe()
}

func (n *Need) describe() string {
	switch {
	case n.oneOf != nil:
		return n.oneOf.describe() + ", including " + n.Target.String()
	case n.phrasing.verb != "":
		return n.phrasing.verb + " " + n.condition.noun(n) + n.phrasing.remark
	}
	return n.condition.describe(n)
}

// HoldsOn reports whether a provider's object meets the need as the cluster has it, which may be in another revision.
func (n *Need) HoldsOn(live Live) bool { return n.selects(live.Object) && n.condition.holdsOn(live) }

// Names reports whether an object is one that the need names or selects.
func (n *Need) Names(object *model.Object) bool {
	anyGroup := n.Target.CustomGroup == "" && !kube.ShadowsBuiltIn(object.Ref)
	ofKind := object.Kind == n.Target.Kind && (anyGroup || object.CustomGroup == n.Target.CustomGroup)
	named := n.Selector != nil || object.WithoutGroup() == n.Target.WithoutGroup()
	return ofKind && named && n.selects(object)
}

// selects is false only for an object of the target's kind that the need's selector leaves out.
func (n *Need) selects(object *model.Object) bool {
	if n.Selector == nil || object.Kind != n.Target.Kind {
		return true
	}
	return object.Namespace == n.Target.Namespace && n.Selector.Matches(kube.Labels(object))
}

// targets names the target, or the objects that the selector picks.
func (n *Need) targets() string {
	if n.Selector != nil {
		return fmt.Sprintf("%ss labelled %q", n.Target.Kind, n.Selector)
	}
	return n.Target.String()
}

func certainUnless(likely bool) model.Evidence {
	if likely {
		return model.Indicated
	}
	return model.Proved
}
