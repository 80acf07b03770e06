// Package fix finds the remedies for a chart's problems, and tries each on a copy of the chart.
//
// A remedy only proposes an edit. One verifier judges them all, by rendering and simulating again.
package fix

import (
	"context"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Target is a problem that wants a fix, and the finding that is to hold it.
type Target struct {
	Problem *pipeline.Problem
	Finding *model.Finding
}

// Fixer tries remedies on one chart. It is not safe for concurrent use.
type Fixer struct {
	config pipeline.Config
	// original is the chart as it is on disk.
	original *state
	budget   budget
	// winners holds the remedy that was best for each target on its own.
	winners map[*pipeline.Problem]remedy
}

// New returns a fixer for an analysis of the chart.
func New(ctx context.Context, chart *load.Chart, config pipeline.Config, analysis *pipeline.Analysis) *Fixer {
	// A fix has to hold under every action, also where the user asked about only some.
	if every := model.Actions(); slices.ContainsFunc(every, func(a model.Action) bool { return !slices.Contains(config.Actions, a) }) {
		wider := config
		wider.Actions = every
		if again, err := pipeline.Run(ctx, chart, wider); err == nil {
			config, analysis = wider, again
		}
	}
	return &Fixer{config: config, original: newState(nil, chart, nil, analysis), budget: newBudget(ctx, analysis), winners: map[*pipeline.Problem]remedy{}}
}

// Suggest gives each finding its verified fixes and rejected remedies. It returns how many
// findings it left with their advice alone because the chart's share of work was spent.
func (x *Fixer) Suggest(ctx context.Context, targets []Target) (untried int) {
	// usual holds the remedy that was last the best for each rule.
	usual := map[string]remedy{}
	for i, target := range targets {
		if x.budget.spent(ctx) {
			return len(targets) - i
		}
		problem := x.original.find(target.Problem)
		if problem == nil {
			continue
		}
		var favourite remedy
		if x.budget.tight(len(targets) - i) {
			favourite = usual[problem.Rule]
		}
		outcomes := x.searchFrom(ctx, x.original, problem, favourite)
		if best := bestOf(outcomes); best != nil {
			x.winners[target.Problem], usual[problem.Rule] = best.steps[0].remedy, best.steps[0].remedy
		}
		x.describe(target.Finding, outcomes)
	}
	return 0
}

func (x *Fixer) describe(finding *model.Finding, outcomes []*outcome) {
	var verified []model.Fix
	for _, o := range outcomes {
		if o.verified() {
			verified = append(verified, x.fix(o.state, o.title(), o.costs()))
		} else if o.reason != "" && !o.steps[0].quiet {
			finding.Rejected = append(finding.Rejected, model.Rejection{Title: o.steps[0].title, Reason: o.reason})
		}
	}
	if len(verified) > 0 {
		finding.Fixes = verified
	} else {
		finding.Fixes = advise(finding.Fixes, outcomes)
	}
}
