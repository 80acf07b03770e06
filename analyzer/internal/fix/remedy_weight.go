package fix

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// hookWeight puts a hook after the hooks of its event that it needs, or else those before it.
func hookWeight(f *fault) []*proposal {
	hooks := f.stuckHooks("hook-order")
	later := f.needed(hooks, func(o *model.Object) bool {
		return slices.ContainsFunc(hooks, func(hook *model.Object) bool {
			return hookedOn(o, hookEvents(hook)...) && weightOf(o) >= weightOf(hook)
		})
	})
	if len(later) == 0 {
		return nil
	}
	above, below := weightOf(slices.MaxFunc(later, runsBefore))+1, weightOf(slices.MinFunc(hooks, runsBefore))-1
	raise, lower := f.propose("give %s the weight %d", f.list(hooks), above), f.propose("give %s the weight %d", f.list(later), below)
	for _, hook := range hooks {
		raise.Annotate(hook, weighted(above))
	}
	for _, object := range later {
		lower.Annotate(object, weighted(below))
	}
	// Raising a hook can move it past a Job that counts on it, while objects that run nothing can always come earlier.
	overtakes := slices.ContainsFunc(releaseOf(f.c, hooks[0]).Objects, func(o *model.Object) bool {
		return runsOnce(o) && !f.among(hooks, o) && !f.among(later, o) && hookedOn(o, hookEvents(hooks[0])...) && runsBefore(hooks[0], o) < 0 && weightOf(o) <= above
	})
	if overtakes && all(later, passive) {
		return []*proposal{lower, raise}
	}
	return []*proposal{raise, lower}
}
