package edit

import (
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// document returns the first and the last line of an object's YAML document.
func (d *Draft) document(object *model.Object) (first, last line, ok bool) {
	kind, ok := d.claim(object.At("kind"))
	if !ok {
		return line{}, line{}, false
	}
	first = kind
	for _, key := range []string{"apiVersion", "metadata"} {
		if at := d.lineAt(d.origin(object.At(key)).Position); at.file == kind.file && at.index < first.index {
			first = at
		}
	}
	// The apiVersion may be chosen by a condition of its own.
	for _, b := range first.blocks() {
		if b.end() < kind.index {
			first = first.to(b.start())
		}
	}
	last = kind
	for at := kind.next(); at.exists() && kind.reaches(at) && !at.isSeparator(); at = at.next() {
		if !at.isBlank() && kind.sameBranchAfter(at) {
			last = at
		}
	}
	if spec := d.origin(object.At("spec")); kind.indent() > 0 || spec.Present && spec.File.Path == kind.file.Path && spec.Line > last.index+1 {
		d.Refuse("the document of %s has no plain start and end", object)
		return first, last, false
	}
	return first, last, true
}

// RenderIf has an object rendered only if a field of .Release, such as IsInstall, is true.
func (d *Draft) RenderIf(object *model.Object, field string) {
	first, last, ok := d.document(object)
	if !ok {
		return
	}
	condition := first.root() + ".Release." + field
	if around := first.blocks(); len(around) > 0 {
		b := around[0]
		alone := len(b.alternatives) == 0 && first.file.holdsNoYAML(b.start(), first.index) && first.file.holdsNoYAML(last.index, b.end())
		if header, ok := first.to(b.start()).withCondition(both(b.pipeline, condition)); ok && alone {
			d.replace(first.to(b.start()), header)
			return
		}
	}
	d.insertBefore(first, "{{- if "+condition+" }}")
	d.insertAfter(last, "{{- end }}")
}

// holdsNoYAML reports whether there are only comments, separators and assignments between two lines.
func (f *file) holdsNoYAML(from, to int) bool {
	for at := (line{f, from + 1}); at.index < to; at = at.next() {
		assigns := at.isActionOnly() && (strings.Contains(at.text(), ":=") || strings.Contains(at.text(), "/*"))
		if !at.isBlank() && !at.isComment() && !at.isSeparator() && !assigns {
			return false
		}
	}
	return true
}

// Prepend puts further documents before an object's, so that they are rendered whenever it is.
func (d *Draft) Prepend(object *model.Object, documents ...[]string) {
	first, _, ok := d.document(object)
	if !ok {
		return
	}
	var lines []string
	for _, document := range documents {
		lines = append(append(lines, first.rooted(0, document)...), "---")
	}
	d.insertBefore(first, lines...)
}

// Expression returns a scalar field as its template spells it, without quotation marks, if it
// would mean the same in another template of the chart. Otherwise it returns false.
func (d *Draft) Expression(site model.Site) (string, bool) {
	origin := d.origin(site)
	at := d.lineAt(origin.Position)
	e, ok := at.entry()
	if !ok || !origin.Present || !origin.Exact || e.key != keyOf(site) || e.value == "" || at.root() != "" || variableUse.MatchString(e.value) {
		return "", false
	}
	_, bare := unquote(e.value)
	return strings.ReplaceAll(bare, " | quote", ""), true
}

// Spelling is like Expression, for use in the object's own template only.
func (d *Draft) Spelling(site model.Site) string {
	at := d.lineAt(d.origin(site).Position)
	e, ok := at.entry()
	if !ok || e.key != keyOf(site) {
		d.Refuse("%s does not spell %s out", at, keyOf(site))
	}
	_, bare := unquote(e.value)
	return strings.ReplaceAll(bare, " | quote", "")
}
