package report

import (
	"regexp"
	"strings"
	"testing"
)

func TestSARIFHelpHasOnlyAbsoluteLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)]*)\)`)
	for _, rule := range sarifRules() {
		for _, match := range link.FindAllStringSubmatch(rule.Help.Markdown, -1) {
			if !strings.HasPrefix(match[1], "https://") {
				t.Errorf("%s links to %s", rule.ID, match[1])
			}
		}
	}
	if help := sarifHelp("release-cycle"); !strings.Contains(help, "`waitlint releases` reports this") {
		t.Errorf("a link's text is lost:\n%s", help)
	}
}
