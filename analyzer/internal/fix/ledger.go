package fix

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// ledger is the work of one action of one deployer, under one set of values.
type ledger struct {
	*model.Run
	c *pipeline.Case
	// applies holds the first apply of each object, in order. applied finds them by identity.
	applies []model.Event
	applied map[model.Ref]int
	// waits holds those of the objects that the action applies.
	waits []model.Wait
}

func (s *state) records(config pipeline.Config) []ledger {
	if s.ledgers != nil {
		return s.ledgers
	}
	for _, c := range s.Cases {
		for _, d := range config.Deployers {
			for _, action := range []model.Action{model.Install, model.Upgrade, model.Rollback, model.Uninstall} {
				if i := slices.IndexFunc(c.Runs[d], func(run *model.Run) bool { return run.Action == action }); i >= 0 {
					s.ledgers = append(s.ledgers, newLedger(c, c.Runs[d][i], s.names))
				}
			}
		}
	}
	return s.ledgers
}

func newLedger(c *pipeline.Case, run *model.Run, names *identities) ledger {
	l := ledger{Run: run, c: c, applied: map[model.Ref]int{}}
	for _, event := range run.Timeline {
		_, seen := l.applied[names.of(event.Object.Ref)]
		if !seen && event.Kind != model.Intercepted && event.Kind != model.Awaited && event.Kind != model.Deleted {
			l.applied[names.of(event.Object.Ref)], l.applies = len(l.applies), append(l.applies, event)
		}
	}
	l.waits = slices.DeleteFunc(run.Waits(), func(wait model.Wait) bool {
		i, ok := l.applied[names.of(wait.Waiter.Object.Ref)]
		return !ok || l.applies[i].Object != wait.Waiter.Object
	})
	return l
}

// runsOnce reports whether an object does a piece of work and ends.
func runsOnce(object *model.Object) bool { return object.Kind == "Job" || object.Kind == "Pod" }

// starts reports whether an apply has the object do its work. A Job that comes back only
// because its TTL removed it does so by chance.
func starts(event model.Event) bool {
	return event.Kind != model.Updated && (event.Kind != model.Created || event.Previous == nil)
}

// releaseOf returns the render that an object is from.
func releaseOf(c *pipeline.Case, object *model.Object) *needs.Release {
	renders := c.Releases()
	return renders[max(0, slices.IndexFunc(renders, func(r *needs.Release) bool { return r.Plan(object) != nil }))]
}

// provisions returns what an object's pods do for others.
func provisions(c *pipeline.Case, object *model.Object) []*needs.Provision {
	var all []*needs.Provision
	if plan := releaseOf(c, object).Plan(object); plan != nil {
		for _, milestone := range plan.Milestones {
			if milestone.Gives != nil {
				all = append(all, milestone.Gives)
			}
		}
	}
	return all
}

// shareStore reports whether a Job initialises a store that an earlier one may work on too.
func shareStore(c *pipeline.Case, first, second *model.Object) bool {
	for _, a := range provisions(c, first) {
		for _, b := range provisions(c, second) {
			// Where the weights state an order, it is enough that the first Job may touch the store.
			if a.Store.Kind == "" || b.Store.Kind == "" || b.Evidence < model.Indicated || a.Evidence < model.Indicated && weightOf(first) == weightOf(second) {
				continue
			}
			unnamed := len(a.Store.Servers) == 0 || len(b.Store.Servers) == 0
			if unnamed && a.Store.Image == b.Store.Image || slices.ContainsFunc(a.Store.Servers, func(s string) bool { return slices.Contains(b.Store.Servers, s) }) {
				return true
			}
		}
	}
	return false
}
