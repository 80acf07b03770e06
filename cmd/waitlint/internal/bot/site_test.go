package bot

import (
	"strings"
	"testing"
)

func TestSiteWithoutARequest(t *testing.T) {
	for want, test := range map[string]struct {
		options Options
		env     string
	}{
		"https://github.com/a/b/blob c0 ":          {options: Options{Repository: "a/b", Commit: "c0"}},
		"https://git.example/a/b/blob c0 ":         {options: Options{Repository: "a/b", Commit: "c0", APIURL: "https://me:pw@git.example/api/v3/"}},
		"https://hub.example/a/b/blob c1 ":         {env: "GITHUB_SERVER_URL=https://hub.example GITHUB_REPOSITORY=a/b GITHUB_SHA=c1"},
		"https://github.com/a/b/blob c0 c1":        {options: Options{Commit: "c0"}, env: "GITHUB_REPOSITORY=a/b GITHUB_SHA=c1"},
		"https://api.example/lab/a/b/c/-/blob c0 ": {options: Options{Forge: GitLab, Repository: "a/b/c", Commit: "c0", APIURL: "https://api.example/lab/api/v4"}},
		"https://lab.example/a/b/-/blob c1 ":       {env: "GITLAB_CI=true CI_PROJECT_URL=https://lab.example/a/b CI_COMMIT_SHA=c1"},
		"https://lab.example/target/b/-/blob c0 c1": {env: "GITLAB_CI=true CI_PROJECT_URL=https://lab.example/fork/b CI_COMMIT_SHA=c1 " +
			"CI_MERGE_REQUEST_PROJECT_URL=https://lab.example/target/b CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=c0"},
		" c0 ": {options: Options{Forge: GitLab, Repository: "42", Commit: "c0"}},
		"  ":   {},
	} {
		env := map[string]string{}
		for assignment := range strings.FieldsSeq(test.env) {
			name, value, _ := strings.Cut(assignment, "=")
			env[name] = value
		}
		test.options.Getenv = func(name string) string { return env[name] }
		site := test.options.Site()
		if got := site.Files + " " + site.Head + " " + site.Merge; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLinksLeadToTheServerThatTheAPINames(t *testing.T) {
	j := newJob(t)
	j.mustRun(reportOf(finding("a fault")))
	wantText(t, j.comments[0].GetBody(), "(https://hub.example/acme/charts/blob/"+testHead+"/"+jobFile+"#L3)")

	p := newPipeline(t)
	p.mustRun(reportOf(finding("a fault")))
	wantText(t, p.notes[0].Body, "(https://lab.example/acme/infra/charts/-/blob/"+testHead+"/"+jobFile+"#L3)")
}
