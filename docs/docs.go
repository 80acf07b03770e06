// Package docs gives the command the manual's rule pages, so that both show one text.
package docs

import "embed"

//go:embed rules
var pages embed.FS

// RulePage returns a rule's page as Markdown, and whether there is one.
func RulePage(rule string) (string, bool) {
	page, err := pages.ReadFile("rules/" + rule + ".md")
	return string(page), err == nil
}
