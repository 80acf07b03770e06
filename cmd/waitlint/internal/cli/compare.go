package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/config"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// analyzeEarlier checks the same charts as they were where this branch left a ref.
func (s *session) analyzeEarlier(ctx context.Context, analyses []*analysis, ref string) error {
	var queue []*analysis
	for _, now := range analyses {
		if !now.pending() {
			continue
		}
		if err := s.prepareEarlier(ctx, now, ref); err != nil {
			return fmt.Errorf("cannot compare with %s: %w", ref, err)
		}
		if now.earlier != nil {
			queue = append(queue, now.earlier)
		}
	}
	return s.runAll(ctx, "comparing", queue)
}

func (s *session) prepareEarlier(ctx context.Context, now *analysis, ref string) error {
	snapshot, err := s.history.snapshot(ctx, now.target, ref, true)
	if err != nil {
		return err
	}
	chart, existed, err := snapshot.Chart(ctx, now.Chart)
	if err != nil || !existed {
		return err
	}
	then := &analysis{target: now.target, request: now.request}
	then.request.Chart = s.source(chart, now.name())
	then.request.Chart.Options.AllowMissingDeps = true
	then.request.Task.VerifyFixes = false
	if s.values != nil || len(s.settingsOf(now.Chart).Values) > 0 {
		then.request.Values = s.earlierValues(ctx, snapshot, now.request.Values)
	} else {
		then.request.Values, then.err = ciValues(chart)
		renameFiles(then.request.Values, now.name())
	}
	now.earlier = then
	return nil
}

// renameFiles names a snapshot's ci/ files as if they were in the chart, and not in a scratch folder.
func renameFiles(sets []analyzer.Values, chart string) {
	for _, set := range sets {
		for i := range set.Files {
			set.Files[i].Name = chart + "/" + set.Name
		}
	}
}

// earlierValues takes each values file from the snapshot, so that a fault which a change to
// that file brings in counts as new. A file from the command line may never have been committed.
func (s *session) earlierValues(ctx context.Context, snapshot *repo.Snapshot, sets []analyzer.Values) []analyzer.Values {
	var earlier []analyzer.Values
	for _, set := range sets {
		var files []analyzer.ValuesFile
		for _, file := range set.Files {
			if data, existed := snapshot.File(ctx, file.Name); existed {
				files = append(files, analyzer.ValuesFile{Name: file.Name, Data: data})
			} else if s.values != nil {
				files = append(files, file)
			}
		}
		set.Files, set.Optional = files, len(sets) > 1
		earlier = append(earlier, set)
	}
	return earlier
}

// compare marks the findings that a chart had at the base already, and lists those that it has lost.
func compare(chart *report.Chart, earlier report.Chart, base string) {
	for i, finding := range chart.Findings {
		chart.Findings[i].Existing = slices.ContainsFunc(earlier.Findings, func(old report.Finding) bool {
			return config.EntryOf(chart.Path, old.Finding).Matches(finding.Finding)
		})
	}
	if earlier.Status != report.Checked && len(chart.Findings) > 0 {
		chart.Notices = append(slices.Clip(chart.Notices),
			fmt.Sprintf("old findings may count as new, since the chart was not fully checked at %s: %s", base, earlier.Error))
	}
	// What was not checked is not known to be fixed.
	if chart.Status != report.Checked {
		return
	}
	chart.Fixed = slices.DeleteFunc(slices.Clone(earlier.Findings), func(old report.Finding) bool {
		return slices.ContainsFunc(chart.Findings, func(finding report.Finding) bool { return finding.Fingerprint == old.Fingerprint })
	})
}
