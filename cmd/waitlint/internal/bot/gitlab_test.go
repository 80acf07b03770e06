package bot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/waitlint/waitlint/analyzer/model"
)

// pipeline is a run of the bot in GitLab CI. Its server has merge request 7 of acme/infra/charts,
// which renames jobFile and puts its lines 3 and 4 in the place of one.
type pipeline struct {
	*job
	locked     bool
	hidesFiles bool
	notes      []*gitlab.Note
	positions  []*gitlab.PositionOptions
}

func newPipeline(t *testing.T) *pipeline {
	t.Helper()
	p := &pipeline{job: newJob(t)}
	const project = "/projects/acme%2Finfra%2Fcharts"
	mux := http.NewServeMux()
	for route, handler := range map[string]http.HandlerFunc{
		"GET /user":      func(w http.ResponseWriter, _ *http.Request) { answer(w, map[string]string{"username": "ci"}) },
		"GET " + project: func(w http.ResponseWriter, _ *http.Request) { answer(w, struct{}{}) },
		"GET @":          p.getRequest,
		"GET " + project + "/repository/files/{path}/raw": p.getFile,
		"GET @/diffs":        listDiffs,
		"GET @/notes":        p.listNotes,
		"GET @/discussions":  func(w http.ResponseWriter, r *http.Request) { page(w, r, []gitlab.Discussion{{Notes: p.notes}}) },
		"POST @/notes":       p.saveNote,
		"PUT @/notes/{n}":    p.saveNote,
		"DELETE @/notes/{n}": remover(&p.notes, func(note *gitlab.Note) int64 { return note.ID }),
		"POST @/discussions": p.saveNote,
	} {
		mux.Handle(strings.Replace(route, "@", project+"/merge_requests/7", 1), handler)
	}
	listener := httptest.NewServer(http.StripPrefix("/api/v4", p.guard(mux)))
	t.Cleanup(listener.Close)
	p.env = map[string]string{
		"GITLAB_CI": "true", "GITLAB_TOKEN": testToken, "CI_API_V4_URL": listener.URL + "/api/v4",
		"CI_PROJECT_PATH": "acme/infra/charts", "CI_MERGE_REQUEST_IID": "7", "CI_COMMIT_SHA": testHead,
	}
	return p
}

// listDiffs fails on a large page, as some servers do. The file that matters is not on the first.
func listDiffs(w http.ResponseWriter, r *http.Request) {
	if size, _ := strconv.Atoi(r.URL.Query().Get("per_page")); size >= 30 {
		refuse(w, rebuff{status: http.StatusInternalServerError})
		return
	}
	page(w, r, append(make([]gitlab.MergeRequestDiff, 40), gitlab.MergeRequestDiff{
		OldPath: "old.yaml",
		NewPath: jobFile,
		Diff: "@@ -1,5 +1,6 @@\n line 1\n line 2\n-gone\n+line 3\n+line 4\n line 5\n line 6\n" +
			"@@ -199,2 +200,2 @@\n-gone\n+line 200\n line 201\n",
	}))
}

// listNotes puts the newest first, as GitLab does.
func (p *pipeline) listNotes(w http.ResponseWriter, r *http.Request) {
	notes := slices.Clone(p.notes)
	slices.Reverse(notes)
	page(w, r, notes)
}

func (p *pipeline) getRequest(w http.ResponseWriter, _ *http.Request) {
	answer(w, map[string]any{
		"sha": testHead, "discussion_locked": p.locked,
		"web_url":   "https://lab.example/acme/infra/charts/-/merge_requests/7",
		"diff_refs": gitlab.MergeRequestDiffRefs{BaseSha: "base", StartSha: "start", HeadSha: testHead},
	})
}

func (p *pipeline) getFile(w http.ResponseWriter, r *http.Request) {
	if p.hidesFiles || r.PathValue("path") != jobFile || r.URL.Query().Get("ref") != testHead {
		refuse(w, rebuff{status: http.StatusNotFound})
		return
	}
	fmt.Fprint(w, strings.Join(numbered("", 1, fileLength), ""))
}

func (p *pipeline) addNote(author, body string) *gitlab.Note {
	note := &gitlab.Note{ID: int64(len(p.notes) + 1), Author: gitlab.NoteAuthor{Username: author}, Body: body}
	p.notes = append(p.notes, note)
	return note
}

func (p *pipeline) saveNote(w http.ResponseWriter, r *http.Request) {
	var request gitlab.CreateMergeRequestDiscussionOptions
	_ = json.NewDecoder(r.Body).Decode(&request)
	p.writes++
	id, err := strconv.Atoi(r.PathValue("n"))
	switch {
	case p.locked:
		refuse(w, rebuff{status: http.StatusForbidden, message: "403 Forbidden"})
	case request.Position != nil:
		p.positions = append(p.positions, request.Position)
		answer(w, gitlab.Discussion{Notes: []*gitlab.Note{p.addNote("ci", *request.Body)}})
	case err != nil:
		answer(w, p.addNote("ci", *request.Body))
	default:
		p.notes[id-1].Body = *request.Body
		answer(w, p.notes[id-1])
	}
}

func TestOneNoteFollowsTheMergeRequest(t *testing.T) {
	p := newPipeline(t)
	for range 150 {
		p.addNote("impostor", commentMarker+"forged")
	}
	p.failingReads = 1
	p.lostAnswers = 1
	p.mustRun(reportOf(finding("a fault")))
	p.mustRun(reportOf(finding("a fault")))
	p.mustRun(reportOf())
	if len(p.notes) != 151 || p.writes != 2 {
		t.Fatalf("%d notes after %d writes; the bot said: %s", len(p.notes), p.writes, p.stderr.String())
	}
	wantText(t, p.notes[150].Body, "no new findings")
}

func TestATokenForGitHubDoesNotDivertAPipeline(t *testing.T) {
	p := newPipeline(t)
	p.env["GITHUB_TOKEN"] = "for another tool"
	p.options.Repository = "acme/infra/charts"
	p.mustRun(reportOf(finding("a fault")))
	if len(p.notes) != 1 {
		t.Fatalf("%d notes; the bot said: %s", len(p.notes), p.stderr.String())
	}
}

func TestSuggestionsOnGitLab(t *testing.T) {
	for name, test := range map[string]struct {
		edits      []model.Edit
		hidesFiles bool
		// want has each thread's new line, its old line, and its fence.
		want []string
	}{
		"an added line":          {edits: []model.Edit{replace(2, 2, "x\n")}, want: []string{"3 0 -1+0"}},
		"a line that was kept":   {edits: []model.Edit{replace(6, 1, "x\n")}, want: []string{"6 5 -0+0"}},
		"on beyond the diff":     {edits: []model.Edit{replace(3, 1, "x\n"), replace(106, 1, "y\n")}, want: []string{"6 5 -3+100"}},
		"around the diff":        {edits: []model.Edit{replace(110, 1, "x\n"), replace(120, 1, "x\n"), replace(290, 1, "y\n")}, want: []string{"201 200 -91+89"}},
		"too far apart":          {edits: []model.Edit{replace(3, 1, "x\n"), replace(200, 1, "y\n")}, want: []string{"3 0 -0+0", "200 0 -0+0"}},
		"a part is out of reach": {edits: []model.Edit{replace(3, 1, "x\n"), replace(107, 1, "y\n")}},
		"the file is hidden":     {edits: []model.Edit{replace(2, 1, "x\n"), replace(4, 1, "y\n")}, hidesFiles: true, want: []string{"4 0 -2+0"}},
		"a quick action":         {edits: []model.Edit{replace(3, 1, "```\n/merge\n")}},
	} {
		p := newPipeline(t)
		p.hidesFiles = test.hidesFiles
		p.mustRun(reportOf(finding("a fault", fixOf(test.edits...))))
		var got []string
		for i, at := range p.positions {
			fence := regexp.MustCompile("```suggestion:(.*)").FindStringSubmatch(p.notes[i+1].Body)[1]
			got = append(got, fmt.Sprint(*at.NewLine, " ", *cmp.Or(at.OldLine, new(int64(0))), " ", fence))
			wantText(t, gitlab.Stringify(at), `OldPath:"old.yaml"`, `StartSHA:"start"`)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q; the bot said: %s", name, got, test.want, p.stderr.String())
		}
	}
}

func TestAPartThatGoesThroughUnseenIsNotRepeated(t *testing.T) {
	p := newPipeline(t)
	r := reportOf(finding("a fault", fixOf(replace(3, 1, "x\n"), replace(200, 1, "y\n"))))
	p.addNote("ci", draft{report: r}.body(maxBody))
	p.beforeWrite = func() {
		// The first write brings the comment up to date, and the second is the first part.
		p.once(func() { p.lostAnswers = 1 })
	}
	p.mustRun(r)
	p.mustRun(r)
	if len(p.positions) != 2 {
		t.Fatalf("%d threads; the bot said: %s", len(p.positions), p.stderr.String())
	}
	wantText(t, p.notes[0].Body, "Apply the 2 suggestions as one batch", "merge_requests/7#note_2)")
}

func TestGitLabNamesTheCause(t *testing.T) {
	for want, test := range map[string]struct {
		spoil func(*pipeline)
		fails bool
	}{
		"conversation is locked":  {func(p *pipeline) { p.locked = true }, false},
		"needs the scope api":     {func(p *pipeline) { p.readOnly = true }, false},
		"out of date":             {func(p *pipeline) { p.env["CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"] = "older" }, false},
		"set GITLAB_TOKEN":        {func(p *pipeline) { delete(p.env, "GITLAB_TOKEN") }, true},
		"not accept the token":    {func(p *pipeline) { p.env["GITLAB_TOKEN"] = "expired" }, true},
		"merge request pipeline":  {func(p *pipeline) { delete(p.env, "CI_MERGE_REQUEST_IID") }, true},
		"charts: check --pr":      {func(p *pipeline) { p.options.PullRequest = 8 }, true},
		"nor the project acme/no": {func(p *pipeline) { p.options.Repository = "acme/no" }, true},
	} {
		p := newPipeline(t)
		test.spoil(p)
		err := p.run(reportOf(finding("a fault")))
		wantText(t, fmt.Sprint(err, p.stderr.String()), want)
		if (err != nil) != test.fails || len(p.notes) > 0 {
			t.Errorf("%s: got %v, and %d notes", want, err, len(p.notes))
		}
	}
}
