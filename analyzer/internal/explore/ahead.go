package explore

import (
	"context"
	"runtime"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
)

// anticipate has idle cores render the installs of the batches that come next. The search itself
// goes on one input at a time, so its results do not depend on how far they get.
func (s *search) anticipate(ctx context.Context, next []batch) {
	const mostAhead = 3
	if s.config.Busy {
		return
	}
	for i, b := range next[:min(len(next), mostAhead, runtime.GOMAXPROCS(0))] {
		in := b.input()
		key := in.String()
		if s.results[key] != nil || s.anticipated[key] != nil || !s.affordsTrial(i) {
			continue
		}
		chart := s.chart.Apart()
		s.anticipated[key] = chart
		config, values := s.configure(in)
		go pipeline.Anticipate(ctx, chart, config, values)
	}
}

// chartFor returns the chart for one trial. What is worked out for it is forgotten with the trial.
func (s *search) chartFor(in input) *load.Chart {
	chart, isAnticipated := s.anticipated[in.String()]
	if !isAnticipated {
		return s.chart.Apart()
	}
	delete(s.anticipated, in.String())
	return chart
}
