package report

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// OnlyFailing returns the report without all that lets the run pass. Each chart keeps its status.
func (r Report) OnlyFailing(fails func(Finding) bool) Report {
	failing := Report{Version: r.Version, Base: r.Base, OfReleases: r.OfReleases}
	for _, chart := range r.Charts {
		failing.Charts = append(failing.Charts, Chart{
			// The sets of values decide how findings are joined and worded.
			Coverage: &Coverage{Inventory: &model.Inventory{Values: chart.valuesSets()}},
			Path:     chart.Path,
			Status:   chart.Status,
			Gaps:     chart.Gaps,
			Error:    chart.Error,
			Release:  chart.Release,
			Findings: slices.DeleteFunc(slices.Clone(chart.Findings), func(f Finding) bool { return !fails(f) }),
		})
	}
	return failing
}

// HasFailure reports whether a chart could not be checked, and nothing excuses that.
func (r Report) HasFailure() bool {
	return slices.ContainsFunc(r.Charts, func(chart Chart) bool { return chart.Status == model.Failed })
}

// HasFinding reports whether a finding of any severity is shown.
func (r Report) HasFinding() bool {
	return slices.ContainsFunc(r.Charts, func(chart Chart) bool { return len(chart.Findings) > 0 })
}
