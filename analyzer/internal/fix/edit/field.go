package edit

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/template"
	"github.com/waitlint/waitlint/analyzer/model"
)

func keyOf(site model.Site) string { return site.Path[len(site.Path)-1] }

func parentOf(site model.Site) model.Site {
	return model.Site{Object: site.Object, Path: site.Path[:len(site.Path)-1]}
}

// Has reports whether a field is rendered.
func (d *Draft) Has(site model.Site) bool { return d.origin(site).Present }

// field returns the line that spells a rendered field out: in a template, or in the values that it prints.
func (d *Draft) field(site model.Site) (line, entry, bool) {
	if v, ok := d.printedFrom(site); ok {
		if at, found := d.valueLine(v); found {
			d.values = append(d.values, v)
			e, _ := at.entry()
			return at, e, true
		}
	}
	at, ok := d.reserve(site)
	if !ok {
		return line{}, entry{}, false
	}
	e, ok := at.entry()
	if !ok || e.key != keyOf(site) {
		d.Refuse("%s does not spell %s out", at, keyOf(site))
	}
	return at, e, ok && e.key == keyOf(site)
}

// Set gives a scalar field a value, written as in YAML. Where the template takes the field
// from a value, the default of that value changes. The field holds old, or is absent.
func (d *Draft) Set(site model.Site, old, value string) {
	d.Declare(site)
	if !d.Has(site) {
		d.setAbsent(site, value)
		return
	}
	if pair, ok := d.inDict(site); ok {
		d.setInDict(pair, value)
		return
	}
	if v, ok := d.printedFrom(site); ok {
		d.SetValue(v, value)
		return
	}
	at := d.lineAt(d.origin(site).Position)
	e, _ := at.entry()
	if v, ok := d.valueIn(site.Object, at, e.value); ok {
		d.SetValue(v, value)
	} else if chosenByConditions(e.value) {
		if at, e, ok := d.field(site); ok {
			d.replace(at, e.with(quotedLike(e.value, value)))
		}
	} else if strings.Contains(e.value, "{{") {
		d.setComputed(site, at, old, value)
	} else if at, e, ok := d.field(site); ok && at.last() == at {
		d.replace(at, e.with(quotedLike(e.value, value)))
	} else {
		d.Refuse("the value at %s spans several lines", at)
	}
}

// chosenByConditions reports whether a scalar is made of literal text that conditions pick from.
func chosenByConditions(text string) bool {
	actions := template.Parse(text).Actions
	return len(actions) > 0 && !slices.ContainsFunc(actions, template.Action.Prints)
}

// SetOnCreation gives an immutable field a value, in such a way that an object which exists keeps the one that it has.
func (d *Draft) SetOnCreation(site model.Site, value string) {
	d.Declare(site)
	object := site.Object
	name, spelt := d.Expression(object.At("metadata", "name"))
	parsed, ok := parseName(name)
	if !spelt || !ok {
		d.Refuse("the name of %s cannot be looked up", object)
		return
	}
	namespace := Root + ".Release.Namespace"
	if own, ok := d.Expression(object.At("metadata", "namespace")); ok {
		if parsed, ok := parseName(own); ok {
			namespace = parsed.pipeline()
		}
	}
	fallback := strconv.Quote(value)
	at := d.lineAt(d.origin(site).Position)
	e, _ := at.entry()
	if v, ok := d.valueIn(object, at, e.value); ok && d.Has(site) {
		d.SetValue(v, value)
		fallback = Root + ".Values." + strings.Join(v.Path, ".")
	}
	lookup := fmt.Sprintf("lookup %q %q %s %s",
		path.Join(object.Group, object.Version), object.Kind, operand(namespace), operand(parsed.pipeline()))
	text := fmt.Sprintf(`{{ %s | dig "%s" %s }}`, lookup, strings.Join(site.Path, `" "`), fallback)
	if !d.Has(site) {
		d.add(parentOf(site), keyOf(site)+": "+text)
	} else if at, e, ok := d.field(site); ok {
		d.replace(at, e.with(at.rooted(0, []string{text})[0]))
	}
}

// SetWhile gives a scalar field another text while a condition holds. It keeps its own otherwise.
func (d *Draft) SetWhile(site model.Site, condition, text string) {
	d.Declare(site)
	if at, e, ok := d.field(site); ok {
		if isValuesFile(at.file) {
			d.Refuse("%s is no template", at.file.Path)
		}
		chosen := "{{ if " + condition + " }}" + text + "{{ else }}" + e.value + "{{ end }}"
		d.replace(at, e.with(at.rooted(0, []string{chosen})[0]))
	}
}

// Quote puts a field's value in quotation marks.
func (d *Draft) Quote(site model.Site) {
	d.Declare(site)
	if at, e, ok := d.field(site); ok {
		d.replace(at, e.with(`"`+e.value+`"`))
	}
}

var variableUse = regexp.MustCompile(`\$\w+`)

// setComputed changes the literal from which an action gets its value: on the line, in the
// call of the named template that has the line, or else in a variable.
func (d *Draft) setComputed(site model.Site, at line, old, value string) {
	_, bare := unquote(value)
	literal := regexp.MustCompile(`(["\s}])` + regexp.QuoteMeta(old) + `(["\s{])`)
	var calls, assignments []line
	for _, call := range d.origin(site).Chain {
		first := d.lineAt(call)
		for l := first; l.exists() && (l == first || !strings.Contains(l.previous().text(), "}}")); l = l.next() {
			calls = append(calls, l)
		}
	}
	variable := variableUse.FindString(at.text())
	for above := at.previous(); above.exists() && variable != ""; above = above.previous() {
		if strings.Contains(above.text(), variable+" :=") || strings.Contains(above.text(), variable+" =") {
			assignments = append(assignments, above)
		}
	}
	for _, candidates := range [][]line{{at}, calls, assignments} {
		candidates = slices.DeleteFunc(candidates, func(l line) bool {
			return len(literal.FindAllString(l.text(), -1)) != 1
		})
		if len(candidates) == 1 && old != "" {
			if !slices.Contains(calls, candidates[0]) {
				d.reserve(site)
			}
			d.replace(candidates[0], literal.ReplaceAllString(candidates[0].text(), "${1}"+bare+"${2}"))
			return
		}
	}
	d.Refuse("the value at %s is computed", at)
}

func (d *Draft) setAbsent(site model.Site, value string) {
	parent := parentOf(site)
	if v, ok := d.printedFrom(site); ok {
		d.SetValue(v, value)
	} else if v, ok := d.dormantValue(site); ok {
		d.SetValue(v, value)
	} else {
		d.add(parent, keyOf(site)+": "+value)
	}
}

// dormantValue returns the value that would make the template print an absent field, or the map that holds it.
func (d *Draft) dormantValue(site model.Site) (Value, bool) {
	origin := d.origin(site)
	rest := site.Path[len(origin.Path):]
	parent := d.lineAt(origin.Position)
	for at := parent; len(origin.Path) > 1 && at.exists() && at.index <= parent.last().index; at = at.next() {
		column, _ := indentedBy(at.text())
		if v, ok := d.mapIn(site.Object, at); ok && column == parent.childIndent() {
			return v.Key(rest...), true
		}
	}
	for _, at := range parent.children(rest[0]) {
		e, _ := at.entry()
		if v, ok := d.valueIn(site.Object, at, e.value); ok && len(rest) == 1 {
			return v, true
		}
		for below, last := at, at.last(); below.index <= last.index && len(rest) > 1; below = below.next() {
			if v, ok := d.mapIn(site.Object, below); ok {
				return v.Key(rest[1:]...), true
			}
		}
	}
	return Value{}, false
}

// children returns the lines that spell a key directly below this one, in whichever branch.
func (l line) children(key string) []line {
	if !l.exists() {
		return nil
	}
	var found []line
	for at, last, column := l.next(), l.last(), l.childIndent(); at.index <= last.index; at = at.next() {
		if e, ok := at.entry(); ok && e.key == key && at.indent() == column && !at.isItem() {
			found = append(found, at)
		}
	}
	return found
}

// Unset makes null the default of the value that a field prints. It reports false if the field prints none.
func (d *Draft) Unset(site model.Site) bool {
	d.Declare(site)
	at := d.lineAt(d.origin(site).Position)
	e, _ := at.entry()
	v, ok := d.valueIn(site.Object, at, e.value)
	if ok {
		d.SetValue(v, "null")
	}
	return ok
}

// Remove takes fields of one map out, and with them whatever held nothing else.
func (d *Draft) Remove(parent model.Site, keys ...string) {
	var dicts []line
	for _, key := range keys {
		site := parent.Key(key)
		if !d.Has(site) {
			continue
		}
		d.Declare(site)
		if pair, ok := d.inDict(site); ok {
			d.removeFromDict(pair)
			dicts = append(dicts, pair.at)
		} else if v, ok := d.printedFrom(site); ok && !d.ownsDefault(v) {
			d.SetValue(v, "null")
		} else if at, _, ok := d.field(site); ok {
			d.removeField(at)
		}
	}
	for _, at := range dicts {
		d.tidyDict(at)
	}
}

// RemoveComment takes out the comment above a field or a list item.
func (d *Draft) RemoveComment(site model.Site) {
	if at, ok := d.reserve(site); ok {
		d.removeLines(at.commentAbove(), at.previous())
	}
}

func (d *Draft) removeField(at line) {
	if at.isItem() {
		d.Refuse("%s also starts a list item", at)
	}
	d.removeLines(at, at.last())
	d.tidyBlock(at)
	d.tidyParent(at)
}

func (d *Draft) removeLines(from, to line) {
	for at := from; at.index <= to.index; at = at.next() {
		d.replace(at)
	}
}

// emptied reports whether nothing is left between two lines.
func (f *file) emptied(from, to int) bool {
	for at := (line{f, from + 1}); at.index < to; at = at.next() {
		if !at.isRemoved() && !at.isBlank() {
			return false
		}
	}
	return true
}

// tidyBlock removes the branches around a removed line that are left empty.
func (d *Draft) tidyBlock(at line) {
	for _, b := range at.blocks() {
		from, to := b.branch(at.index)
		plain := b.keyword == "if" || b.keyword == "with"
		if !plain || !at.file.emptied(from, to) || !at.to(from).isActionOnly() || !at.to(to).isActionOnly() {
			return
		}
		header, ok := at.to(from).withCondition(negated(b.pipeline))
		switch {
		case len(b.alternatives) == 0:
			d.replace(at.to(from))
			d.replace(at.to(to))
			continue
		case to == b.end():
			d.replace(at.to(from))
		case from == b.start() && b.alternatives[0] == "" && ok:
			d.replace(at.to(from), header)
			d.replace(at.to(to))
		}
		return
	}
}

func (f *file) gainsLinesAfter(at line) bool {
	return f.changes[at.index] != nil && len(f.changes[at.index].after) > 0
}

// tidyParent removes the key above a removed line, if that has no other child.
func (d *Draft) tidyParent(at line) {
	parent := at.previous()
	for ; parent.exists(); parent = parent.previous() {
		if column, ok := parent.column(); ok && column < at.indent() {
			break
		}
	}
	if !parent.exists() || at.file.gainsLinesAfter(parent) || parent.last().index < at.index ||
		!at.file.emptied(parent.index, parent.last().index+1) {
		return
	}
	if e, ok := parent.entry(); ok && isValuesFile(at.file) {
		d.replace(parent, e.with("{}"))
	} else if ok && !parent.isItem() {
		d.replace(parent)
		d.tidyBlock(parent)
	}
}
