package analysis

import (
	"context"

	"github.com/waitlint/waitlint/analyzer/internal/explore"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// runFilling checks a chart. Where it refuses a set of values that may have placeholders, those go into config.
func runFilling(ctx context.Context, chart *load.Chart, config *pipeline.Config, sets []model.Values) (*pipeline.Analysis, error) {
	analysis, err := pipeline.Run(ctx, chart, *config)
	again := false
	for i, set := range sets {
		if set.Placeholders && (err != nil || analysis.IsUnrendered(set.Name)) {
			var filled bool
			config.Values[i], filled = explore.Fill(ctx, chart, *config, config.Values[i])
			again = again || filled
		}
	}
	if again {
		return pipeline.Run(ctx, chart, *config)
	}
	return analysis, err
}
