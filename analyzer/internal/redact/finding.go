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
	// A symptom quotes only what Kubernetes and the deployers say.
	f.Symptom = s.Prose(f.Symptom)
	return s.finding(f, s.Sentence)
}

// ForeignFinding is Finding for a rule of the library's caller, whose sentences may repeat a value anywhere.
func (s *Secrets) ForeignFinding(f model.Finding) model.Finding {
	f.Symptom = s.Text(f.Symptom)
	return s.finding(f, s.Text)
}

func (s *Secrets) finding(f model.Finding, hide func(string) string) model.Finding {
	f.Message = hide(f.Message)
	f.Workaround = hide(f.Workaround)
	f.Steps = slices.Clone(f.Steps)
	f.Fixes = slices.Clone(f.Fixes)
	f.Rejected = slices.Clone(f.Rejected)
	for i, step := range f.Steps {
		f.Steps[i].Message = hide(step.Message)
	}
	for i, fix := range f.Fixes {
		f.Fixes[i] = s.fix(fix, hide)
	}
	for i, rejected := range f.Rejected {
		f.Rejected[i].Title = hide(rejected.Title)
		f.Rejected[i].Reason = hide(rejected.Reason)
	}
	return f
}

// Sentences is Sentence for each of a list.
func (s *Secrets) Sentences(texts []string) []string { return each(texts, s.Sentence) }

func each(texts []string, hide func(string) string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = hide(text)
	}
	return texts
}

func (s *Secrets) fix(fix model.Fix, hide func(string) string) model.Fix {
	fix.Title = hide(fix.Title)
	fix.Question = hide(fix.Question)
	fix.Costs = each(fix.Costs, hide)
	var safe bool
	// Tools apply patches and edits unseen, so a masked one would write the mask into the chart.
	fix.Diff, safe = s.patch(fix.Diff)
	if !safe {
		fix.Edits = nil
		fix.Costs = append(fix.Costs, "its patch would show a credential, so only `waitlint fix` prints it")
	}
	return fix
}

// patch leaves out the context lines that show a credential, so that the patch still applies.
// It gives up where a line that changes shows one.
func (s *Secrets) patch(text string) (safe string, ok bool) {
	files, err := diff.ParseMultiFileDiffOptions([]byte(text), diff.ParseOptions{KeepCR: true})
	if err != nil {
		return "", false
	}
	cut := false
	for _, file := range files {
		var hunks []*diff.Hunk
		for _, hunk := range file.Hunks {
			lines := slices.Collect(strings.Lines(string(hunk.Body)))
			for _, i := range s.revealing(lines) {
				if lines[i] != "" && lines[i][0] != ' ' {
					return "", false
				}
				lines[i] = ""
				cut = true
			}
			hunks = append(hunks, splitHunk(hunk, lines)...)
		}
		file.Hunks = hunks
	}
	if !cut {
		return text, true
	}
	printed, err := diff.PrintMultiFileDiff(files)
	return string(printed), err == nil
}

// revealing returns the indexes of the lines of a hunk that show a credential.
func (s *Secrets) revealing(lines []string) []int {
	var source strings.Builder
	for _, line := range lines {
		source.WriteString(line[min(1, len(line)-1):])
	}
	text := source.String()
	var indexes []int
	for _, found := range s.inSource(text) {
		first := strings.Count(text[:found.start], "\n")
		for i := range 1 + strings.Count(text[found.start:found.end], "\n") {
			indexes = append(indexes, first+i)
		}
	}
	for i, line := range lines {
		// Such a string is more often a template's name, so it costs a line of context, but not the patch.
		if line[0] == ' ' && s.patterns.computesCredential(line) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// splitHunk makes a hunk of each run of lines that changes something. An empty line is one to leave out.
func splitHunk(whole *diff.Hunk, lines []string) []*diff.Hunk {
	if !slices.Contains(lines, "") {
		return []*diff.Hunk{whole}
	}
	hunks := []*diff.Hunk{{OrigStartLine: whole.OrigStartLine, NewStartLine: whole.NewStartLine}}
	for _, line := range lines {
		h := hunks[len(hunks)-1]
		if line == "" {
			hunks = append(hunks, &diff.Hunk{
				OrigStartLine: h.OrigStartLine + h.OrigLines + 1,
				NewStartLine:  h.NewStartLine + h.NewLines + 1,
			})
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
