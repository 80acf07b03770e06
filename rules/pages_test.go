package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/docs"
	"github.com/waitlint/waitlint/rules"
)

func TestEveryRuleHasAPage(t *testing.T) {
	t.Parallel()
	want := []string{"## Fix", "## Severity"}
	headings := regexp.MustCompile(`(?m)^## .*$`)
	for _, rule := range rules.All() {
		page, _ := docs.RulePage(rule.Name)
		if !strings.HasPrefix(page, "# "+rule.Name+"\n") {
			t.Errorf("docs/rules/%s.md is missing, or its title is not the rule's name", rule.Name)
		} else if got := headings.FindAllString(page, -1); !slices.Equal(got, want) {
			t.Errorf("%s has the headings %q, want %q", rule.Name, got, want)
		}
	}
}

func TestIndexLinksEveryRule(t *testing.T) {
	t.Parallel()
	index, _ := docs.RulePage("README")
	for _, rule := range rules.All() {
		if link := fmt.Sprintf("[%s](%[1]s.md)", rule.Name); !strings.Contains(index, link) {
			t.Errorf("docs/rules/README.md lacks the link %s", link)
		}
	}
}

func TestPageExamplesGiveTheirVerdict(t *testing.T) {
	t.Parallel()
	example := regexp.MustCompile("(?s)gives\\s+an?\\s+(error|warning|note)\\b.*?```yaml\n(.*?)```")
	fromItself := regexp.MustCompile(`Upgraded\s+from\s+itself`)
	for _, rule := range rules.All() {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			page, _ := docs.RulePage(rule.Name)
			if strings.Contains(page, "```console\n") && !example.MatchString(page) {
				return // it takes several charts or revisions, so the command's test of samples runs it
			}
			match := example.FindStringSubmatch(page)
			if match == nil {
				t.Fatal(`the page has no YAML block after "gives an error", "a warning" or "a note"`)
			}
			severity := model.Severity(match[1])
			findings := analyzeExample(t, match[2], fromItself.MatchString(page))
			if !slices.ContainsFunc(findings, func(f model.Finding) bool { return f.Rule == rule.Name && f.Severity == severity }) {
				t.Errorf("the example gives no %s of this rule, but %+v", severity, findings)
			}
		})
	}
}

// analyzeExample checks a chart that has just the one template.
func analyzeExample(t *testing.T, template string, fromItself bool) []model.Finding {
	t.Helper()
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "templates"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"Chart.yaml":             "apiVersion: v2\nname: example\nversion: 1.0.0\nappVersion: 1.0.0\n",
		"templates/example.yaml": template,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	chart, err := analyzer.Load(dir, analyzer.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var options analyzer.Options
	if fromItself {
		options.From = chart
	}
	result, err := analyzer.Analyze(t.Context(), chart, options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}
