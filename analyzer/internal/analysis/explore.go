package analysis

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/explore"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

func (o *Options) explores(chart *load.Chart) bool {
	return o.ExploreBudget > 0 && !chart.IsRendered()
}

func (o *Options) search() explore.Options {
	return explore.Options{Budget: o.ExploreBudget, Progress: o.Progress}
}

// addExplored searches other values, if the options ask for that.
func (r *result) addExplored(
	ctx context.Context, chart *load.Chart, config pipeline.Config, analysis *pipeline.Analysis, options Options,
) error {
	if !options.explores(chart) {
		return nil
	}
	outcome, err := explore.Run(ctx, chart, config, analysis, options.search())
	if err == nil {
		r.addOutcome(outcome)
	}
	return err
}

// exploreRefused returns the failure of the user's values, unless exploring finds what the chart lacks.
func exploreRefused(ctx context.Context, chart *load.Chart, config pipeline.Config, options Options, failure error) (*result, error) {
	if _, missing := errors.AsType[*render.MissingError](failure); missing || !options.explores(chart) {
		return nil, failure
	}
	outcome, err := explore.Run(ctx, chart, config, nil, options.search())
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// With nothing to fill, the failure was that of another set of values, which the user has to mend.
	if err != nil || len(outcome.Filled) == 0 {
		return nil, failure
	}
	r := &result{
		Gaps: model.Gaps{model.MadeUpValues.Gap(
			"it does not render with the given values, so only other values were explored, starting from %s",
			strings.Join(outcome.Filled, " "))},
		Notices: []string{failure.Error()},
	}
	r.addOutcome(outcome)
	return r, nil
}

// addWarnings puts further findings before the notes.
func (r *result) addWarnings(warnings []model.Finding) {
	notes := slices.IndexFunc(r.Findings, func(f model.Finding) bool { return f.Severity == model.Note })
	if notes < 0 {
		notes = len(r.Findings)
	}
	r.Findings = slices.Insert(r.Findings, notes, warnings...)
}

func (r *result) addOutcome(outcome *explore.Outcome) {
	r.addWarnings(outcome.Findings)
	r.Ignored = append(r.Ignored, outcome.Ignored...)
	r.Notices = append(r.Notices, outcome.Notices...)
	r.Coverage = &model.Coverage{Renders: outcome.Renders, Tried: outcome.Tried, Left: outcome.Left, Refused: outcome.Refused}
}
