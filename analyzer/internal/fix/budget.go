package fix

import (
	"context"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
)

// budget bounds the work on a chart. It counts the YAML that is rendered and simulated,
// and not time, so that results can be reproduced.
type budget struct {
	// trial is what one analysis of the chart costs.
	trial, left int
	// cutoff is the last resort on a slow machine: the findings matter more than their fixes.
	cutoff time.Time
}

func newBudget(ctx context.Context, analysis *pipeline.Analysis) budget {
	b := budget{trial: size(analysis)}
	if deadline, ok := ctx.Deadline(); ok {
		b.cutoff = deadline.Add(-time.Until(deadline) / 3)
	}
	b.renew()
	return b
}

// size measures an analysis in kilobytes of YAML, which its time follows closely.
func size(analysis *pipeline.Analysis) int {
	// What is large in an object is data, such as a CRD's schema, which costs little.
	const perCase, perObject, largest, kilobyte = 5 << 10, 256, 16 << 10, 1 << 10
	bytes := 0
	for _, c := range analysis.Cases {
		bytes += perCase
		for _, object := range c.Install() {
			bytes += perObject + min(c.InstallSize(object), largest)
		}
	}
	return bytes / kilobyte
}

func (b *budget) renew() { b.left = 8000 }

// tight reports whether so many problems cannot each have every remedy tried.
func (b *budget) tight(problems int) bool {
	const trialsEach = 6
	return b.left < problems*trialsEach*b.trial
}

func (b *budget) spent(ctx context.Context) bool {
	return b.left < b.trial || ctx.Err() != nil || !b.cutoff.IsZero() && time.Now().After(b.cutoff)
}
