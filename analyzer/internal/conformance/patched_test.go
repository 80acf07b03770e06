package conformance

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
	"github.com/waitlint/waitlint/analyzer/model"
)

// patchedTrials installs and upgrades each fixture that waitlint has a patch for, with that patch.
func patchedTrials(t *testing.T, fixtures []fixture) []trial.Trial {
	t.Helper()
	var trials []trial.Trial
	for _, f := range fixtures {
		result, err := analyze(t, f.Trial, analyzer.Options{Patch: true})
		if err != nil {
			t.Fatalf("%s: %v", f.Case, err)
		}
		if result.Patch == nil {
			continue
		}
		truth := trial.Truth{}
		maps.Copy(truth, f.Truth)
		maps.Copy(truth, f.patchedTruth)
		trials = append(trials, underEachHelm(trial.Trial{
			Case: "patched/" + f.Case, Chart: patch(f.Chart, result.Patch.Edits), FromValues: f.FromValues, Truth: truth,
			Histories: []trial.History{{trial.Install, trial.Upgrade, trial.Upgrade}}, MustPass: true,
		}, trial.Wait)...)
	}
	return trials
}

// patch edits a copy of a chart from the last line up, so that line numbers hold.
func patch(chart trial.Files, edits []model.Edit) trial.Files {
	chart = maps.Clone(chart)
	edits = slices.SortedStableFunc(slices.Values(edits), func(a, b model.Edit) int { return a.Line - b.Line })
	for _, edit := range slices.Backward(edits) {
		file := inChart(edit.File)
		lines := slices.Collect(strings.Lines(chart[file]))
		chart[file] = strings.Join(slices.Replace(lines, edit.Line-1, edit.Line-1+edit.Count, edit.Text), "")
	}
	return chart
}
