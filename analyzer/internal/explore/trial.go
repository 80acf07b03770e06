package explore

import (
	"context"
	"errors"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/render"
)

var (
	errBudget     = errors.New("the budget is spent")
	errIncomplete = errors.New("the values enable a dependency that is missing")
)

// result is what an input showed.
type result struct {
	err error
	// faults holds its errors and warnings.
	faults []fault
	// analysis is kept only while it may have something to report, and is nil if another input's waits were the same.
	analysis *pipeline.Analysis
	// novel says that no earlier input had the same waits.
	novel bool
}

// refused also covers a template that fails, which is how many charts say that they lack a value.
func (r *result) refused() bool {
	return r.err != nil && !errors.Is(r.err, errBudget) && !errors.Is(r.err, errIncomplete)
}

func (s *search) spend(renders int) {
	s.Renders += renders
	if s.options.Progress != nil {
		s.options.Progress(s.Renders, s.options.Budget)
	}
}

func (s *search) affords(renders int) bool { return s.Renders+renders <= s.options.Budget }

// installCost is the renders of pipeline.Begin.
func (s *search) installCost() int {
	if s.config.From != nil || s.config.FromValues != nil {
		return 2
	}
	return 1
}

// worstCost is the most renders that one input can take: for each way to render an upgrade,
// two revisions, each again without the version bump.
func (s *search) worstCost() int {
	ways := map[bool]bool{}
	for _, d := range s.config.Deployers {
		ways[d.RendersAsInstall] = true
	}
	return s.installCost() + 4*len(ways)
}

// try renders an input's install, and goes on to the upgrade and the simulation if its waits are new.
func (s *search) try(ctx context.Context, in input) *result {
	r, ok := s.results[in.String()]
	if !ok {
		r = s.evaluate(ctx, in, !in.upgrades)
		s.results[in.String()] = r
	}
	return r
}

func (s *search) evaluate(ctx context.Context, in input, skipFamiliar bool) *result {
	if !s.affords(s.worstCost()) || ctx.Err() != nil {
		return &result{err: errBudget}
	}
	config, values := s.configure(in)
	c, err := pipeline.Begin(ctx, s.chartFor(in), config, values)
	s.spend(s.installCost())
	if s.lacksDependency(c, err) {
		s.notice("some values were not explored, since they enable a dependency that is missing; run `helm dependency build`")
		return &result{err: errIncomplete}
	} else if err != nil {
		return &result{err: err}
	}
	waits := waitsOf(c)
	earlier, familiar := s.byWaits[waits]
	if familiar && skipFamiliar {
		return &result{faults: earlier.faults}
	}
	r := &result{novel: !familiar}
	r.analysis, r.err = c.Finish(ctx)
	s.spend(c.Renders() - s.installCost())
	if r.err != nil {
		return r
	}
	for _, problem := range errorsAndWarnings(r.analysis) {
		r.faults = append(r.faults, s.faultOf(problem, in))
	}
	if s.start != nil && len(s.unreported(r, in)) == 0 {
		r.analysis = nil
	}
	if !familiar {
		s.byWaits[waits] = r
	}
	return r
}

// lacksDependency takes what pipeline.Begin returned.
func (s *search) lacksDependency(c *pipeline.Case, err error) bool {
	_, missing := errors.AsType[*render.MissingError](err)
	return missing || err == nil && s.start != nil && len(c.Missing()) > len(s.start.Missing())
}

// tryRepairing gives the chart what it asks for, up to some times.
func (s *search) tryRepairing(ctx context.Context, in input, repairs int) (input, *result) {
	r := s.try(ctx, in)
	for ; r.refused() && repairs > 0; repairs-- {
		repaired, ok := s.gates.Repair(s.base, in.changes, r.err.Error())
		if !ok {
			break
		}
		in = in.with(repaired)
		r = s.try(ctx, in)
	}
	return in, r
}
