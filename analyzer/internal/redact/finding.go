package redact

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Finding returns a finding without credentials. Its excerpts were chosen with MayReveal already.
func (s *Secrets) Finding(f model.Finding) model.Finding {
	f.Message, f.Symptom, f.Workaround = s.Text(f.Message), s.Text(f.Symptom), s.Text(f.Workaround)
	f.Steps, f.Fixes, f.Rejected = slices.Clone(f.Steps), slices.Clone(f.Fixes), slices.Clone(f.Rejected)
	for i, step := range f.Steps {
		f.Steps[i].Message = s.Text(step.Message)
	}
	for i, fix := range f.Fixes {
		f.Fixes[i] = s.fix(fix)
	}
	for i, rejected := range f.Rejected {
		f.Rejected[i].Title, f.Rejected[i].Reason = s.Text(rejected.Title), s.Text(rejected.Reason)
	}
	return f
}

// Texts is Text for each of a list.
func (s *Secrets) Texts(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = s.Text(text)
	}
	return texts
}

func (s *Secrets) fix(fix model.Fix) model.Fix {
	fix.Title, fix.Costs, fix.Diff = s.Text(fix.Title), s.Texts(fix.Costs), s.patch(fix.Diff)
	// Tools apply edits unseen, so a masked one would write the mask into the chart.
	if slices.ContainsFunc(fix.Edits, func(edit model.Edit) bool { return len(s.inSource(edit.Text)) > 0 }) {
		fix.Edits = nil
	}
	return fix
}

// patch leaves out the context lines that show a credential, so that the patch still applies.
// A changed line can only be masked.
func (s *Secrets) patch(text string) string {
	files, err := diff.ParseMultiFileDiffOptions([]byte(text), diff.ParseOptions{KeepCR: true})
	if err != nil {
		return ""
	}
	cut := false
	for _, file := range files {
		var hunks []*diff.Hunk
		for _, hunk := range file.Hunks {
			lines, hidden := s.hunkLines(hunk)
			cut = cut || hidden
			hunks = append(hunks, splitHunk(hunk, lines)...)
		}
		file.Hunks = hunks
	}
	if !cut {
		return text
	}
	printed, _ := diff.PrintMultiFileDiff(files)
	return string(printed)
}

// hunkLines returns the lines of a hunk: masked where they change, and empty where they are to be left out.
func (s *Secrets) hunkLines(hunk *diff.Hunk) (lines []string, hidden bool) {
	lines = slices.Collect(strings.Lines(string(hunk.Body)))
	var source strings.Builder
	for _, line := range lines {
		source.WriteString(line[1:])
	}
	masked := strings.SplitAfter(cover(source.String(), mask, s.inSource(source.String())), "\n")
	for i, line := range lines {
		switch {
		case i >= len(masked) || masked[i] == line[1:]:
		case line[0] == ' ':
			lines[i], hidden = "", true
		default:
			lines[i], hidden = line[:1]+masked[i], true
		}
	}
	return lines, hidden
}

// splitHunk makes a hunk of each run of lines that changes something.
func splitHunk(whole *diff.Hunk, lines []string) []*diff.Hunk {
	if !slices.Contains(lines, "") && strings.Join(lines, "") == string(whole.Body) {
		return []*diff.Hunk{whole}
	}
	hunks := []*diff.Hunk{{OrigStartLine: whole.OrigStartLine, NewStartLine: whole.NewStartLine}}
	for _, line := range lines {
		h := hunks[len(hunks)-1]
		if line == "" {
			hunks = append(hunks, &diff.Hunk{OrigStartLine: h.OrigStartLine + h.OrigLines + 1, NewStartLine: h.NewStartLine + h.NewLines + 1})
			continue
		}
		h.Body = append(h.Body, line...)
		if line[0] != '+' {
			h.OrigLines++
		}
		if line[0] != '-' {
			h.NewLines++
		}
	}
	return slices.DeleteFunc(hunks, func(h *diff.Hunk) bool {
		// An empty range is numbered by the line before it.
		if h.OrigLines == 0 {
			h.OrigStartLine = max(h.OrigStartLine-1, 0)
		}
		if h.NewLines == 0 {
			h.NewStartLine = max(h.NewStartLine-1, 0)
		}
		return !slices.ContainsFunc(slices.Collect(bytes.Lines(h.Body)), func(line []byte) bool { return line[0] != ' ' })
	})
}
