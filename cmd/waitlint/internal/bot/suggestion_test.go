package bot

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/go-github/v93/github"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// jobFile has the lines "line 1" to "line 300".
const (
	jobFile    = "shop/templates/job.yaml"
	fileLength = 300
)

func numbered(prefix string, first, last int) []string {
	var lines []string
	for n := first; n <= last; n++ {
		lines = append(lines, fmt.Sprintf("%sline %d\n", prefix, n))
	}
	return lines
}

func replace(line, count int, text string) model.Edit {
	return model.Edit{File: jobFile, Line: line, Count: count, Text: text}
}

func fixOf(edits ...model.Edit) model.Fix {
	before := numbered("", 1, fileLength)
	after := numbered("", 1, fileLength)
	for _, edit := range slices.Backward(edits) {
		after = slices.Replace(after, edit.Line-1, edit.Line-1+edit.Count, edit.Text)
	}
	diff := udiff.Unified("a/"+jobFile, "b/"+jobFile, strings.Join(before, ""), strings.Join(after, ""))
	return model.Fix{Title: "mend it", Verified: true, Safe: true, Edits: edits, Diff: diff}
}

// hunk shows the lines from first to last, at numbers that are higher by shift.
func hunk(first, last, shift int) string {
	header := fmt.Sprintf("@@ -%d,%d +%d,%d @@ spec:\n-removed\n", first, last-first+1, first+shift, last-first+1)
	return header + strings.Join(numbered("+", first, first), "") + strings.Join(numbered(" ", first+1, last), "")
}

// changes puts the file's patch on the second page of the pull request's files.
func (s *server) changes(hunks ...string) {
	s.files = slices.Repeat([]*github.CommitFile{{Filename: new("logo.png")}}, 120)
	s.files = append(s.files,
		&github.CommitFile{Filename: new(jobFile), Patch: new(strings.TrimSuffix(strings.Join(hunks, ""), "\n"))})
}

// suggested spells each inline comment as its lines and their replacement.
func (s *server) suggested() []string {
	var all []string
	for _, c := range s.inline {
		_, block, _ := strings.Cut(c.GetBody(), "suggestion\n")
		text := block[:strings.LastIndex(strings.TrimSuffix(block, "\n"), "\n")+1]
		all = append(all, fmt.Sprintf("%d-%d %s", cmp.Or(c.GetStartLine(), c.GetLine()), c.GetLine(), text))
	}
	return all
}

func TestSuggestions(t *testing.T) {
	unverified := fixOf(replace(11, 1, "x\n"))
	unverified.Verified = false
	unsafe := fixOf(replace(11, 1, "x\n"))
	unsafe.Safe = false
	forged := fixOf(replace(11, 1, "x\n"))
	forged.Edits = []model.Edit{replace(11, 1<<40, "x\n"), replace(-1, -1, "")}
	for name, test := range map[string]struct {
		fix   model.Fix
		shift int
		want  []string
	}{
		"one line":                {fix: fixOf(replace(10, 1, "x\n")), want: []string{"10-10 x\n"}},
		"a deleted range":         {fix: fixOf(replace(13, 3, "")), want: []string{"13-15 "}},
		"an insertion":            {fix: fixOf(replace(12, 0, "x\n")), want: []string{"11-11 line 11\nx\n"}},
		"an insertion at the top": {fix: fixOf(replace(10, 0, "x\n")), want: []string{"10-10 x\nline 10\n"}},
		"an insertion after edits": {fix: fixOf(replace(11, 1, "x\n"), replace(12, 0, "y\n")),
			want: []string{"11-12 x\ny\nline 12\n"}},
		"two edits in a hunk": {fix: fixOf(replace(10, 1, "x\n"), replace(14, 2, "")),
			want: []string{"10-15 x\nline 11\nline 12\nline 13\n"}},
		"three edits in two hunks": {fix: fixOf(replace(11, 1, "x\n"), replace(17, 1, "y\n"), replace(19, 1, "z\n")),
			want: []string{"11-11 x\n", "17-19 y\nline 18\nz\n"}},
		"two hunks": {fix: fixOf(replace(11, 1, "x\n"), replace(20, 1, "y\n")),
			want: []string{"11-11 x\n", "20-20 y\n"}},
		"CRLF":                     {fix: fixOf(replace(11, 1, "x\r\n")), want: []string{"11-11 x\n"}},
		"a fence in the text":      {fix: fixOf(replace(11, 1, "```\n@all\n")), want: []string{"11-11 ```\n@all\n"}},
		"outside the diff":         {fix: fixOf(replace(50, 1, "x\n"))},
		"past the hunk's end":      {fix: fixOf(replace(20, 2, "x\n"))},
		"across hunks":             {fix: fixOf(replace(15, 2, "x\n"))},
		"half in the diff":         {fix: fixOf(replace(11, 1, "x\n"), replace(50, 1, "y\n"))},
		"lines moved by the merge": {fix: fixOf(replace(12, 1, "x\n")), shift: 1},
		"control characters":       {fix: fixOf(replace(11, 1, "\x1b\n"))},
		"unverified":               {fix: unverified},
		"not safe":                 {fix: unsafe},
		"forged":                   {fix: forged},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t)
			j.changes(hunk(10, 15, test.shift), hunk(16, 20, test.shift))
			j.mustRun(reportOf(finding("a fault", test.fix)))
			if got := j.suggested(); !slices.Equal(got, test.want) || strings.Contains(j.stderr.String(), "could not") {
				t.Errorf("got %q, want %q; the bot said: %s", got, test.want, j.stderr.String())
			}
		})
	}
}

func TestNothingIsSuggestedTwice(t *testing.T) {
	j := newJob(t)
	j.changes(hunk(1, 60, 0))
	j.inline = slices.Repeat([]*github.PullRequestComment{{User: account("reviewer", "User"), Body: new("a remark")}},
		150)
	old := finding("an old fault", fixOf(replace(55, 1, "x\n")))
	old.Existing = true
	findings := []report.Finding{old, finding("a fault with the same fix", fixOf(replace(1, 1, "x\n")))}
	for line := 1; line <= 40; line++ {
		findings = append(findings, finding("a fault", fixOf(replace(line, 1, "x\n"))))
	}
	for _, want := range []int{maxSuggestions, 40, 40} {
		j.mustRun(reportOf(findings...))
		if got := len(j.inline) - 150; got != want {
			t.Fatalf("%d suggestions, want %d", got, want)
		}
	}
}

func TestARefusedReviewLeavesTheComment(t *testing.T) {
	j := newJob(t)
	r := reportOf(finding("a fault", fixOf(replace(11, 1, "x\n"))))
	j.mustRun(r)
	j.changes(hunk(10, 15, 0))
	j.refusals = []rebuff{invalid("Line could not be resolved")}
	j.mustRun(r)
	j.wantComments(1)
	wantText(t, j.stderr.String(), "could not add inline suggestions")
}

func TestTheCommentLeadsToTheSuggestion(t *testing.T) {
	const first = "(https://hub.example/acme/charts/pull/7#discussion_r1)"
	for want, hunks := range map[string][]string{
		"[Apply the suggestion]" + first:                 {hunk(10, 20, 0)},
		"[Apply the 2 suggestions as one batch]" + first: {hunk(10, 15, 0), hunk(16, 20, 0)},
	} {
		j := newJob(t)
		j.changes(hunks...)
		r := reportOf(finding("a fault", fixOf(replace(11, 1, "x\n"), replace(19, 1, "y\n"))))
		j.mustRun(r)
		wantText(t, j.comments[0].GetBody(), want)
		for _, part := range j.inline {
			if strings.Contains(part.GetBody(), "does not work alone") != (len(hunks) > 1) {
				t.Errorf("one of %d parts says:\n%s", len(hunks), part.GetBody())
			}
		}
		writes := j.writes
		j.changes(hunk(10, 12, 0), hunk(13, 20, 0))
		j.mustRun(r)
		if j.writes != writes {
			t.Errorf("a second run wrote again: %s", j.stderr.String())
		}
	}
}

func TestAnOutdatedSuggestionIsReplaced(t *testing.T) {
	j := newJob(t)
	j.changes(hunk(10, 20, 0))
	r := reportOf(finding("a fault", fixOf(replace(11, 1, "x\n"))))
	j.mustRun(r)
	j.inline[0].OriginalLine = j.inline[0].Line
	j.inline[0].Line = nil
	j.mustRun(r)
	wantText(t, j.comments[0].GetBody(), "#discussion_r2)")
}

// Whichever way a fix is cut, committing all its suggestions must give the file that was verified.
func TestSuggestionsAddUpToTheFix(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	placedFixes := 0
	for range 300 {
		var edits []model.Edit
		for line := 2 + random.IntN(20); line < 95; line += 4 + random.IntN(40) {
			count := random.IntN(3)
			edits = append(edits, replace(line, count, strings.Repeat("new\n", random.IntN(2)+max(1-count, 0))))
		}
		on := surface{forge: Forges()[random.IntN(2)], lines: lines{}}
		cut := 2 + random.IntN(95)
		on.lines.addAfter(jobFile, jobFile, strings.TrimSuffix(hunk(1, cut, 0)+hunk(cut+1, 99, 0), "\n"))
		placed := on.place(fixesToSuggest(reportOf(finding("a fault", fixOf(edits...))), false)[0])
		if len(placed) == 0 {
			continue
		}
		placedFixes++
		var committed []model.Edit
		for _, s := range placed {
			committed = append(committed, replace(s.first, s.last-s.first+1, s.text))
		}
		mostParts := map[string]int{GitHub: 2, GitLab: 1}[on.forge]
		if fixOf(committed...).Diff != fixOf(edits...).Diff || len(placed) > mostParts {
			t.Fatalf("%s cuts %v into %v", on.forge, edits, committed)
		}
	}
	if placedFixes < 250 {
		t.Errorf("only %d fixes were placed", placedFixes)
	}
}
