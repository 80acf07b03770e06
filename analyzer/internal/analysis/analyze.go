// Package analysis gives the verdict on one chart, or on the order of one cluster's releases. It runs the
// pipeline, and then the stages that need it again: placeholders, fixes and exploring. Last, it hides credentials.
package analysis

import (
	"context"
	"errors"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// result is a model.Result that the stages add to.
type result model.Result

// Analyze renders and simulates a chart. An error means that it could not be checked.
func Analyze(ctx context.Context, chart *load.Chart, options Options) (*model.Result, error) {
	found, err := analyze(ctx, chart, options)
	return (*model.Result)(found), err
}

func analyze(ctx context.Context, chart *load.Chart, options Options) (*result, error) {
	config, err := options.config()
	if err != nil {
		return nil, err
	}
	if chart.IsLibrary() {
		return &result{Gaps: model.Gaps{model.NotInstallable.Excuse("a library chart cannot be installed")}}, nil
	}
	config.Render = config.Render.Adopting(ctx, chart, true).Adopting(ctx, config.From, false)
	analysis, err := runFilling(ctx, chart, &config)
	// No other analysis has a use for the trials that follow.
	config.Shared = false
	if gap, isGap := errors.AsType[model.Gap](err); isGap && gap.Excused {
		return &result{Gaps: model.Gaps{gap}}, nil
	} else if err != nil {
		r, err := exploreRefused(ctx, chart, config, options, err)
		if err == nil {
			r.redact(options.Values, nil)
		}
		return r, err
	}
	problems, ignored, unused, err := analysis.Ignoring(config.Rules)
	if err != nil {
		return nil, err
	}
	word := (*pipeline.Problem).Finding
	if options.CountNotes && !chart.IsRendered() && (len(problems) == 0 || problems[0].Severity == model.Note) {
		word = (*pipeline.Problem).Unlocated
	}
	r := &result{
		Gaps: analysis.Gaps, Notices: slices.Concat(analysis.Notices, unused),
		Findings: each(problems, word), Ignored: each(ignored, pipeline.IgnoredProblem.Ignored), Inventory: analysis.Inventory(),
	}
	r.Unmatched = analysis.Unmatched()
	for _, c := range analysis.Cases {
		if c.Values.Placeholders != nil {
			r.Filled = append(r.Filled, c.Values.Name)
		}
	}
	for _, set := range analysis.Unrendered {
		if set.IsGap() {
			r.Unrendered = append(r.Unrendered, set.Name)
		}
	}
	if err := r.addFixes(ctx, chart, &options, config, analysis, problems); err != nil {
		return nil, err
	}
	r.addWarnings(analysis.Refusals())
	r.noteSpared()
	if err := r.addExplored(ctx, chart, config, analysis, options); err != nil {
		return nil, err
	}
	if options.Graph {
		r.Graph, err = analysis.Cases[0].Graph(analysis.Cases[0].Deployers()[0], config.Actions[0])
		if err != nil {
			return nil, err
		}
	}
	r.redact(options.Values, analysis)
	return r, nil
}

func (r *result) noteSpared() {
	for i, finding := range r.Findings {
		r.Findings[i].Spared = model.SparedBy(finding.Scenarios, r.Inventory)
	}
	for i, ignored := range r.Ignored {
		r.Ignored[i].Spared = model.SparedBy(ignored.Scenarios, r.Inventory)
	}
}

func each[From, To any](items []From, change func(From) To) []To {
	var changed []To
	for _, item := range items {
		changed = append(changed, change(item))
	}
	return changed
}
