package fix

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/model"
)

// fix returns the edits that lead from the original chart to a state.
func (x *Fixer) fix(s *state, title string, costs []string) model.Fix {
	fix := model.Fix{Title: title, Verified: true, Costs: costs}
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		file, exists := x.original.chart.File(path)
		before, after := string(file.Text()), string(load.File{Data: s.files[path]}.Text())
		from := "a/" + path
		if !exists {
			from = "/dev/null"
		}
		fix.Diff += udiff.Unified(from, "b/"+path, string(file.Data), string(s.files[path]))
		for _, change := range udiff.Lines(before, after) {
			fix.Edits = append(fix.Edits, model.Edit{
				File: path, Line: 1 + countLines(before[:change.Start]), Count: countLines(before[change.Start:change.End]), Text: change.New,
			})
		}
	}
	return fix
}

func countLines(text string) int { return len(slices.Collect(strings.Lines(text))) }
