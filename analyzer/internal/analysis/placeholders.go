package analysis

import (
	"context"

	"github.com/waitlint/waitlint/analyzer/internal/explore"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
)

// runFilling checks a chart. Where it refuses a set of values that may have placeholders, those go into config.
func runFilling(ctx context.Context, chart *load.Chart, config *pipeline.Config) (*pipeline.Analysis, error) {
	filled := map[string]pipeline.Values{}
	analysis, err := pipeline.RunFilling(ctx, chart, *config, func(values pipeline.Values, failure error) (pipeline.Values, error) {
		values, err := explore.Fill(ctx, chart, *config, values, failure)
		filled[values.Name] = values
		return values, err
	})
	for i, values := range config.Values {
		if set, isFilled := filled[values.Name]; isFilled && values.ChartsOwn {
			config.Values[i] = set
		}
	}
	return analysis, err
}
