package remedy

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// reorder puts what is needed before what needs it.
func reorder(f *Fault, rs requests) []*Proposal {
	needing := f.peers(rs)
	if len(needing) == 0 {
		return nil
	}
	if f.onlyUnderArgo() &&
		(!view.IsHook(rs[0].Subject.Object) || slices.ContainsFunc(append(f.subjects(rs), needing...), hasWave)) {
		return f.sameWave(f.subjects(rs), needing)
	}
	later := f.Needed(needing, func(o *model.Object) bool {
		return slices.ContainsFunc(needing, func(hook *model.Object) bool {
			return view.HookedOn(o, view.HookEvents(hook)...) && view.WeightOf(o) >= view.WeightOf(hook)
		})
	})
	if len(later) == 0 {
		return nil
	}
	below := view.WeightOf(slices.MinFunc(needing, view.RunsBefore)) - 1
	lower := f.propose("give %s the hook weight %d", f.List(later...), below)
	for _, object := range later {
		lower.Annotate(object, weighted(below))
	}
	// Objects that run nothing can always come earlier, while a Job can pass one that only other values render.
	raise := f.raise(needing, later)
	if lists.All(later, view.IsPassive) {
		raise.LastResort = true
	}
	return []*Proposal{lower, raise}
}

func hasWave(object *model.Object) bool { return object.Annotations[deployer.ArgoWave] != "" }

// raise puts hooks after those that they need, and keeps the Jobs that followed them behind them.
func (f *Fault) raise(hooks, needed []*model.Object) *Proposal {
	first := slices.MinFunc(hooks, view.RunsBefore)
	by := view.WeightOf(slices.MaxFunc(needed, view.RunsBefore)) + 1 - view.WeightOf(first)
	followers := lists.Filter(f.ReleaseOf(first).Objects, func(o *model.Object) bool {
		return view.RunsOnce(o) && !f.Contains(hooks, o) && !f.Contains(needed, o) &&
			view.HookedOn(o, view.HookEvents(first)...) && view.WeightOf(o) > view.WeightOf(first)
	})
	p := f.propose("give %s the hook weight %d", f.List(hooks...), view.WeightOf(first)+by)
	isOvertaken := func(o *model.Object) bool { return view.WeightOf(o) <= view.WeightOf(first)+by }
	if slices.ContainsFunc(followers, isOvertaken) {
		p.Title += ", and keep " + f.List(followers...) + " after that"
		hooks = slices.Concat(hooks, followers)
	}
	for _, hook := range hooks {
		p.Annotate(hook, weighted(view.WeightOf(hook)+by))
	}
	return p
}

// sameWave has Argo CD apply objects no later than those that need them.
func (f *Fault) sameWave(objects, needing []*model.Object) []*Proposal {
	wave := waveOf(slices.MinFunc(needing, func(a, b *model.Object) int { return waveOf(a) - waveOf(b) }))
	objects = append(objects, f.Needed(objects, func(o *model.Object) bool { return waveOf(o) > wave })...)
	p := f.propose("put %s in the same Argo CD wave as %s", f.List(objects...), f.List(needing...))
	for _, object := range objects {
		p.Annotate(object, inWave(wave))
	}
	return p.Only()
}
