package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	testFiles = "https://git.example/acme/charts/blob"
	testHead  = "0123abcd"
)

func commentOn(report Report) string {
	report.Site = Site{Files: testFiles, Head: testHead}
	return Comment(report, CommentOptions{Limit: 60_000})
}

func checked(findings ...Finding) Chart {
	return Chart{Path: "charts/shop", Status: model.Checked, Findings: findings}
}

func TestComment(t *testing.T) {
	report := sample()
	report.Site = Site{Files: testFiles, Head: testHead}
	suggested := map[string]Suggested{deadlock().Fixes[0].Diff: {"https://git.example/acme/charts/pull/7#r1", 1}}
	golden(t, "comment", Comment(report, CommentOptions{Limit: 60_000, Suggested: suggested}))
}

func TestCommentIsForAReviewer(t *testing.T) {
	report := sample()
	report.Charts[1].Error = "without redis; pass --fetch, or run `helm dependency build`; values.yaml is empty"
	report.Charts[2].Error = "it is not in the cache, and only --fetch lets waitlint download it"
	excluded := model.Gaps{model.Excluded.Excuse("excluded with --exclude")}
	report.Charts = append(report.Charts, Chart{Path: "old", Status: excluded.Status(), Gaps: excluded, Error: excluded.Reason()})
	got := commentOn(report)
	for _, flag := range regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(got, -1) {
		if flag != "--wait" {
			t.Errorf("the comment names the flag %s:\n%s", flag, got)
		}
	}
	finding := deadlock()
	once := []string{"without redis", "is empty", "not in the cache", finding.Fixes[0].Title, finding.Steps[3].Message}
	for _, text := range append(once, finding.Fixes[0].Costs...) {
		if n := strings.Count(got, text); n != 1 {
			t.Errorf("%q is said %d times:\n%s", text, n, got)
		}
	}
	summary := written(t, "markdown", report, Options{})
	for _, text := range []string{"run it without", finding.Reproduce, "--fetch"} {
		if strings.Contains(got, text) || !strings.Contains(summary, text) {
			t.Errorf("%q belongs in the step summary, and only there", text)
		}
	}
}

func TestOldFindingsShowOnlyBesideANewOne(t *testing.T) {
	alone := commentOn(Report{Base: "main", Charts: []Chart{checked(existing())}})
	if alone != "## waitlint: no new findings\n" {
		t.Errorf("with only an old finding:\n%s", alone)
	}
	beside := commentOn(Report{Base: "main", Charts: []Chart{checked(existing(), deadlock())}})
	if !strings.HasPrefix(beside, "## waitlint: 1 new error\n") || !strings.Contains(beside, "waits for itself") {
		t.Errorf("with a new finding too:\n%s", beside)
	}
}

func TestVerdictNeverCallsAnUncheckedChartClean(t *testing.T) {
	failed := Chart{Path: "a", Status: model.Failed}
	partial := Chart{Path: "b", Status: model.Partial}
	mended := Chart{Path: "c", Status: model.Checked, Fixed: []Finding{deadlock()}}
	accepted := checked()
	accepted.IgnoredFindings = []Ignored{{Severity: model.Error, Ignores: []model.Ignore{{Added: true}}}}
	for want, charts := range map[string][]Chart{
		"no chart to check":            nil,
		"no findings":                  {checked()},
		"no errors or warnings":        {checked(note())},
		"no findings, 1 finding fixed": {mended},
		"1 finding accepted":           {accepted},
		"nothing was checked":          {failed},
		"no findings in what was checked; 1 chart not fully checked":  {checked(), failed},
		"no findings in what was checked; 2 charts not fully checked": {partial, partial},
		"1 error, 1 warning; 1 chart not fully checked":               {checked(explored(), deadlock()), partial},
	} {
		if got, _, _ := strings.Cut(commentOn(Report{Charts: charts}), "\n"); got != "## waitlint: "+want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLinks(t *testing.T) {
	const head = testFiles + "/" + testHead
	report := Report{
		Site:     Site{Files: testFiles, Head: testHead},
		Checkout: Checkout{Uncommitted: []string{"made.yaml"}, Merged: []string{"merged.yaml"}, MergeCommit: "beef"},
	}
	for want, location := range map[string]model.Location{
		"[`a/b/c.yaml:3`](" + head + "/a/b/c.yaml#L3)":                                        at("a/b/c.yaml", 3),
		"[`a b/(é)#?%+$].yaml:3`](" + head + "/a%20b/%28%C3%A9%29%23%3F%25%2B%24%5D.yaml#L3)": at("a b/(é)#?%+$].yaml", 3),
		"[`merged.yaml:3`](" + testFiles + "/beef/merged.yaml#L3)":                            at("merged.yaml", 3),
		"`db/job.yaml:9` in the dependency at [`Chart.yaml:3`](" + head + "/Chart.yaml#L3)":   {File: "Chart.yaml", Line: 3, Packaged: "db/job.yaml:9"},
		"`db/job.yaml:9` in the archive [`db.tgz`](" + head + "/db.tgz)":                      {File: "db.tgz", Line: 1, Packaged: "db/job.yaml:9"},
		"`made.yaml:3`":            at("made.yaml", 3),
		"`../a.yaml:3`":            at("../a.yaml", 3),
		"`/tmp/a.yaml:3`":          at("/tmp/a.yaml", 3),
		"`oci://example.com/db:3`": at("oci://example.com/db", 3),
		"`stdin:3`":                at("stdin", 3),
	} {
		if got := report.linker().place(location); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	report.Checkout.MergeCommit = "../../other"
	if got := report.linker().place(at("merged.yaml", 3)); got != "`merged.yaml:3`" {
		t.Errorf("a saved report leads a link elsewhere: %s", got)
	}
}

func TestABrokenTemplateIsLinked(t *testing.T) {
	for file, isLinked := range map[string]bool{"my shop/templates/a.yaml": true, "my shop/charts/db/templates/a.yaml": false} {
		got := commentOn(Report{Charts: []Chart{{Path: "my shop", Status: model.Failed, Error: "with ci.yaml: " + file + ":4: unexpected end"}}})
		if strings.Contains(got, testHead+"/my%20shop/") != isLinked || !strings.Contains(got, "a.yaml:4") {
			t.Errorf("%s:\n%s", file, got)
		}
	}
}

func TestAPatchIsShownOnce(t *testing.T) {
	other := deadlock()
	other.Location.Line++
	got := commentOn(Report{Charts: []Chart{checked(deadlock(), other)}})
	if strings.Count(got, "```diff") != 1 || !strings.Contains(got, "fixes this too") {
		t.Error(got)
	}
}

func TestCommentKeepsToItsLimit(t *testing.T) {
	report := sample()
	report.Site = Site{Files: testFiles, Head: testHead}
	for i := range 500 {
		report.Charts = append(report.Charts, Chart{Path: fmt.Sprint("charts/c", i), Status: model.Checked, Findings: []Finding{deadlock()}})
	}
	for _, limit := range []int{1_000, 5_000, 60_000} {
		got := Comment(report, CommentOptions{Limit: limit})
		balanced := strings.Count(got, "```")%2 == 0 && strings.Count(got, "<details>") == strings.Count(got, "</details>")
		if len(got) > limit || !balanced {
			t.Errorf("limit %d: %d bytes, balanced = %v", limit, len(got), balanced)
		}
		if !strings.Contains(got, "charts/broken") {
			t.Errorf("limit %d: the findings crowd out the failed chart", limit)
		}
		if limit >= 60_000 && !strings.Contains(got, "```diff") {
			t.Errorf("limit %d: the list of findings crowds out the first one's patch", limit)
		}
		shown := strings.Count(got, "`hook-after-wait`") + strings.Count(got, "`missing-target`")
		if want := fmt.Sprintf("no room for %d more items", 502-shown); limit >= 60_000 && !strings.Contains(got, want) {
			t.Errorf("limit %d: the closing line does not say %q", limit, want)
		}
	}
}
