package check

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/analysis"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Declared is what a GitOps repository says of a release, beyond the settings that any chart can have.
type Declared struct {
	Repository gitops.Repository
	Helm       gitops.Helm
	At         model.Location
}

// apply returns the chart and the options as the release has them, and the values files from inside the chart.
func (d *Declared) apply(chart *load.Chart, options *analysis.Options) (*load.Chart, []model.ValuesFile, error) {
	options.Tunings = d.Helm.Tunings
	if d.Helm.SkipSchemaValidation {
		options.SkipSchemaValidation = config.On
	}
	options.PostRender = d.Helm.PostRender(d.Repository)
	options.VerifyFixes = options.VerifyFixes || options.Patch
	if options.Patch {
		options.FixesUntil = time.Time{} // the clock must not decide what a patch holds
	}
	options.Patch = false
	options.KeepGoing = false
	chart, inChart, err := gitops.InChart(d.Helm.Chart, chart)
	options.Values = withFiles(inChart, options.Values)
	if base := options.Base; base != nil {
		if earlier, inChart, err := gitops.InChart(d.Helm.Chart, base.Chart); err == nil {
			base.Values = withFiles(inChart, base.Values)
			base.Chart = earlier
		}
	}
	return chart, inChart, err
}

func withFiles(files []model.ValuesFile, sets []model.Values) []model.Values {
	sets = slices.Clone(sets)
	for i := range sets {
		sets[i].Files = slices.Concat(files, sets[i].Files)
	}
	return sets
}

// analyzeDeclared leads each finding to the user's own files.
func (r Request) analyzeDeclared(ctx context.Context, chart *load.Chart, options analysis.Options) (*model.Result, error) {
	d := r.Declared
	chart, inChart, err := d.apply(chart, &options)
	if err != nil {
		return nil, err
	}
	gaps := strings.Join(slices.Compact(slices.Clone(d.Helm.Gaps)), "; ")
	result, err := analysis.Analyze(ctx, chart, options)
	switch {
	case err != nil && gaps != "" && ctx.Err() == nil && GapOf(err).Cause == model.Broken:
		gap := model.UnreadRelease.Excuse("%s, and without that it does not render: %v", gaps, err)
		return &model.Result{Gaps: model.Gaps{gap}}, nil
	case err != nil:
		return nil, err
	case gaps != "" && result.Gaps.Status().HasVerdict():
		result.Gaps = slices.Insert(result.Gaps, 0, model.UnreadPart.Gap("%s", gaps))
	}
	search := newValueSearch(r, chart, options, inChart)
	for i := range result.Findings {
		finding := &result.Findings[i]
		caused := false
		if finding.Explored == nil && (finding.Severity != model.Note || r.Task.FixNotes) {
			caused = search.explain(ctx, finding)
		}
		if !caused && d.Helm.Chart.Remote() {
			finding.Location = d.At
		}
		// What could not be read may mend a fault, unless the user has asked for its cause in so many words.
		if !caused && gaps != "" && finding.Severity == model.Error {
			finding.Severity = model.Warning
			finding.Doubted = true
		}
	}
	if r.Task.Patch && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if search.cutShort {
		result.Notices = append(result.Notices,
			"some findings may not name the value that causes them, as the search for it reached its limit")
	}
	return result, nil
}
