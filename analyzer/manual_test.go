package analyzer_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// workedExample matches a knowledge file in the manual, and the sentence after it, which links a chart and names the
// finding that the file gives it.
var workedExample = regexp.MustCompile("```yaml\n([^`]*)```\n\n" +
	"With (?:it|them), \\[a chart\\]\\(([^)]+)\\)[^.`]*`([a-z-]+)`\\s+(error|warning|note)")

func TestEachKindOfEntryHasAWorkedExample(t *testing.T) {
	t.Parallel()
	var shown []string
	kind := regexp.MustCompile(`(?m)^(\w+):$`)
	for _, page := range []string{"../docs/knowledge.md", "../docs/controllers.md"} {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range workedExample.FindAllStringSubmatch(string(text), -1) {
			entries := match[1]
			shown = append(shown, kind.FindStringSubmatch(entries)[1])
			want := model.Finding{Rule: match[3], Severity: model.Severity(match[4])}
			checkWorkedExample(t, entries, filepath.Join("../docs", match[2]), want)
		}
	}
	for _, want := range []string{"tools", "servers", "databases", "controllers", "hints"} {
		if !slices.Contains(shown, want) {
			t.Errorf("the manual has no worked example of %s", want)
		}
	}
}

// checkWorkedExample checks that the chart gets a finding of the wanted rule and severity, and only with the entries.
func checkWorkedExample(t *testing.T, entries, dir string, want model.Finding) {
	t.Helper()
	file, err := knowledge.Parse("knowledge.yaml", []byte(entries))
	if err != nil {
		t.Fatal(err)
	}
	chart, err := analyzer.Load(dir, analyzer.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	foundWith := func(files ...*knowledge.File) bool {
		result, err := analyzer.Analyze(t.Context(), chart, analyzer.Options{Knowledge: files})
		if err != nil {
			t.Fatal(err)
		}
		return slices.ContainsFunc(result.Findings, func(finding model.Finding) bool {
			return finding.Rule == want.Rule && finding.Severity == want.Severity
		})
	}
	if !foundWith(file) {
		t.Errorf("%s gets no %s of %s with:\n%s", dir, want.Severity, want.Rule, entries)
	}
	if foundWith() {
		t.Errorf("%s gets its %s of %s without any entry", dir, want.Severity, want.Rule)
	}
}
