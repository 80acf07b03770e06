package fix

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/model"
)

// keepOrder has a regular Job wait for the one that ran before it as a hook.
func keepOrder(s *state, pair *jobPair) []*proposal {
	f := &fault{state: s, c: pair.c}
	p := f.propose("have %s wait for %s", f.list([]*model.Object{pair.second}), f.list([]*model.Object{pair.first}))
	name, ok := p.Expression(pair.first.At("metadata", "name"))
	if !ok || isHook(pair.first) || isHook(pair.second) {
		return nil
	}
	const image = "registry.k8s.io/kubectl:v1.34.0"
	lines := []string{
		"- name: wait-for-earlier-job",
		"  image: " + image,
		"  command: [kubectl, wait, --for=condition=complete, --timeout=1h]",
		"  args:",
		"    - job/" + name,
	}
	if first := f.inUpgrade(pair.first); f.inUpgrade(pair.second) != nil && (first == nil || isHook(first)) {
		lines = slices.Concat([]string{"{{- if " + edit.Root + ".Release.IsInstall }}"}, lines, []string{"{{- end }}"})
	}
	p.Add(pair.second.At("spec", "template", "spec", "initContainers"), lines...)
	p.costs, p.remedy = []string{"the wait between the Jobs pulls " + image}, func(*fault) []*proposal { return nil }
	return p.only()
}

// inUpgrade returns an object as a later revision has it, or nil.
func (f *fault) inUpgrade(object *model.Object) *model.Object {
	for _, release := range f.c.Releases()[1:] {
		if i := slices.IndexFunc(release.Objects, func(o *model.Object) bool { return f.names.of(o.Ref) == f.names.of(object.Ref) }); i >= 0 {
			return release.Objects[i]
		}
	}
	return nil
}
