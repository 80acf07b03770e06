package bot

import (
	"crypto/sha256"
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// candidate is a safe fix that could be suggested.
type candidate struct {
	finding report.Finding
	fix     model.Fix
	before  lines
	// marker opens each of its suggestions.
	marker string
}

// suggestion replaces the lines from first to last.
type suggestion struct {
	file        string
	first, last int
	// text holds the new lines, and preamble the words before them.
	text, preamble string
	// line is where the comment stands, and origin where that line was before the request.
	line   int
	origin position
}

// body words the comment. On GitLab its fence says how far it reaches up and down.
func (s suggestion) body(forge string) string {
	language := "suggestion"
	if forge == GitLab {
		language += fmt.Sprintf(":-%d+%d", s.line-s.first, s.last-s.line)
	}
	return s.preamble + report.MarkdownBlock(language, s.text)
}

// fixesToSuggest lists each fix once. It leaves out old findings: they are not the pull request's to mend.
func fixesToSuggest(r report.Report, notes bool) []candidate {
	var candidates []candidate
	listed := map[string]bool{}
	for _, finding := range r.Findings(notes) {
		fix, ok := finding.SafeFix()
		if !ok || finding.Existing || len(fix.Edits) > maxSuggestions || listed[fix.Diff] {
			continue
		}
		listed[fix.Diff] = true
		before := linesBefore(fix.Diff)
		candidates = append(candidates, candidate{finding, fix, before, markerOf(fix, before)})
	}
	return candidates
}

// markerOf names the change itself, so it survives moved lines.
func markerOf(fix model.Fix, before lines) string {
	hash := sha256.New()
	for _, edit := range fix.Edits {
		fmt.Fprintf(hash, "%q %d %q %q\n", edit.File, edit.Count, before[position{edit.File, edit.Line}].text, edit.Text)
	}
	return fmt.Sprintf("%s%x -->", suggestionMarker, hash.Sum(nil)[:12])
}

// opening tells one part of the fix from the others, and says to its reader that there are others.
func (c candidate) opening(index, parts int) string {
	if parts == 1 {
		return c.marker + "\n**waitlint:** "
	}
	return fmt.Sprintf("%s\n**This is part %d of %d of one fix, and does not work alone.** "+
		"Add all its parts to a batch, and commit them together.\n\n", c.marker, index+1, parts)
}

// preamble names the fix in every part, and tells in the first what it is for and what it costs.
func (c candidate) preamble(index, parts int) string {
	fix := report.MarkdownFix(c.fix) + "\n"
	if index == 0 {
		fix = c.finding.MarkdownTitle() + "\n\n" + fix + report.MarkdownCaveats(c.fix.Costs)
	}
	return c.opening(index, parts) + fix + "\n"
}
