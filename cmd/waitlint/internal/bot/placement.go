package bot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// gitLabReach is how far a suggestion on GitLab may reach above and below the line that its comment stands on.
// On GitHub, the comment stands on the last line, and all lines must lie in one hunk of the diff.
const gitLabReach = 100

// maxSuggestionText leaves room for the words before a suggestion.
const maxSuggestionText = maxBody / 2

// surface is what a suggestion can be placed on: the lines at the request's head that the bot knows.
type surface struct {
	forge string
	lines lines
	// sketch is set in a dry run, which knows only the lines around the edits.
	sketch bool
}

// place turns a fix into as few suggestions as the code host allows. It returns all of them or none,
// since half a fix was never verified.
func (on surface) place(c candidate) []suggestion {
	var placed []suggestion
	for _, edit := range slices.SortedStableFunc(slices.Values(c.fix.Edits), topFirst) {
		var before suggestion
		if len(placed) > 0 {
			before = placed[len(placed)-1]
		}
		choices := c.anchors(edit)
		i := slices.IndexFunc(choices, func(s suggestion) bool { return on.fits(c, s) && s.follows(before) })
		if i < 0 {
			return nil
		}
		if joined, ok := on.join(before, choices[i]); ok {
			placed[len(placed)-1] = joined
		} else {
			placed = append(placed, choices[i])
		}
	}
	for i := range placed {
		s := &placed[i]
		s.line = on.commentLine(*s)
		s.origin = on.lines[position{s.file, s.line}].origin
		s.preamble = c.preamble(i, len(placed))
		if s.line == 0 || !s.isPostable() {
			return nil
		}
	}
	return placed
}

func topFirst(a, b model.Edit) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

// anchors lists the ways to suggest an edit. A suggestion must replace
// something, so an insertion repeats the line above or below it.
func (c candidate) anchors(edit model.Edit) []suggestion {
	text := strings.ReplaceAll(edit.Text, "\r\n", "\n")
	if edit.Count != 0 {
		return []suggestion{{file: edit.File, first: edit.Line, last: edit.Line + edit.Count - 1, text: text}}
	}
	above := position{edit.File, edit.Line - 1}
	below := position{edit.File, edit.Line}
	return []suggestion{
		{file: edit.File, first: above.number, last: above.number, text: c.before[above].text + "\n" + text},
		{file: edit.File, first: below.number, last: below.number, text: text + c.before[below].text + "\n"},
	}
}

// fits also compares the lines' text: CI checks a merge commit, whose numbers may not be the head's.
func (on surface) fits(c candidate, s suggestion) bool {
	for number := s.first; number <= s.last; number++ {
		checked, wasChecked := c.before[position{s.file, number}]
		atHead, known := on.lines[position{s.file, number}]
		if !wasChecked || !known || atHead.text != checked.text {
			return false
		}
	}
	for _, neighbour := range []position{{s.file, s.first - 1}, {s.file, s.last + 1}} {
		checked, wasChecked := c.before[neighbour]
		if atHead, known := on.lines[neighbour]; wasChecked && known && atHead.text != checked.text {
			return false
		}
	}
	return s.first <= s.last
}

func (s suggestion) follows(before suggestion) bool {
	return s.file != before.file || s.first > before.last
}

// join returns one suggestion that does the work of two, and repeats the lines between them.
func (on surface) join(upper, lower suggestion) (suggestion, bool) {
	if upper.file != lower.file {
		return suggestion{}, false
	}
	between, known := on.text(upper.file, upper.last+1, lower.first-1)
	joined := suggestion{file: upper.file, first: upper.first, last: lower.last, text: upper.text + between + lower.text}
	if !known || !joined.isPostable() {
		return suggestion{}, false
	}
	// Edits outside the diff can be posted only together with a later one that is inside.
	return joined, on.commentLine(joined) > 0 || on.commentLine(upper) == 0
}

func (on surface) text(file string, first, last int) (string, bool) {
	var out strings.Builder
	for number := first; number <= last; number++ {
		line, known := on.lines[position{file, number}]
		if !known {
			return fmt.Sprintf("[lines %d to %d, as they are]\n", first, last), on.sketch
		}
		out.WriteString(line.text + "\n")
	}
	return out.String(), true
}

// commentLine returns the line of the diff on which the suggestion's comment can stand, or 0.
func (on surface) commentLine(s suggestion) int {
	hunkAt := func(number int) int { return on.lines[position{s.file, number}].hunk }
	switch {
	case on.sketch:
		return s.last
	case on.forge == GitLab:
		for number := min(s.last, s.first+gitLabReach); number >= max(s.first, s.last-gitLabReach); number-- {
			if hunkAt(number) != noHunk {
				return number
			}
		}
	case hunkAt(s.first) == hunkAt(s.last):
		return s.last
	}
	return 0
}

// isPostable is false for text that would need escaping, since that would change the lines that get committed.
func (s suggestion) isPostable() bool {
	// Text that seems to end its fence could go on to give GitLab a quick action, such as /merge.
	mayCommand := strings.Contains(s.text, "```") && strings.Contains(s.text, "\n/")
	return !mayCommand && len(s.text) <= maxSuggestionText && report.Sanitize(s.text) == s.text
}
