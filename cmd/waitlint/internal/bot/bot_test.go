package bot

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// job is a run of the bot in GitHub Actions, against a server of its own.
type job struct {
	*server
	t              *testing.T
	env            map[string]string
	options        Options
	stdout, stderr strings.Builder
	pauses         []time.Duration
}

func newJob(t *testing.T) *job {
	t.Helper()
	j := &job{server: newServer(t), t: t}
	j.env = map[string]string{
		"GITHUB_TOKEN": testToken, "GITHUB_API_URL": j.url, "GITHUB_REPOSITORY": "acme/charts",
		"GITHUB_EVENT_PATH":   filepath.Join(t.TempDir(), "event.json"),
		"GITHUB_STEP_SUMMARY": filepath.Join(t.TempDir(), "summary.md"),
	}
	j.event(`{"pull_request": {"number": 7, "head": {"sha": "` + testHead + `"}}}`)
	j.options = Options{
		Getenv: func(name string) string { return j.env[name] },
		Stdout: &j.stdout, Stderr: &j.stderr,
		shorten: func(d time.Duration) time.Duration { j.pauses = append(j.pauses, d); return 0 },
	}
	return j
}

func (j *job) event(payload string) {
	if err := os.WriteFile(j.env["GITHUB_EVENT_PATH"], []byte(payload), 0o600); err != nil {
		j.t.Fatal(err)
	}
}

func (j *job) run(r report.Report) error {
	err := Run(j.t.Context(), r, j.options)
	if printed := fmt.Sprint(err, j.stdout.String(), j.stderr.String(), j.summary()); strings.Contains(printed, testToken) {
		j.t.Errorf("the token is printed: %s", printed)
	}
	return err
}

func (j *job) mustRun(r report.Report) {
	j.t.Helper()
	if err := j.run(r); err != nil {
		j.t.Fatal(err)
	}
}

func (j *job) summary() string {
	data, _ := os.ReadFile(j.env["GITHUB_STEP_SUMMARY"])
	return string(data)
}

func (j *job) wantComments(want int) {
	j.t.Helper()
	if len(j.comments) != want {
		j.t.Fatalf("%d comments, want %d; the bot said: %s", len(j.comments), want, j.stderr.String())
	}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

func finding(message string, fixes ...model.Fix) report.Finding {
	return report.Finding{Finding: model.Finding{
		Rule: "hook-after-wait", Severity: model.Error, Message: message, Location: model.Location{File: jobFile, Line: 3},
		Cycle: true, Steps: []model.Step{{Message: "a waits for b"}, {Message: "b waits for a"}}, Fixes: fixes,
	}}
}

func reportOf(findings ...report.Finding) report.Report {
	return report.Report{Base: "main", Charts: []report.Chart{{Path: "shop", Status: model.Checked, Findings: findings}}}
}

func TestOneCommentFollowsThePullRequest(t *testing.T) {
	j := newJob(t)
	old := finding("an old fault")
	old.Existing = true
	j.mustRun(reportOf())
	j.mustRun(reportOf(old))
	j.wantComments(0)

	r := reportOf(finding("a new fault", fixOf(replace(3, 1, "new\n"))), old)
	r.Charts[0].Fixed = []report.Finding{finding("a mended fault")}
	j.mustRun(r)
	j.mustRun(r)
	j.wantComments(1)
	wantText(t, j.comments[0].GetBody(), "1 new error", "a new fault", "```diff")
	wantText(t, j.comments[0].GetBody(), "Fixed", "a mended fault", "Already in the base", "an old fault")
	if j.writes != 1 {
		t.Errorf("%d writes for the same report twice", j.writes)
	}

	j.mustRun(reportOf())
	j.wantComments(1)
	wantText(t, j.comments[0].GetBody(), "no new findings")
}

func TestAFailedChartGetsAComment(t *testing.T) {
	j := newJob(t)
	j.mustRun(report.Report{Charts: []report.Chart{{Path: "shop", Status: model.Failed, Error: "no such function"}}})
	j.wantComments(1)
	wantText(t, j.comments[0].GetBody(), "could not be checked")
}

func TestFindsItsOwnCommentAmongMany(t *testing.T) {
	for _, test := range []struct{ login, kind, author, impostorKind string }{
		{"github-actions[bot]", "Bot", "", "User"},
		{"ci-user", "User", "", "Bot"},
		{"app[bot]", "Bot", "App[bot]", "Bot"},
	} {
		j := newJob(t)
		j.user = account(test.login, test.kind)
		j.options.Author = test.author
		for range 250 {
			j.addComment(account("impostor", test.impostorKind), commentMarker+"forged")
		}
		j.addComment(j.user, "another tool quotes "+commentMarker)
		own := j.addComment(j.user, commentMarker+"outdated")
		j.mustRun(reportOf(finding("a fault")))
		j.wantComments(252)
		wantText(t, own.GetBody(), "a fault")
	}
}

func TestALongReportIsShortened(t *testing.T) {
	for _, limit := range []int{65_536, 10_000} {
		j := newJob(t)
		j.maxBody = limit
		j.mustRun(reportOf(slices.Repeat([]report.Finding{finding("a fault")}, 300)...))
		j.wantComments(1)
		wantText(t, j.comments[0].GetBody(), "300 new errors", "no room for")
	}
}

func TestRateLimits(t *testing.T) {
	resetIn := func(d time.Duration) map[string]string {
		reset := strconv.FormatInt(time.Now().Add(d).Unix(), 10)
		return map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}
	}
	retryAfter := func(status int, seconds string) []rebuff {
		return []rebuff{{status, "", map[string]string{"Retry-After": seconds}}}
	}
	doubling := []time.Duration{time.Minute, 2 * time.Minute, 4 * time.Minute}
	pastReset := rebuff{http.StatusForbidden, "", resetIn(-time.Minute)}
	secondary := rebuff{status: http.StatusForbidden, message: "You have exceeded a secondary rate limit"}
	for name, test := range map[string]struct {
		refusals []rebuff
		pauses   []time.Duration
		givesUp  bool
	}{
		"403 with Retry-After": {retryAfter(http.StatusForbidden, "7"), []time.Duration{7 * time.Second}, false},
		"429 with Retry-After": {retryAfter(http.StatusTooManyRequests, "9"), []time.Duration{9 * time.Second}, false},
		"403 with a reset":     {[]rebuff{pastReset}, []time.Duration{time.Second}, false},
		"no headers":           {[]rebuff{secondary, {status: http.StatusTooManyRequests}}, doubling[:2], false},
		"a distant reset":      {[]rebuff{{http.StatusTooManyRequests, "", resetIn(time.Hour)}}, nil, true},
		"without end":          {slices.Repeat([]rebuff{secondary}, 9), doubling, true},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t)
			j.refusals = test.refusals
			err := j.run(reportOf(finding("a fault")))
			if !slices.Equal(j.pauses, test.pauses) {
				t.Errorf("pauses = %v, want %v", j.pauses, test.pauses)
			}
			if test.givesUp {
				wantText(t, fmt.Sprint(err, j.summary()), "rate limit is used up", "a fault")
			} else {
				j.wantComments(1)
			}
		})
	}
}

func TestPassingFaults(t *testing.T) {
	for name, spoil := range map[string]func(*job){
		"a read fails":                    func(j *job) { j.failingReads = 2 },
		"a write fails":                   func(j *job) { j.refusals = []rebuff{{status: http.StatusBadGateway}} },
		"a write fails after it was made": func(j *job) { j.lostAnswers = 1 },
		"the comment is deleted": func(j *job) {
			j.addComment(j.user, commentMarker+"outdated")
			j.beforeWrite = func() {
				j.comments = nil
				j.beforeWrite = nil
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t)
			spoil(j)
			j.mustRun(reportOf(finding("a fault")))
			j.wantComments(1)
			wantText(t, j.comments[0].GetBody(), "a fault")
		})
	}
	j := newJob(t)
	j.failingReads = 99
	wantText(t, fmt.Sprint(j.run(reportOf(finding("a fault"))), j.summary()), "503", "a fault")
}

func TestARefusalNamesItsCause(t *testing.T) {
	for want, answer := range map[string]rebuff{
		"conversation is locked": {status: http.StatusForbidden, message: "Unable to create comment because issue is locked."},
		"token may only read":    {status: http.StatusNotFound},
	} {
		j := newJob(t)
		j.refusals = []rebuff{answer}
		j.mustRun(reportOf(finding("a fault")))
		wantText(t, j.stderr.String()+j.summary(), want, "a fault")
	}
}

func TestAReadOnlyTokenFallsBack(t *testing.T) {
	j := newJob(t)
	j.readOnly = true
	j.mustRun(reportOf(finding("a fault")))
	wantText(t, j.summary(), "a fault", "a waits for b")
	wantText(t, j.stdout.String(), "::error file="+jobFile+",line=3")
	wantText(t, j.stderr.String(), "pull-requests: write")
	if len(j.pauses) > 0 {
		t.Errorf("a refusal was taken for a rate limit: %v", j.pauses)
	}

	delete(j.env, "GITHUB_STEP_SUMMARY")
	j.mustRun(reportOf(finding("a fault")))
	wantText(t, j.stdout.String(), "## waitlint")
}

// forkRun is the workflow_run event of a fork's pull request, which lists no pull request.
func forkRun(commit string) string {
	return `{"workflow_run": {"head_sha": "` + commit + `", "head_branch": "topic",
		"head_repository": {"owner": {"login": "guest"}}, "pull_requests": []}}`
}

func TestWhichPullRequest(t *testing.T) {
	for name, test := range map[string]struct {
		event, commit    string
		number, comments int
	}{
		"a fork's run":         {event: forkRun(testHead), comments: 1},
		"a fork's older run":   {event: forkRun("older")},
		"an older push":        {event: `{"pull_request": {"number": 7, "head": {"sha": "older"}}}`},
		"a number":             {event: `{}`, number: 7, comments: 1},
		"the event's number":   {event: `{"pull_request": {"number": 7, "head": {"sha": "older"}}}`, number: 7},
		"another number":       {event: `{"pull_request": {"number": 8, "head": {"sha": "older"}}}`, number: 7, comments: 1},
		"a short commit":       {event: `{}`, number: 7, commit: testHead[:7], comments: 1},
		"an older commit flag": {event: `{}`, number: 7, commit: "older"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t)
			j.event(test.event)
			j.options.PullRequest = test.number
			j.options.Commit = test.commit
			j.mustRun(reportOf(finding("a fault")))
			j.wantComments(test.comments)
			if test.comments == 0 {
				wantText(t, j.stderr.String(), "out of date")
			}
		})
	}
}

func TestAMergeQueue(t *testing.T) {
	j := newJob(t)
	j.event(`{"merge_group": {"base_sha": "fedcba", "head_sha": "` + testHead + `"}}`)
	if base := Base(j.options.Getenv); base != "fedcba" {
		t.Errorf("the base is %q", base)
	}
	delete(j.env, "GITHUB_TOKEN")
	j.mustRun(reportOf(finding("a fault")))
	wantText(t, j.stderr.String()+j.summary(), "a merge queue has no pull request", "a fault")
	if j.requests > 0 {
		t.Errorf("%d requests", j.requests)
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	for want, spoil := range map[string]func(*job){
		"set GITHUB_TOKEN":     func(j *job) { delete(j.env, "GITHUB_TOKEN") },
		"not accept the token": func(j *job) { j.env["GITHUB_TOKEN"] = "expired" },
		"must be OWNER/NAME":   func(j *job) { j.options.Repository = "acme/charts/issues" },
		"use --pr":             func(j *job) { j.event(`{"ref": "refs/heads/main"}`) },
		"GITHUB_EVENT_PATH":    func(j *job) { j.event(`{`) },
		"pull request 8 in acme/charts: check --pr": func(j *job) { j.options.PullRequest = 8 },
		"nor the repository acme/other":             func(j *job) { j.options.Repository = "acme/other" },
		"Body is too long":                          func(j *job) { j.maxBody = 10 },
		`Bearer ***\x1b`: func(j *job) {
			j.refusals = []rebuff{{status: http.StatusBadRequest, message: "Bearer " + testToken + "\x1b"}}
		},
	} {
		j := newJob(t)
		spoil(j)
		wantText(t, fmt.Sprint(j.run(reportOf(finding("a fault")))), want)
	}
}

func TestTheTokenNeverTravelsInClear(t *testing.T) {
	for address, ok := range map[string]bool{
		"https://git.example/api/v3": true, "http://127.0.0.1:8080": true, "http://[::1]": true,
		"http://git.example": false, "git.example": false, "ftp://localhost": false,
	} {
		if err := checkAPI(address); (err == nil) != ok {
			t.Errorf("checkAPI(%s) = %v", address, err)
		}
	}
}

func TestDryRunOnlyPrints(t *testing.T) {
	j := newJob(t)
	j.options.DryRun = true
	delete(j.env, "GITHUB_TOKEN")
	j.mustRun(reportOf(finding("a fault", fixOf(replace(3, 1, "new\n")))))
	wantText(t, j.stdout.String(), "a fault", "```suggestion\nnew\n```")
	j.mustRun(reportOf(finding("a fault", fixOf(replace(3, 1, "new\n"), replace(50, 1, "newer\n")))))
	wantText(t, j.stdout.String(), "```suggestion\nnew\n[lines 4 to 49, as they are]\nnewer\n```")
	if j.requests > 0 {
		t.Errorf("%d requests", j.requests)
	}
}
