package fix

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

const replacing = "before-hook-creation"

// replacePolicy has a hook's leftover deleted before the hook is created again.
func replacePolicy(f *fault) []*proposal {
	hooks := filter(f.stuckHooks("hook-conflict"), func(o *model.Object) bool {
		_, stated := o.Annotations[edit.Policy]
		return stated && !slices.Contains(items(o, edit.Policy), replacing)
	})
	if len(hooks) == 0 {
		return nil
	}
	p := f.propose("add %s to the delete policy of %s", replacing, f.list(hooks))
	p.advice = "add " + replacing
	for _, hook := range hooks {
		if !passive(hook) && !runsOnce(hook) {
			p.harms = append(p.harms, "each run deletes "+hook.String()+" first, with whatever it holds")
		}
		p.Annotate(hook, listed(hook, edit.Policy, append([]string{replacing}, items(hook, edit.Policy)...)))
	}
	return p.only()
}

// keepingPolicy leaves a hook in place for those who need it later.
func keepingPolicy(f *fault) []*proposal {
	hooks := f.removed(model.ByPolicy)
	if len(hooks) > 0 && f.sightings[0].Stall.Root().Target.Kind == "Job" {
		// A selector may match several Jobs, and keeping one would not do.
		hooks = f.join(hooks, filter(f.sightings[0].Stall.Root().On, func(o *model.Object) bool { return slices.Contains(items(o, edit.Policy), "hook-succeeded") })...)
	}
	if len(hooks) == 0 {
		return nil
	}
	p := f.propose("take hook-succeeded out of the delete policy of %s", f.list(hooks))
	p.advice = "the only delete policy"
	for _, hook := range hooks {
		kept := filter(items(hook, edit.Policy), func(policy string) bool { return policy != "hook-succeeded" })
		p.Annotate(hook, listed(hook, edit.Policy, append([]string{replacing}, kept...)))
		p.costs = append(p.costs, "as a hook, "+f.names.of(hook.Ref).String()+" outlives helm uninstall")
	}
	return p.only()
}

// dropTTL keeps a finished Job.
func dropTTL(f *fault) []*proposal {
	const field = "ttlSecondsAfterFinished"
	jobs := f.join(f.removed(model.ByTTL), f.pick(func(s pipeline.Sighting) *model.Object {
		if !slices.Contains(s.At.Path, field) {
			return nil
		}
		return s.At.Object
	})...)
	if len(jobs) == 0 {
		return nil
	}
	unset, remove := f.propose("unset the value behind %s of %s", field, f.list(jobs)), f.propose("drop %s from %s", field, f.list(jobs))
	unset.advice, remove.advice = "drop "+field, "drop "+field
	for _, job := range jobs {
		if !unset.Unset(job.At("spec", field)) {
			unset.Refuse("%s does not take its TTL from a value", job)
		}
		remove.Remove(job.At("spec"), field)
	}
	return []*proposal{unset, remove}
}

// removed returns the objects that are needed after they have been deleted in this way.
func (f *fault) removed(by model.Remover) []*model.Object {
	return f.pickOfStalls(func(stall *model.Stall) *model.Object {
		if stall.Removal == nil || stall.Removal.By != by {
			return nil
		}
		return stall.Provider.Object
	}, "vanishing-target", "hook-order")
}
