package fix

import (
	"slices"
	"strconv"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// argoSync has Argo CD apply an object in the wave of those that it works with, and a Job
// afresh in each sync. Helm reads none of these annotations.
func argoSync(f *fault) []*proposal {
	if !f.onlyUnderArgo() {
		return nil
	}
	objects := slices.Concat(f.subjects("immutable-job"), f.subjects("hook-before-dependency"), f.subjects("hook-after-wait"))
	if objects = f.together(objects); len(objects) == 0 || slices.ContainsFunc(objects, func(o *model.Object) bool { return hookedOn(o, "pre-delete", "post-delete") }) {
		return nil
	}
	p := f.propose("have Argo CD run %s as %s", f.list(objects), aOrMany(objects, "Sync hook"))
	for _, object := range objects {
		var annotations []edit.Annotation
		if isJob(object) && (isHook(object) || f.rule == "immutable-job" || object.Annotations[argoHook] != "") {
			annotations = []edit.Annotation{{Key: argoHook, Value: "Sync"}, {Key: "argocd.argoproj.io/hook-delete-policy", Value: "BeforeHookCreation"}}
			p.costs = []string{"Argo CD runs a hook in every sync, so its work has to be safe to repeat"}
		} else {
			p.title = "put " + f.list(objects) + " in the same Argo CD wave as what it works with"
		}
		if wave := f.waveOfOthers(); wave != waveOf(object) && f.rule != "immutable-job" {
			annotations = append(annotations, edit.Annotation{Key: argoWave, Value: weighted(wave).Value})
		}
		p.Annotate(object, annotations...)
	}
	return p.only()
}

const argoHook, argoWave = "argocd.argoproj.io/hook", "argocd.argoproj.io/sync-wave"

func (f *fault) onlyUnderArgo() bool {
	return all(f.sightings, func(s pipeline.Sighting) bool { return s.Scenario.Deployer == "argocd" })
}

func waveOf(object *model.Object) int {
	if wave, err := strconv.Atoi(object.Annotations[argoWave]); err == nil {
		return wave
	}
	return weightOf(object)
}

// waveOfOthers returns the wave of the object that waits for the subject, or that the subject waits for.
func (f *fault) waveOfOthers() int {
	switch stall := f.sightings[0].Stall; {
	case stall == nil:
		return 0
	case f.rule == "hook-after-wait":
		return waveOf(stall.Root().Waiter.Object)
	default:
		return waveOf(stall.Provider.Object)
	}
}
