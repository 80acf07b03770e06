package fix

import (
	"context"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
)

// budget bounds the trials on a chart. It counts work and not time, so that results can be reproduced.
type budget struct {
	trials, left int
	// cutoff is the last resort on a slow machine: the findings matter more than their fixes.
	cutoff time.Time
}

func newBudget(ctx context.Context, analysis *pipeline.Analysis) budget {
	// A trial takes about as long as its objects are many, over all sets of values.
	const objects, most = 4000, 200
	size := 1
	for _, c := range analysis.Cases {
		size += len(c.Install())
	}
	b := budget{trials: min(objects/size, most)}
	if deadline, ok := ctx.Deadline(); ok {
		b.cutoff = deadline.Add(-time.Until(deadline) / 3)
	}
	b.renew()
	return b
}

func (b *budget) renew() { b.left = b.trials }

func (b *budget) spent(ctx context.Context) bool {
	return b.left <= 0 || ctx.Err() != nil || !b.cutoff.IsZero() && time.Now().After(b.cutoff)
}
