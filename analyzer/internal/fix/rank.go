package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// rank puts safe fixes first, then the chart's own switch, then the smallest edit. A last resort comes after its like.
func (x *Fixer) rank(s *search) {
	slices.SortStableFunc(s.verified, func(a, b *outcome) int {
		return cmp.Or(
			trueFirst(a.isSafe(), b.isSafe()),
			trueFirst(a.steps[0].Kind == model.UseValue, b.steps[0].Kind == model.UseValue),
			trueFirst(!a.steps[0].LastResort, !b.steps[0].LastResort),
			x.size(a)-x.size(b),
		)
	})
	s.verified = s.verified[:min(len(s.verified), maxFixes)]
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// size counts the lines that go and that come.
func (x *Fixer) size(o *outcome) int {
	lines := 0
	for _, edit := range x.fix(o).Edits {
		lines += edit.Count + strings.Count(edit.Text, "\n")
	}
	return lines
}
