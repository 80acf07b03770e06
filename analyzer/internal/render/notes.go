package render

import (
	"context"
	"regexp"
	"slices"
)

// RenderNotes fails where a NOTES.txt refuses the values.
func (r *Renderer) RenderNotes(ctx context.Context, revision Revision) error {
	revision.Notes = true
	_, err := r.print(ctx, revision)
	return err
}

// templateAt returns a template as a revision runs it. Only with Notes is a NOTES.txt more than its named templates.
func (r *Renderer) templateAt(t *Template, revision Revision) *Template {
	if !revision.Notes || !t.isNotes() {
		return t
	}
	whole := *t
	whole.scanned = r.templates.scan(r.chart, string(t.File.Text()), false)
	whole.shadowed = false
	return &whole
}

var actionAboutUpgrades = regexp.MustCompile(`\{\{[^}]*(?i:upgrade|lookup|revision|\bfail\b|\brequired\b)`)

// NotesMayRefuseUpgrade reports whether a NOTES.txt is worth the render that it takes to find that out.
func (r *Renderer) NotesMayRefuseUpgrade() bool {
	return slices.ContainsFunc(r.templates.list, func(t *Template) bool {
		return t.isNotes() && actionAboutUpgrades.Match(t.File.Data)
	})
}
