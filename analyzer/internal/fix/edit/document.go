package edit

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// document returns the first and the last line of an object's YAML document.
func (d *Draft) document(object *model.Object) (first, last line, ok bool) {
	kind, ok := d.reserve(object.At("kind"))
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
	if spec := d.origin(object.At("spec")); kind.indent() > 0 ||
		spec.Present && spec.File.Path == kind.file.Path && spec.Line > last.index+1 {
		d.Refuse("the document of %s has no plain start and end", object)
		return first, last, false
	}
	return first, last, true
}

// RenderIf has an object rendered only if a condition holds.
func (d *Draft) RenderIf(object *model.Object, condition string) {
	d.Declare(object.At())
	first, last, ok := d.document(object)
	if !ok {
		return
	}
	condition = first.rooted(0, []string{condition})[0]
	if around := first.blocks(); len(around) > 0 {
		b := around[0]
		alone := len(b.alternatives) == 0 && first.file.holdsNoYAML(b.start(), first.index) &&
			first.file.holdsNoYAML(last.index, b.end())
		if header, ok := first.to(b.start()).withCondition(All(b.pipeline, condition)); ok && alone {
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
	d.addsObjects = true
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

// Copy puts a copy of an object's document after it, under a comment. A function edits the copy as it would
// the object. The copy is rendered where the object is, if the condition, which may be empty, holds too.
func (d *Draft) Copy(object *model.Object, comment, condition string, edits func(*Draft)) {
	d.addsObjects = true
	first, last, ok := d.document(object)
	if !ok {
		return
	}
	copied := d.NewDraft()
	edits(copied)
	copied.checkReservations()
	lines := append([]string{"---", "# " + comment}, d.take(copied, first, last)...)
	d.insertAfter(last, first.rooted(0, Under(condition, lines...))...)
}

// take returns what another draft makes of a stretch of lines, if it changes nothing else.
func (d *Draft) take(other *Draft, first, last line) []string {
	if other.err != nil {
		d.Refuse("%w", other.err)
	}
	for _, f := range other.files {
		for index := range f.changes {
			if f.layout != first.file.layout || index < first.index || index > last.index {
				d.Refuse("the edit would reach beyond the copy of %s", first)
			}
		}
	}
	return other.open(first.file.File).edited(first.index, last.index)
}

// Fork copies the named template that prints these sites, under its name with a suffix, and has their objects
// call the copy. A function edits the copy as it would the original, which stays as it is for other objects.
// A copy that only adds fields includes the original.
func (d *Draft) Fork(sites []model.Site, suffix string, edits func(*Draft)) {
	origin := d.origin(sites[0])
	at := d.lineAt(origin.Position)
	if !at.inDefine() {
		d.Refuse("%s is shared with other objects", at)
		return
	}
	define := at.blocks()[len(at.blocks())-1]
	name := strconv.Quote(origin.Define)
	forked := strconv.Quote(origin.Define + suffix)
	copied := d.NewDraft()
	edits(copied)
	d.Declare(copied.declared...)
	lines := d.take(copied, at.to(define.start()), at.to(define.end()))
	if added, ok := copied.fieldsAddedToItem(copied.lineAt(origin.Position).to(define.start()+1), define); ok {
		lines = slices.Concat(lines[:1], []string{"{{ include " + name + " . }}"}, added, lines[len(lines)-1:])
	}
	lines[0] = strings.Replace(lines[0], name, forked, 1)
	d.insertAfter(at.to(define.end()), append([]string{""}, lines...)...)
	for _, site := range sites {
		d.objects = append(d.objects, site.Object)
		var callers []line
		for caller := (line{d.open(d.origin(site).Template), 0}); caller.exists(); caller = caller.next() {
			callers = append(callers, caller)
		}
		for _, call := range d.origin(site).Chain {
			callers = append(callers, d.lineAt(call))
		}
		for _, caller := range callers {
			if strings.Contains(caller.text(), name) && caller != at.to(define.start()) {
				d.replace(caller, strings.ReplaceAll(caller.text(), name, forked))
			}
		}
	}
}

// fieldsAddedToItem returns the draft's new lines, if they are further fields of the one list item that a named
// template prints, and nothing else changes.
func (d *Draft) fieldsAddedToItem(item line, define *block) ([]string, bool) {
	if !item.isItem() {
		return nil, false
	}
	var added []string
	for at := item; at.index < define.end(); at = at.next() {
		if at != item && at.isItem() && at.indent() <= item.indent() {
			return nil, false
		}
		c := at.file.changes[at.index]
		if c == nil {
			continue
		}
		lines := slices.Concat(slices.Concat(c.before, c.after)...)
		if c.replaced || len(c.splices) > 0 || at.indent() != item.childIndent() || len(at.blocks()) > 1 {
			return nil, false
		}
		added = append(added, lines...)
	}
	return added, len(added) > 0
}

// RemoveDocument takes an object out of the chart, and its file too if that holds nothing else.
func (d *Draft) RemoveDocument(object *model.Object) {
	d.Declare(object.At())
	first, last, ok := d.document(object)
	if !ok {
		return
	}
	if above := first.previous(); above.exists() && above.isSeparator() {
		first = above
	} else if below := last.next(); below.exists() && below.isSeparator() {
		last = below
	}
	d.removeLines(first, last)
	d.tidyBlock(first)
	f := first.file
	f.deleted = true
	for at := (line{f, 0}); at.exists(); at = at.next() {
		f.deleted = f.deleted && (at.isRemoved() || at.isBlank() || at.isSeparator() || at.isComment())
	}
}

// MoveDocument moves an object that is spelt out in full into a folder of its chart, whose files are no templates.
func (d *Draft) MoveDocument(object *model.Object, folder string) {
	first, last, ok := d.document(object)
	if !ok {
		return
	}
	if len(first.blocks()) > 0 ||
		!slices.Equal(first.file.lines[first.index:last.index+1], first.file.masked[first.index:last.index+1]) {
		d.Refuse("%s depends on the values or on the release", object)
	}
	d.Create(object, path.Join(folder, object.Name+".yaml"), first.file.lines[first.index:last.index+1]...)
	d.RemoveDocument(object)
}

// Create adds a file to the chart that an object is from. Its lines end as those of the object's template do.
func (d *Draft) Create(beside *model.Object, name string, lines ...string) {
	d.addsObjects = true
	f := d.openPath(d.folder(beside) + name)
	if len(f.Data) > 0 {
		d.Refuse("%s exists already", f.Path)
	}
	if ends := d.open(d.origin(beside.At()).Template).ends; len(ends) > 0 {
		f.newEnd = ends[0]
	}
	at := line{f, 0}
	d.insertBefore(at, at.rooted(0, lines)...)
}
