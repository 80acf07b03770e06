package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Patch applies the best fix for each problem in turn, each verified on top of those before
// it, until nothing more can be fixed or the chart's share of work is spent. The patch is nil
// if nothing can be fixed. A finding that it mends in a way that is not among that finding's
// fixes gets that way as its first.
func (x *Fixer) Patch(ctx context.Context, targets []Target) (patch *model.Fix, complete bool) {
	x.budget.renew()
	current := x.original
	var titles, costs []string
	for progress := true; progress; {
		progress = false
		for _, earlier := range renamesLast(current.Problems) {
			if best := x.mend(ctx, current, current.find(earlier), targets); best != nil {
				titles, costs = appendNew(titles, best.title()), appendNew(costs, best.costs()...)
				x.credit(targets, current, best)
				current, progress = best.state, true
			}
		}
	}
	if current != x.original {
		patch = new(x.fix(current, strings.Join(titles, "; "), costs))
	}
	return patch, !x.budget.spent(ctx)
}

// mend returns the best fix for a problem, if it is one of the targets or a warning that an earlier fix has traded one for.
func (x *Fixer) mend(ctx context.Context, s *state, problem *pipeline.Problem, targets []Target) *outcome {
	if problem == nil || x.budget.spent(ctx) {
		return nil
	}
	i := slices.IndexFunc(targets, func(t Target) bool { return s.find(t.Problem) == problem })
	if i < 0 && (problem.Severity == model.Note || !s.isFresh(x.original, problem)) {
		return nil
	}
	var favourite remedy
	if i >= 0 {
		favourite = x.winners[targets[i].Problem]
	}
	return bestOf(x.searchFrom(ctx, s, problem, favourite))
}

// renamesLast puts off the problems whose remedies rewrite names and waits, which other remedies have to read.
func renamesLast(problems []*pipeline.Problem) []*pipeline.Problem {
	late := func(p *pipeline.Problem) int { return slices.Index([]string{"immutable-job", "job-gated-pod"}, p.Rule) }
	return slices.SortedStableFunc(slices.Values(problems), func(a, b *pipeline.Problem) int { return late(a) - late(b) })
}

func (x *Fixer) credit(targets []Target, before *state, o *outcome) {
	for _, t := range targets {
		listed := slices.ContainsFunc(t.Finding.Fixes, func(fix model.Fix) bool { return fix.Verified && fix.Title == o.title() })
		if !listed && before.find(t.Problem) != nil && o.state.find(t.Problem) == nil {
			others := slices.DeleteFunc(t.Finding.Fixes, func(fix model.Fix) bool { return !fix.Verified })
			t.Finding.Fixes = slices.Insert(others, 0, x.fix(o.state, o.title(), o.costs()))
		}
	}
}
