package bot

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// once runs another job's write just before the next write of this one.
func (s *server) once(write func()) {
	s.beforeWrite = func() {
		s.beforeWrite = nil
		write()
	}
}

func TestTwoRunsAtOnceLeaveOneComment(t *testing.T) {
	r := reportOf(finding("a fault"))
	j := newJob(t)
	j.once(func() { j.addComment(j.user, commentMarker+"the other run") })
	j.mustRun(r)
	j.wantComments(1)
	wantText(t, fmt.Sprint(j.comments[0].GetHTMLURL(), j.comments[0].GetBody()), "comment-1", "a fault")

	p := newPipeline(t)
	p.once(func() { p.addNote("ci", commentMarker+"the other run") })
	p.mustRun(r)
	if len(p.notes) != 1 || p.notes[0].ID != 1 {
		t.Fatalf("%d notes; the bot said: %s", len(p.notes), p.stderr.String())
	}
	wantText(t, p.notes[0].Body, "a fault")
}

func TestALaterRunRemovesOnlyItsOwnDuplicates(t *testing.T) {
	j := newJob(t)
	j.addComment(j.user, commentMarker+"first")
	j.addComment(j.user, commentMarker+"second")
	j.addComment(j.user, "another tool's")
	j.addComment(account("another-app[bot]", "Bot"), commentMarker+"another app's")
	j.mustRun(reportOf(finding("a fault")))
	j.wantComments(3)
	for i, text := range []string{"a fault", "another tool's", "another app's"} {
		wantText(t, j.comments[i].GetBody(), text)
	}
}

func TestTwoRunsAtOnceLeaveOneSuggestion(t *testing.T) {
	j := newJob(t)
	j.changes(hunk(1, 10, 0), hunk(11, 20, 0))
	// The two parts have the same lines, and are no duplicates of each other.
	r := reportOf(finding("a fault", fixOf(replace(3, 1, "new\n"), replace(15, 1, "new\n"))))
	j.mustRun(r)
	otherRuns := j.inline
	j.inline = nil
	j.once(func() { j.inline = otherRuns })
	j.mustRun(r)
	if len(j.inline) != 2 || j.inline[0].GetID() != 1 || j.inline[1].GetID() != 2 {
		t.Errorf("got %q; the bot said: %s", j.suggested(), j.stderr.String())
	}
}

// Each request of a run in turn gets an answer that holds nothing.
func TestEmptyAnswers(t *testing.T) {
	r := reportOf(finding("a fault", fixOf(replace(3, 1, "new\n"))))
	for forge, start := range map[string]func() *job{
		GitHub: func() *job {
			j := newJob(t)
			j.changes(hunk(1, 20, 0))
			return j
		},
		GitLab: func() *job { return newPipeline(t).job },
	} {
		whole := start()
		whole.mustRun(r)
		for _, body := range []string{"null", "{}", "[null]", `[{"notes": [null]}]`} {
			for spoilt := range whole.requests {
				j := start()
				j.canned = func(*http.Request) string {
					if j.requests == spoilt+1 {
						return body
					}
					return ""
				}
				err := j.run(r)
				posted := strings.Contains(j.stderr.String(), "posted the comment")
				printed := err != nil && strings.Contains(j.stdout.String()+j.summary(), "a fault")
				if !posted && !printed {
					t.Errorf("%s, %s to request %d: the report is lost: %v %s", forge, body, spoilt, err, j.stderr.String())
				}
			}
		}
	}
}
