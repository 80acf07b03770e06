package fix

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// reorder puts what is needed before what needs it.
func reorder(f *fault, rs remedies) []*proposal {
	needing := f.peers(rs)
	if len(needing) == 0 {
		return nil
	}
	if f.onlyUnderArgo() && (!isHook(rs[0].Subject.Object) || slices.ContainsFunc(append(f.subjects(rs), needing...), hasWave)) {
		return f.sameWave(f.subjects(rs), needing)
	}
	later := f.needed(needing, func(o *model.Object) bool {
		return slices.ContainsFunc(needing, func(hook *model.Object) bool {
			return hookedOn(o, hookEvents(hook)...) && weightOf(o) >= weightOf(hook)
		})
	})
	if len(later) == 0 {
		return nil
	}
	below := weightOf(slices.MinFunc(needing, runsBefore)) - 1
	lower := f.propose("give %s the weight %d", f.list(later...), below)
	for _, object := range later {
		lower.Annotate(object, weighted(below))
	}
	// Objects that run nothing can always come earlier, while a Job can pass one that only other values render.
	raise := f.raise(needing, later)
	if all(later, passive) {
		raise.lastResort = true
	}
	return []*proposal{lower, raise}
}

func hasWave(object *model.Object) bool { return object.Annotations[argoWave] != "" }

// raise puts hooks after those that they need, and keeps the Jobs that followed them behind them.
func (f *fault) raise(hooks, needed []*model.Object) *proposal {
	first := slices.MinFunc(hooks, runsBefore)
	by := weightOf(slices.MaxFunc(needed, runsBefore)) + 1 - weightOf(first)
	followers := filter(f.releaseOf(first).Objects, func(o *model.Object) bool {
		return runsOnce(o) && !f.among(hooks, o) && !f.among(needed, o) && hookedOn(o, hookEvents(first)...) && weightOf(o) > weightOf(first)
	})
	p := f.propose("give %s the weight %d", f.list(hooks...), weightOf(first)+by)
	if slices.ContainsFunc(followers, func(o *model.Object) bool { return weightOf(o) <= weightOf(first)+by }) {
		p.title += ", and keep " + f.list(followers...) + " after that"
		hooks = slices.Concat(hooks, followers)
	}
	for _, hook := range hooks {
		p.Annotate(hook, weighted(weightOf(hook)+by))
	}
	return p
}

// sameWave has Argo CD apply objects no later than those that need them.
func (f *fault) sameWave(objects, needing []*model.Object) []*proposal {
	wave := waveOf(slices.MinFunc(needing, func(a, b *model.Object) int { return waveOf(a) - waveOf(b) }))
	objects = append(objects, f.needed(objects, func(o *model.Object) bool { return waveOf(o) > wave })...)
	p := f.propose("put %s in the same Argo CD wave as %s", f.list(objects...), f.list(needing...))
	for _, object := range objects {
		p.Annotate(object, inWave(wave))
	}
	return p.only()
}
