package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/rules"
)

func TestSARIFHelpHasOnlyAbsoluteLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)]*)\)`)
	for _, rule := range rules.All() {
		for _, match := range link.FindAllStringSubmatch(sarifHelp(rule.Name), -1) {
			if !strings.HasPrefix(match[1], "https://") {
				t.Errorf("%s links to %s", rule.Name, match[1])
			}
		}
	}
	if help := sarifHelp("release-cycle"); !strings.Contains(help, "`waitlint releases` reports this") {
		t.Errorf("a link's text is lost:\n%s", help)
	}
}

func TestSARIFHasThePagesOfOnlyTheRulesWithResults(t *testing.T) {
	for _, rule := range sarifRules([]sarifResult{{RuleID: "wait-cycle"}}) {
		if hasPage := rule.Help.Markdown != ""; hasPage != (rule.ID == "wait-cycle") {
			t.Errorf("%s has a page: %t", rule.ID, hasPage)
		}
	}
}
