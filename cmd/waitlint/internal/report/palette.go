package report

import (
	"github.com/fatih/color"

	"github.com/waitlint/waitlint/analyzer/model"
)

// palette colours text if it is true. The caller decides, so color.NoColor plays no part.
type palette bool

func (p palette) paint(text string, attributes ...color.Attribute) string {
	if !p || text == "" {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

func (p palette) bold(text string) string  { return p.paint(text, color.Bold) }
func (p palette) faint(text string) string { return p.paint(text, color.Faint) }
func (p palette) place(text string) string { return p.paint(text, color.FgCyan) }
func (p palette) good(text string) string  { return p.paint(text, color.FgGreen) }
func (p palette) bad(text string) string   { return p.paint(text, color.FgRed) }

func (p palette) severity(severity model.Severity, text string) string {
	switch severity {
	case model.Error:
		return p.paint(text, color.FgRed, color.Bold)
	case model.Warning:
		return p.paint(text, color.FgYellow, color.Bold)
	default:
		return p.paint(text, color.FgBlue, color.Bold)
	}
}

func (p palette) ofSeverity(severity model.Severity) func(string) string {
	return func(text string) string { return p.severity(severity, text) }
}
