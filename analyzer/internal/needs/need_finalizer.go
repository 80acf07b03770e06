package needs

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/model"
)

// finalized needs whatever keeps a deleted object in the cluster to let go of it. The target is that object.
type finalized struct {
	basic
	keptBy keeper

	// The rest is set for a custom resource.
	name     string
	resource kube.Resource
	// owned says that the pods of another custom resource, one of the owners, clear the finalizer, and not the kind's operator.
	owned  bool
	owners []*Need
	// stated says that the manifest has the finalizer. Any other is set by the controller.
	stated bool
	// images are those of the operator.
	images []string
}

// keeper says what keeps a deleted object.
type keeper int

const (
	keptByPods keeper = iota
	keptByContents
	keptByFinalizer
	// keptPerhaps is a finalizer of which only a role's right to the kind's finalizers speaks.
	keptPerhaps
)

func (finalized) kind() model.WaitKind { return model.ForFinalizer }

func (finalized) traits(*Need) Traits {
	return Traits{WaitTraits: model.WaitTraits{Imposed: true, Drawn: true}}
}

func (f finalized) isCustom() bool { return f.keptBy == keptByFinalizer || f.keptBy == keptPerhaps }

// providers returns the controllers in the release that clear the finalizer.
func (f finalized) providers(r *Release, _ *Need) []Provider {
	var providers []Provider
	for _, owner := range f.owners {
		providers = append(providers, r.objectProviders(owner, Exists)...)
	}
	if f.owned || !f.isCustom() {
		return providers
	}
	resources := []string{f.resource.Plural + "/finalizers"}
	switch {
	case len(f.images) > 0: // the operator is known, and add-ons that are not it may update its kinds too
		resources = append(resources, f.resource.Plural+"/status", "*")
	case f.keptBy == keptByFinalizer:
		resources = append(resources, f.resource.Plural, "*")
	}
	for _, operator := range r.operators(f.resource.Group, resources, f.images) {
		providers = append(providers, reaching(operator, Exists))
	}
	return providers
}

// A controller that the release lacks runs outside it.
func (finalized) absence(*Release, *Need) *Absence { return nil }

func (f finalized) describe(*Need) string {
	switch f.keptBy {
	case keptByPods:
		return "stays Terminating while any pod mounts it, even one that has finished"
	case keptByContents:
		return "stays Terminating until all of its objects are deleted"
	case keptPerhaps:
		return "may have a finalizer, as a role in the release grants access to " + f.resource.Plural + "/finalizers"
	}
	return fmt.Sprintf("stays Terminating until its finalizer %q is cleared", f.name)
}

// finalizer returns the need's condition, which is the zero value for a need of another kind.
func (n *Need) finalizer() finalized {
	f, _ := n.condition.(finalized)
	return f
}

// SetByController reports whether an object gets this finalizer only once its controller has seen it.
func (n *Need) SetByController() bool { return n.finalizer().isCustom() && !n.finalizer().stated }

// finalizerNeed returns what has to happen before a deleted object is gone, or nil if it goes at once.
func (r *Release) finalizerNeed(object *model.Object) *Need {
	need := &Need{Target: object.Ref, Evidence: model.Proved, NeverMissing: true, At: object.At("kind")}
	switch {
	case kube.IsClaim(object):
		need.condition = finalized{keptBy: keptByPods}
	case r.plans[object].HoldsOthers():
		need.condition = finalized{keptBy: keptByContents}
	case kube.IsCustom(object):
		return r.customFinalizerNeed(object, need)
	default:
		return nil
	}
	return need
}

// customFinalizerNeed is never certain, since a controller that is deleted a moment earlier may still be quick enough.
func (r *Release) customFinalizerNeed(object *model.Object, need *Need) *Need {
	f := finalized{keptBy: keptByFinalizer, name: statedFinalizer(object), resource: r.resourceOf(kube.KindOf(object))}
	f.stated = f.name != ""
	need.Evidence = model.Indicated
	if f.stated {
		need.At = object.At("metadata", "finalizers")
	}
	c := r.plans[object].controller
	switch {
	case c != nil && c.Finalizer != nil:
		f.name = cmp.Or(f.name, c.Finalizer.Name)
		f.images = c.Finalizer.Images
		if owner := c.Finalizer.ClearedBy; owner != nil {
			f.owners = c.named(object, *owner)
			f.owned = true
		}
		if !f.stated && c.Finalizer.Sometimes {
			need.Evidence = model.Possible
		}
	case f.stated:
	case c != nil:
		return nil
	default:
		f.keptBy = keptPerhaps
		need.Evidence = model.Possible
	}
	need.condition = f
	return need
}

// statedFinalizer returns a finalizer in the manifest, other than those of the garbage collector.
func statedFinalizer(object *model.Object) string {
	fields, _ := kube.Fields(object)
	names, _, _ := unstructured.NestedStringSlice(fields, "metadata", "finalizers")
	for _, name := range names {
		if name != "orphan" && name != "foregroundDeletion" {
			return name
		}
	}
	return ""
}
