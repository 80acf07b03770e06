// Package pipeline takes a chart from its renders, through the simulation, to what the rules say.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Config says what to check.
type Config struct {
	// Render holds the release's name and the like. Its values are those of each case.
	Render    render.Config
	Values    []Values
	Deployers []*deployer.Deployer
	Actions   []model.Action
	Rules     []model.Rule
	Knowledge []*knowledge.File
	// Scripts is shared by all analyses with a copy of this config, which therefore have to take turns.
	Scripts *needs.Scripts
	// NoWait turns what needs the deployer's wait option into notes.
	NoWait      bool
	WaitForJobs bool
	// From and FromValues, where set, are the release that the upgrade starts from.
	From       *load.Chart
	FromValues *render.Values
	Existing   []string
	// Umbrella names a chart that has this one as a dependency. It may be nil.
	Umbrella func() string
	// KeepGoing makes a gap of a set of values that does not render, if another set renders.
	KeepGoing bool
	// Shared says that other analyses may render the same, through the chart's cache. That keeps the renders in memory.
	Shared bool
	// Busy says that other analyses use every core, so that no render is started before it is needed.
	Busy bool
}

// Values is one named set of values.
type Values struct {
	render.Values
	Name string
	// Optional says that nobody asked for this set, so the chart may refuse it if another set renders.
	Optional bool
	// ChartsOwn says that the set is the chart's defaults or one of its ci files, and not the user's.
	ChartsOwn bool
	// Base and Placeholders may be nil.
	Base         *Base
	Placeholders *Placeholders
}

// Analysis is the outcome for one chart. It has cost no search for template lines yet.
type Analysis struct {
	Cases []*Case
	// Problems are sorted, the most severe first.
	Problems   []*Problem
	Gaps       model.Gaps
	Notices    []string
	Unrendered []Unrendered
}

// Filler returns values with placeholders for what the chart requires, or else why they fail, given how they first did.
type Filler func(values Values, failure error) (Values, error)

// Run checks a chart under every set of values.
func Run(ctx context.Context, chart *load.Chart, config Config) (*Analysis, error) {
	return RunFilling(ctx, chart, config, nil)
}

// RunFilling is Run with a second try for each of the chart's own sets that fails. The filler may be nil.
func RunFilling(ctx context.Context, chart *load.Chart, config Config, fill Filler) (*Analysis, error) {
	analysis := &Analysis{}
	var madeUp []*Case
	var first, firstOptional error
	for _, values := range config.Values {
		c, err := runCase(ctx, chart, config, values)
		if err != nil && fill != nil && values.ChartsOwn {
			if values, err = fill(values, err); err == nil {
				c, err = runCase(ctx, chart, config, values)
			}
		}
		switch {
		case err == nil && values.Optional && values.Placeholders != nil:
			madeUp = append(madeUp, c)
			continue
		case err == nil:
			analysis.Cases = append(analysis.Cases, c)
			continue
		}
		analysis.Unrendered = append(analysis.Unrendered, Unrendered{values, err})
		if len(config.Values) > 1 && values.Name != "" {
			err = fmt.Errorf("with %s: %w", values.Name, err)
		}
		gap, isGap := errors.AsType[model.Gap](err)
		endsAll := ctx.Err() != nil || isGap && gap.Cause == model.FailedDownload
		switch {
		case endsAll || !values.Optional && !config.KeepGoing:
			return nil, err
		case values.Optional:
			firstOptional = cmp.Or(firstOptional, err)
		default:
			first = cmp.Or(first, err)
		}
	}
	if len(analysis.Cases) == 0 && len(analysis.Unrendered) > 0 {
		return nil, cmp.Or(first, firstOptional)
	}
	// The first case names the objects of a finding, and exploring starts from it, so real values lead.
	analysis.Cases = append(analysis.Cases, madeUp...)
	return analysis, analysis.conclude()
}

// conclude joins what the cases have found.
func (a *Analysis) conclude() error {
	var occurrences []Occurrence
	for _, c := range a.Cases {
		a.Notices = lists.AppendNew(a.Notices, c.notices...)
		a.Gaps = lists.AppendNew(a.Gaps, c.gaps...)
		occurrences = append(occurrences, c.occurrences...)
	}
	a.Problems = gather(occurrences)
	a.reportUnrendered()
	a.addSharedGaps()
	return a.reviewInput()
}

func runCase(ctx context.Context, chart *load.Chart, config Config, values Values) (*Case, error) {
	ahead, stop := context.WithCancel(ctx)
	defer stop()
	c := newCase(chart, config, values)
	if err := c.renderInstalls(ctx, func(l *lineage) { c.anticipateUpgrades(ahead, l) }); err != nil {
		return nil, err
	}
	if err := c.simulate(ctx); err != nil {
		return nil, err
	}
	c.discountLaterRevision()
	return c, cmp.Or(c.checkSimulated(), c.addUpgradeFromBase(ctx))
}
