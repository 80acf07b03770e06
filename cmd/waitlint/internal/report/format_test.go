package report

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/waitlint/waitlint/analyzer/model"
)

// golden compares with a file in testdata. UPDATE_GOLDEN=1 rewrites the file.
func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := udiff.Unified(path, "got", string(want), got); diff != "" {
		t.Error(diff)
	}
}

func TestFormats(t *testing.T) {
	// SARIF embeds the manual, which has tests of its own.
	manual := regexp.MustCompile(`(?s)"rules": \[\n.*?\n {10}\]`)
	for _, format := range Formats() {
		golden(t, format, manual.ReplaceAllString(written(t, format, sample(), Options{ToolVersion: "1.2.3"}), `"rules": []`))
	}
}

func TestVerboseFormats(t *testing.T) {
	for _, format := range []string{"text", "markdown"} {
		golden(t, format+"-verbose", written(t, format, sample(), Options{Verbose: true}))
	}
}

func TestARuleIsExplainedTwiceAtMost(t *testing.T) {
	chain := deadlock()
	chain.Cycle = false
	report := Report{Charts: []Chart{{Path: "a", Status: model.Checked, Findings: []Finding{chain, chain, chain, deadlock()}}}}
	for verbose, want := range map[bool]int{false: 3, true: 4} {
		got := written(t, "text", report, Options{Verbose: verbose})
		if strings.Count(got, "symptom:") != want || strings.Count(got, "fix (verified)") != 4 {
			t.Errorf("want %d symptoms and every fix:\n%s", want, got)
		}
	}
}

func TestTextKeepsToTheWidthAndLosesNoWord(t *testing.T) {
	words := func(text string) []string {
		return slices.Sorted(slices.Values(strings.Fields(strings.ReplaceAll(text, "│", ""))))
	}
	report := sample()
	report.Charts[0].Findings[0].Location.Excerpt = ""
	whole := words(written(t, "text", report, Options{Width: 1000}))
	for width := 48; width <= 130; width++ {
		got := written(t, "text", report, Options{Width: width})
		for line := range strings.SplitSeq(got, "\n") {
			if columns(line) > width {
				t.Fatalf("width %d: %q", width, line)
			}
		}
		if !slices.Equal(words(got), whole) {
			t.Fatalf("width %d changes the words:\n%s", width, got)
		}
	}
}

func TestEveryFormatTellsTheWholeTruth(t *testing.T) {
	for _, format := range Formats() {
		t.Run(format, func(t *testing.T) {
			only := func(chart Chart, options Options) string {
				return written(t, format, Report{Charts: []Chart{chart}}, options)
			}
			for _, status := range []model.Status{model.Partial, model.Skipped, model.Failed} {
				got := only(Chart{Path: "charts/x", Status: status, Error: "the reason"}, Options{})
				if !strings.Contains(got, "charts/x") || !strings.Contains(got, "the reason") {
					t.Errorf("a %s chart is not visible:\n%s", status, got)
				}
			}
			chart := Chart{Path: "charts/x", Status: model.Checked, Findings: []Finding{explored(), note()}}
			got := only(chart, Options{})
			if !regexp.MustCompile("explored|Only with").MatchString(got) {
				t.Errorf("the explored finding is not marked:\n%s", got)
			}
			if shown := strings.Contains(got, note().Message); shown != (format == "json") {
				t.Errorf("without Notes, note shown = %v", shown)
			}
			if got := only(chart, Options{Notes: true}); !strings.Contains(got, note().Message) {
				t.Errorf("with Notes, the note is missing:\n%s", got)
			}
		})
	}
}

func TestNoListIsNull(t *testing.T) {
	bare := Finding{Finding: model.Finding{Severity: model.Error, Explored: &model.Explored{}}}
	for _, report := range []Report{{}, {Charts: []Chart{{}, {Findings: []Finding{bare}, Fixed: []Finding{bare}, Coverage: &Coverage{Inventory: &model.Inventory{}}}}}} {
		for _, format := range []string{"json", "sarif", "gitlab", "rdjson"} {
			if got := written(t, format, report, Options{}); regexp.MustCompile(`(?m)(^|: )null,?$`).MatchString(got) {
				t.Errorf("%s has a null:\n%s", format, got)
			}
		}
	}
}

func TestWriteLeavesTheReportAlone(t *testing.T) {
	report := sample()
	for _, format := range Formats() {
		written(t, format, report, Options{})
	}
	if !reflect.DeepEqual(report, sample()) {
		t.Error("a writer changed the report")
	}
}

func TestUnknownFormatNamesTheKnownOnes(t *testing.T) {
	if err := Write(io.Discard, "yaml", Report{}, Options{}); err == nil || !strings.Contains(err.Error(), "sarif") {
		t.Errorf("Write: %v", err)
	}
	if err := WriteGraph(io.Discard, "png", sampleGraph(), GraphOptions{}); err == nil || !strings.Contains(err.Error(), "mermaid") {
		t.Errorf("WriteGraph: %v", err)
	}
}

func TestColourOnlyAddsColour(t *testing.T) {
	for _, pair := range [][2]string{
		{written(t, "text", sample(), Options{}), written(t, "text", sample(), Options{Color: true})},
		{drawn(t, "text", sampleGraph(), GraphOptions{}), drawn(t, "text", sampleGraph(), GraphOptions{Color: true})},
	} {
		plain := pair[0]
		coloured := pair[1]
		if stripped := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""); stripped != plain || coloured == plain {
			t.Errorf("coloured:\n%s\nplain:\n%s", coloured, plain)
		}
	}
}

func TestSummary(t *testing.T) {
	for want, charts := range map[string][]Chart{
		"no chart to check":                                              nil,
		"no findings; 2 charts checked":                                  {{Status: model.Checked}, {Status: model.Checked}},
		"nothing was checked; 1 chart: 1 failed":                         {{Status: model.Failed}},
		"nothing was checked; 1 chart: 1 skipped":                        {{Status: model.Skipped}},
		"no findings in what was checked; 2 charts: 1 checked, 1 failed": {{Status: model.Checked}, {Status: model.Failed}},
		"1 note (shown with --notes); 2 ignored; 1 chart checked":        {{Status: model.Checked, Ignored: 2, Findings: []Finding{note()}}},
	} {
		if got := (Report{Charts: charts}).tally().summary(false); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestScenariosFoldWithoutClaimingMore(t *testing.T) {
	for _, test := range []struct {
		// scenarios holds deployer/action/values/wait.
		scenarios string
		sets      []string
		want      string
	}{
		{"helm3/install//y helm4/install//y helm3/upgrade//y helm4/upgrade//y", nil, "helm3, helm4 (install and upgrade, with --wait)"},
		{"helm3/install//y helm4/install//y helm4/upgrade//y", nil, "helm3, helm4 (install, with --wait); helm4 (upgrade, with --wait)"},
		{"helm3/install//n helm3/install/a.yaml/n", nil, "helm3 (install, with or without --wait; values: the defaults, a.yaml)"},
		{"helm3/restart//n flux/install//y", nil, "helm3 (restart); flux (install, if it waits for readiness)"},
		{"flux/restart/a/n", []string{"a"}, "flux (restart)"},
		{"flux/restart/a/n flux/restart/b/n", []string{"a", "b"}, "flux (restart; every set of values)"},
		{"flux/restart/a/n flux/restart/b/n", []string{"", "a", "b"}, "flux (restart; every set of values but the defaults)"},
		{"flux/restart//n", []string{"", "a"}, "flux (restart; values: the defaults)"},
	} {
		var scenarios []model.Scenario
		for spelt := range strings.FieldsSeq(test.scenarios) {
			parts := strings.Split(spelt, "/")
			scenarios = append(scenarios, model.Scenario{Deployer: parts[0], Action: model.Action(parts[1]), Values: parts[2], NeedsWait: parts[3] == "y"})
		}
		if got := describeScenarios(scenarios, test.sets); got != test.want {
			t.Errorf("%s: got %q, want %q", test.scenarios, got, test.want)
		}
	}
}

func TestRDJSONSuggestsNoHalfFix(t *testing.T) {
	finding := deadlock()
	finding.Fixes[0].Edits = append(finding.Fixes[0].Edits, model.Edit{File: "charts/shop/templates/web.yaml", Line: 1, Count: 1})
	report := Report{Charts: []Chart{{Path: "charts/shop", Status: model.Checked, Findings: []Finding{finding}}}}
	if got := written(t, "rdjson", report, Options{}); strings.Contains(got, "suggestions") {
		t.Error(got)
	}
}
