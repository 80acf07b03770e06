package gates

import (
	"path"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/internal/template"
)

// Maker is a template file, with values under which it should print an object that it does not print now.
type Maker struct {
	File    render.TemplateFile
	Changes Changes
}

// printing is a condition on which a file prints an object, or prints it under another name.
type printing struct {
	kind string
	when cond
	file render.TemplateFile
	// renames says that the condition only picks the object's name.
	renames bool
}

// Makers returns the ways to get further objects of a kind out of the enabled charts.
// It reads only the files that spell the kind out, and so costs far less than Read.
func Makers(outline *render.Outline, kind string) []Maker {
	r := newReader(outline)
	r.readMakers(outline.Root, "", kind)
	now := r.stateOf(nil)
	now.seeksObject = true
	var makers []Maker
	for _, p := range r.printings {
		if p.kind != kind {
			continue
		}
		for _, changes := range now.solve(aim{p.when, true}) {
			isListed := slices.ContainsFunc(makers, func(other Maker) bool {
				return other.File == p.file && slices.Equal(other.Changes, changes)
			})
			// A made-up name is never the one that is looked for.
			makesNameUp := p.renames && slices.ContainsFunc(changes, Change.IsText)
			if len(changes) > 0 && !isListed && !makesNameUp {
				makers = append(makers, Maker{File: p.file, Changes: changes})
			}
		}
	}
	return makers
}

func (r *reader) readMakers(part *render.Part, scope Path, kind string) {
	for _, file := range part.Templates {
		if !strings.HasPrefix(path.Base(file.Name), "_") && spellsKind(file.Template, kind) {
			r.readFile(file, part, scope)
		}
	}
	for _, child := range part.Parts {
		enabled := r.enabled(child, scope)
		if r.stateOf(nil).verdicts[enabled] != no {
			r.readMakers(child, scope.key(child.Name), kind)
		}
	}
}

func spellsKind(file *template.Template, kind string) bool {
	return strings.Contains(file.Text, "kind: "+kind) || strings.Contains(file.Text, `kind: "`+kind)
}

// seeKind notes that the current document is an object of a kind.
func (r *reader) seeKind(kind string) {
	r.document.unnamed = kind
	r.document.depth = len(r.calls)
	r.printings = append(r.printings, printing{kind: kind, when: r.here(), file: r.source})
}

// seeName notes the conditions that pick the name of the current document.
func (r *reader) seeName(printed term) {
	kind := r.document.unnamed
	// A helper that computes the name prints only a part of it, or one of its forms.
	if kind == "" || len(r.calls) != r.document.depth {
		return
	}
	r.document.unnamed = ""
	for _, option := range optionsOf(printed) {
		when := r.and(r.here(), option.when)
		r.printings = append(r.printings, printing{kind: kind, when: when, file: r.source, renames: true})
	}
}

// SwitchesOn reports whether the change sets a boolean to true.
func (c Change) SwitchesOn() bool { return c.Value == boolValue(true) }

// Clears reports whether the change empties a text.
func (c Change) Clears() bool { return c.Value == textValue("") }

// Over returns the values with the changes on top, as --set and --set-string would give them.
func (c Changes) Over(values render.Values) render.Values {
	values.Set = slices.Clip(values.Set)
	values.SetString = slices.Clip(values.SetString)
	for _, change := range c {
		if assignment, asString := change.Assignment(); asString {
			values.SetString = append(values.SetString, assignment)
		} else {
			values.Set = append(values.Set, assignment)
		}
	}
	return values
}
