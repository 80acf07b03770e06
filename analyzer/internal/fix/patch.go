package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Patch applies the best fix for each problem in turn, each verified on top of those before
// it, until nothing more can be fixed. It returns nil if nothing can. A finding that the
// patch mends in a way that is not among its fixes gets that way as its first.
func (x *Fixer) Patch(ctx context.Context, targets []Target) *model.Fix {
	// Each problem is searched again, and the last round finds nothing.
	x.budget.trials *= 2
	x.budget.renew()
	current := x.original
	var titles, costs []string
	for progress := true; progress; {
		progress = false
		for _, earlier := range current.Problems {
			problem := current.find(earlier)
			if problem == nil || !x.wanted(current, problem, targets) {
				continue
			}
			if outcomes := x.search(ctx, current, problem); len(outcomes) > 0 && outcomes[0].verified() {
				best := outcomes[0]
				titles, costs = appendNew(titles, best.title()), appendNew(costs, best.costs...)
				x.credit(targets, current, best)
				current, progress = best.state, true
			}
		}
	}
	if current == x.original {
		return nil
	}
	return new(x.fix(current, strings.Join(titles, "; "), costs))
}

// wanted reports whether a problem is one of the targets, or a warning that a fix has traded one for.
func (x *Fixer) wanted(s *state, problem *pipeline.Problem, targets []Target) bool {
	if slices.ContainsFunc(targets, func(t Target) bool { return s.find(t.Problem) == problem }) {
		return true
	}
	return problem.Severity != model.Note && len(s.fresh(x.original, []*pipeline.Problem{problem})) > 0
}

func (x *Fixer) credit(targets []Target, before *state, o *outcome) {
	for _, t := range targets {
		listed := slices.ContainsFunc(t.Finding.Fixes, func(fix model.Fix) bool { return fix.Verified && fix.Title == o.title() })
		if !listed && before.find(t.Problem) != nil && o.state.find(t.Problem) == nil {
			others := slices.DeleteFunc(t.Finding.Fixes, func(fix model.Fix) bool { return !fix.Verified })
			t.Finding.Fixes = slices.Insert(others, 0, x.fix(o.state, o.title(), o.costs))
		}
	}
}
