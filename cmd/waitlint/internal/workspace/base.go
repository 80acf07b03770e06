package workspace

import (
	"context"
	"fmt"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/check"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
)

// analyzeEarlier checks the same charts as they were where this branch left a ref.
func (w *Workspace) analyzeEarlier(ctx context.Context, analyses []*Analysis, ref string) error {
	var queue []*Analysis
	for _, now := range analyses {
		if !now.pending() {
			continue
		}
		if err := w.prepareEarlier(ctx, now, ref); err != nil {
			return fmt.Errorf("cannot compare with %s: %w", ref, err)
		}
		if now.Earlier != nil {
			queue = append(queue, now.Earlier)
		}
	}
	return w.runAll(ctx, "comparing", queue)
}

func (w *Workspace) prepareEarlier(ctx context.Context, now *Analysis, ref string) error {
	if now.Declared != nil {
		if now.Declared.Earlier == nil {
			return nil
		}
		now.Earlier = &Analysis{Target: *now.Declared.Earlier}
		w.fetchCharts(ctx, []*Analysis{now.Earlier})
		return w.prepare(ctx, now.Earlier, check.Task{})
	}
	snapshot, err := w.history.snapshot(ctx, now.Target, ref, true)
	if err != nil {
		return err
	}
	chart, existed, err := snapshot.Chart(ctx, now.Chart)
	if err != nil || !existed {
		return err
	}
	then := &Analysis{Target: now.Target, Request: now.Request}
	then.Request.Chart = w.source(Target{Chart: chart}, now.Name())
	then.Request.Chart.Options.AllowMissingDeps = true
	then.Request.Task.VerifyFixes = false
	if w.options.Values != nil || len(w.settingsOf(now.Chart).Values) > 0 {
		then.Request.Values = w.earlierValues(ctx, snapshot, now.Request.Values)
	} else {
		then.Request.Values, then.Err = ciValues(chart)
		renameFiles(then.Request.Values, now.Name())
	}
	now.Earlier = then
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
func (w *Workspace) earlierValues(ctx context.Context, snapshot *repo.Snapshot, sets []analyzer.Values) []analyzer.Values {
	var earlier []analyzer.Values
	for _, set := range sets {
		var files []analyzer.ValuesFile
		for _, file := range set.Files {
			if data, existed := snapshot.File(ctx, file.Name); existed {
				files = append(files, analyzer.ValuesFile{Name: file.Name, Data: data})
			} else if w.options.Values != nil {
				files = append(files, file)
			}
		}
		set.Files, set.Optional = files, len(sets) > 1
		earlier = append(earlier, set)
	}
	return earlier
}
