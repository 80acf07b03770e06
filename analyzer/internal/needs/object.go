package needs

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// planObject plans an object without pods. It is ready at once, unless it is a claim or a known controller needs something for it.
func (r *Release) planObject(p *Plan, declared annotations) {
	p.stages[Scheduled] = p.then(p.all(), r.creationNeeds(p.Object)...)
	ready := p.then(r.planControlled(p, p.stages[Scheduled]), slices.Concat(declared.needs, r.claimNeeds(p.Object))...)
	for stage := Scheduled + 1; stage < stageCount; stage++ {
		p.stages[stage] = ready
	}
	p.then(ready, declared.provides...)
}

// creationNeeds returns the namespace that the release renders for an object.
func (r *Release) creationNeeds(object *model.Object) []Milestone {
	if namespace := namespaceID(object.Namespace).Ref; object.Namespace != r.origin.Namespace && r.Find(namespace) != nil {
		return []Milestone{reference(namespace, "", "belongs in", object.At("metadata", "namespace"))}
	}
	return nil
}

// fieldsOf returns the manifest of an object that has no Go type.
func fieldsOf(object *model.Object) (map[string]any, bool) {
	api, ok := object.API.(*unstructured.Unstructured)
	if !ok {
		return nil, false
	}
	return api.Object, true
}

// shadows reports whether an object is of a custom kind that has the name of a built-in one.
func shadows(object *model.Object) bool {
	if !isCustom(object) {
		return false
	}
	builtIn := tools.ResourceNamed(object.Kind)
	return builtIn.Kind == object.Kind && builtIn.Group != object.Group
}
