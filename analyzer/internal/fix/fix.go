// Package fix searches for the fixes of findings, and holds the one verifier that judges every edit.
//
// For each fault, the editors in fix/remedy propose edits. A trial renders and simulates the edited chart, and
// holds it against the chart before. The edit is verified if the verifier has no objection:
//
//   - the finding is gone and no error is new, also in the upgrade of a release from before (verify.go);
//   - the render differs only where the edit declared it (undeclared.go), also where the other users
//     of an edited value or helper are switched on (switches.go);
//   - the same Jobs run in the same order (order.go), and no wait is dropped or made void (compare.go);
//   - the success rests on nothing that is only assumed (assumed.go).
//
// It is safe if neither its editor nor the verifier (safety.go) has a question that only the maintainer can
// answer. Where an edit leaves or brings a fault, the search adds the remedy for that one (search.go).
// Independent edits share a trial (batch.go), and a budget counts trials and not time, so that a chart gets
// the same fixes on any machine.
//
// A Fixer does all this for a chart's own files. VerifyValue, VerifyShared and VerifyOrder judge the edits that
// others make: of a release's values, of a file that another chart shares, and of the order of releases.
package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/lists"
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
	// searches holds what Suggest found for each problem of the original.
	searches map[*pipeline.Problem]*search
}

// New returns a fixer for an analysis of the chart. A fix has to hold under every action and
// under the chart's defaults, so it adds those that the user did not ask about.
func New(ctx context.Context, chart *load.Chart, config pipeline.Config, analysis *pipeline.Analysis) *Fixer {
	if len(lists.Without(model.Actions(), config.Actions)) > 0 {
		wider := config
		wider.Actions = model.Actions()
		if again, err := pipeline.Run(ctx, chart, wider); err == nil {
			config = wider
			analysis = again
		}
	}
	// Values that do not render now have no say, and the others have to go on rendering.
	config.KeepGoing = false
	config.Values = make([]pipeline.Values, len(analysis.Cases))
	for i, c := range analysis.Cases {
		config.Values[i] = c.Values
		config.Values[i].Optional = false
	}
	if !slices.ContainsFunc(config.Values, pipeline.Values.SetsNothing) {
		defaults := config
		defaults.Values = []pipeline.Values{{Name: defaultsName}}
		if more, err := pipeline.Run(ctx, chart, defaults); err == nil {
			config.Values = append(config.Values, defaults.Values...)
			analysis = analysis.Joined(more)
		}
	}
	return &Fixer{config: config, original: firstState(chart, config, analysis), budget: newBudget(analysis)}
}

const defaultsName = "the chart's defaults"

// Suggest gives each finding its verified fixes and rejected remedies. It returns how many findings
// it left with their advice alone, because of MaxFindings or because the chart's share of work was spent.
// If the context ends, it changes no finding.
func (x *Fixer) Suggest(ctx context.Context, targets []Target) (untried int, err error) {
	var problems []*pipeline.Problem
	for _, target := range targets[:min(len(targets), MaxFindings)] {
		if problem := x.original.find(target.Problem); problem != nil {
			problems = append(problems, problem)
		}
	}
	x.searches = x.solve(ctx, x.original, problems)
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	for _, target := range targets {
		s := x.searches[x.original.find(target.Problem)]
		if s == nil || s.cutShort && len(s.verified) == 0 {
			untried++
			continue
		}
		target.Finding.Rejected = s.rejections()
		if len(s.verified) == 0 {
			target.Finding.Fixes = s.advice(target.Finding.Fixes)
			continue
		}
		target.Finding.Fixes = nil
		for _, o := range s.verified {
			target.Finding.Fixes = append(target.Finding.Fixes, x.fix(o))
		}
		// For someone who only deploys the chart, a value is worth more than any patch of it.
		setsValue := func(advice model.Fix) bool { return advice.Value != nil }
		target.Finding.Fixes = append(target.Finding.Fixes, lists.Filter(s.leftToUser(), setsValue)...)
	}
	return untried, nil
}

// fix describes an outcome, with the edits that lead there from the chart on disk.
func (x *Fixer) fix(o *outcome) model.Fix {
	if o.described == nil {
		var titles []string
		for _, step := range o.steps {
			titles = lists.AppendNew(titles, step.Title)
		}
		o.described = &model.Fix{Title: strings.Join(titles, "; "), Kind: o.steps[0].Kind}
		o.conclusion().Mark(o.described)
		if len(o.steps) == 1 {
			o.described.Value = o.steps[0].Setting
		}
		o.described.Diff, o.described.Edits = diff(x.original.Loaded, o.files)
	}
	return *o.described
}
