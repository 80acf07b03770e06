package edit

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// The annotations of a Helm hook.
const (
	Hook   = "helm.sh/hook"
	Weight = "helm.sh/hook-weight"
	Policy = "helm.sh/hook-delete-policy"
)

// Annotation is a key, and its value as YAML spells it.
type Annotation struct{ Key, Value string }

// Annotate sets annotations. New ones go beside the hook annotation, if there is one.
func (d *Draft) Annotate(object *model.Object, annotations ...Annotation) {
	_, isHook := object.Annotations[Hook]
	hook := object.AtAnnotation(Hook)
	v, fromValues := d.printedFrom(hook)
	var added []string
	for _, a := range annotations {
		old, has := object.Annotations[a.Key]
		switch _, bare := unquote(a.Value); {
		case has && old == bare && !slices.Contains(object.Untyped, a.Key):
		case has:
			d.Set(object.AtAnnotation(a.Key), old, a.Value)
		case isHook && fromValues && !d.origin(object.At("kind")).File.Editable:
			v.Path[len(v.Path)-1] = a.Key
			d.SetValue(v, a.Value)
		default:
			added = append(added, a.Key+": "+a.Value)
		}
	}
	switch {
	case len(added) == 0:
	case isHook && (d.origin(hook).Literal || fromValues && d.ownsDefault(v)):
		d.AddAfter(hook, added...)
	default:
		d.Add(object.At("metadata", "annotations"), added...)
	}
}

// OtherHooks returns what the template's other branches give as the object's hook annotation.
func (d *Draft) OtherHooks(object *model.Object) []string {
	at := d.lineAt(d.origin(object.AtAnnotation(Hook)).Position)
	metadata := d.lineAt(d.origin(object.At("metadata")).Position)
	var others []string
	for _, b := range at.blocks() {
		if at.file == metadata.file && b.start() < metadata.index {
			break
		}
		for other := at.to(b.start()); other.index < b.end(); other = other.next() {
			if e, ok := other.entry(); ok && e.key == Hook && other != at {
				others = append(others, e.value)
			}
		}
	}
	return others
}

// Unhook makes an object a regular one. Its weight and policy stay if another branch needs them.
func (d *Draft) Unhook(object *model.Object) {
	keys := []string{Hook, Weight, Policy}
	if len(d.OtherHooks(object)) > 0 {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key != Hook && !d.besideHook(object, key) })
	}
	if at := d.lineAt(d.origin(object.AtAnnotation(Hook)).Position); at.exists() && !at.isActionOnly() {
		d.removeLines(at.hookComment(), at.previous())
	}
	d.Remove(object.At("metadata", "annotations"), keys...)
}

// besideHook reports whether an annotation is printed only where this hook annotation is.
func (d *Draft) besideHook(object *model.Object, key string) bool {
	hook := d.lineAt(d.origin(object.AtAnnotation(Hook)).Position)
	other := d.lineAt(d.origin(object.AtAnnotation(key)).Position)
	from, to := hook.blocks()[0].branch(hook.index)
	return other.file == hook.file && from < other.index && other.index < to
}

// hookComment returns the first line of the comment that explains the hook annotation on this line, or else the line.
func (l line) hookComment() line {
	first := l
	for first.previous().exists() && first.previous().isComment() {
		first = first.previous()
	}
	if strings.Contains(strings.ToLower(strings.Join(l.file.lines[first.index:l.index], " ")), "hook") {
		return first
	}
	return l
}

// HookOnUpgrade has the hook annotations printed only in an upgrade, for these events.
func (d *Draft) HookOnUpgrade(object *model.Object, events string) {
	at, e, ok := d.field(object.AtAnnotation(Hook))
	if !ok {
		return
	}
	if isValuesFile(at.file) {
		d.Refuse("the hook annotation of %s comes from the values", object)
	}
	if !strings.Contains(e.value, "{{") {
		d.replace(at, e.with(quotedLike(e.value, events)))
	}
	first, last := at.hookComment(), at
	for next := last.next(); next.exists(); next = next.next() {
		if e, ok := next.entry(); !ok || e.key != Weight && e.key != Policy {
			break
		}
		last = next
	}
	column := at.indent()
	if above := first.previous(); above.exists() && !above.isActionOnly() && above.last() == last {
		first, column = above, above.indent()
	}
	d.insertBefore(first, Indented(column, "{{- if "+at.root()+".Release.IsUpgrade }}")...)
	d.insertAfter(last, Indented(column, "{{- end }}")...)
}
