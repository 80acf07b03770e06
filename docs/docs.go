// Package docs gives the command the manual's rule pages and the configuration's schema, so that both show one text.
package docs

import "embed"

//go:embed rules
var pages embed.FS

//go:embed waitlint.schema.json
var configSchema string

// ConfigSchema returns the JSON Schema of .waitlint.yaml.
func ConfigSchema() []byte { return []byte(configSchema) }

// RulePage returns a rule's page as Markdown, and whether there is one.
func RulePage(rule string) (string, bool) {
	page, err := pages.ReadFile("rules/" + rule + ".md")
	return string(page), err == nil
}
