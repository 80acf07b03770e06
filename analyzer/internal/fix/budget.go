package fix

import (
	"context"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
)

// budget bounds the work on a chart. It counts the objects that are rendered and simulated,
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

func size(analysis *pipeline.Analysis) int {
	const overhead = 5
	total := 0
	for _, c := range analysis.Cases {
		total += overhead + len(c.Install())
	}
	return total
}

func (b *budget) renew() { b.left = 3000 }

func (b *budget) spent(ctx context.Context) bool {
	return b.left < b.trial || ctx.Err() != nil || !b.cutoff.IsZero() && time.Now().After(b.cutoff)
}
