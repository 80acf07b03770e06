package analyzer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
)

// TestCases runs the one-template charts in testdata/cases, which share the helpers there.
// A chart's "# want:" lines list all its errors and warnings,
// and its notes of any rule that they name, as severity, rule, first action and culprit; "# under:" names its deployer.
func TestCases(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/cases/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	helpers, err := os.ReadFile("testdata/cases/helpers.tpl")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			t.Run(filepath.Base(path)+"/"+file.Name, func(t *testing.T) {
				t.Parallel()
				template := string(file.Data)
				got := verdicts(t, string(helpers), template, directives(template, "under"))
				if want := directives(template, "want"); !slices.Equal(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		}
	}
}

func directives(template, name string) []string {
	var values []string
	for line := range strings.Lines(template) {
		if value, ok := strings.CutPrefix(line, "# "+name+": "); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

func verdicts(t *testing.T, helpers, template string, deployers []string) []string {
	t.Helper()
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"Chart.yaml":             {Data: []byte("{apiVersion: v2, name: shop, version: 1.0.0, appVersion: 2.0.0}")},
		"templates/_helpers.tpl": {Data: []byte(helpers)},
		"templates/case.yaml":    {Data: []byte(template)},
	})
	if err != nil {
		t.Fatal(err)
	}
	chart, err := analyzer.Load(dir, analyzer.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := analyzer.Analyze(t.Context(), chart, analyzer.Options{ReleaseName: "rel", Deployers: deployers})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range result.Findings {
		if f.Severity != model.Note || strings.Contains(template, "# want: note "+f.Rule) {
			lines = append(lines, fmt.Sprintf("%s %s %s %s", f.Severity, f.Rule, f.Scenarios[0].Action, f.Objects[0]))
		}
	}
	return lines
}
