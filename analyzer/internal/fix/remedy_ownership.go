package fix

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// ownership gives a hook the metadata with which Helm adopts it as a regular object.
func ownership(f *fault) []*proposal {
	hooks := f.pick(func(s pipeline.Sighting) *model.Object {
		disowned := slices.ContainsFunc(s.Run.Timeline, func(e model.Event) bool { return e.Kind == model.Disowned && e.Previous.Object == s.At.Object })
		if s.Rule != "hook-conflict" || !disowned {
			return nil
		}
		return s.At.Object
	})
	if len(hooks) == 0 {
		return nil
	}
	const managedBy = "app.kubernetes.io/managed-by"
	p := f.propose("give the hook %s Helm's ownership metadata", f.list(hooks))
	p.advice = managedBy
	for _, hook := range hooks {
		p.Annotate(hook,
			edit.Annotation{Key: "meta.helm.sh/release-name", Value: "{{ " + edit.Root + ".Release.Name | quote }}"},
			edit.Annotation{Key: "meta.helm.sh/release-namespace", Value: "{{ " + edit.Root + ".Release.Namespace | quote }}"})
		if _, ok := hook.Labels[managedBy]; !ok {
			p.Add(hook.At("metadata", "labels"), managedBy+": {{ "+edit.Root+".Release.Service }}")
		}
	}
	return p.only()
}
