package edit

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/model"
)

// The annotations of a Helm hook.
const (
	Hook   = deployer.HelmHook
	Weight = deployer.HelmWeight
	Policy = deployer.HelmPolicy
)

// Annotation is a key, and its value as YAML spells it.
type Annotation struct{ Key, Value string }

func (a Annotation) String() string { return a.Key + ": " + a.Value }

// Lines spells annotations as lines of YAML.
func Lines(annotations ...Annotation) []string {
	lines := make([]string, len(annotations))
	for i, a := range annotations {
		lines[i] = a.String()
	}
	return lines
}

// Annotate sets annotations. New ones go beside the hook annotation, if there is one.
func (d *Draft) Annotate(object *model.Object, annotations ...Annotation) {
	d.declareAnnotations(object, annotations)
	_, isHook := object.Annotations[Hook]
	hook := object.AtAnnotation(Hook)
	v, fromValues := d.printedFrom(hook)
	var added []Annotation
	for _, a := range annotations {
		old, has := object.Annotations[a.Key]
		_, bare := unquote(a.Value)
		switch {
		case has && old == bare && !slices.Contains(object.Untyped, a.Key):
		case has:
			d.Set(object.AtAnnotation(a.Key), old, a.Value)
		case isHook && fromValues && !d.origin(object.At("kind")).File.Editable:
			v.Path[len(v.Path)-1] = a.Key
			d.SetValue(v, a.Value)
		default:
			added = append(added, a)
		}
	}
	switch {
	case len(added) == 0 || d.annotateInFlow(object, added):
	case isHook && (d.origin(hook).Literal || fromValues && d.ownsDefault(v)):
		d.addAfter(hook, Lines(added...)...)
	default:
		d.add(object.At("metadata", "annotations"), Lines(added...)...)
	}
}

// annotateInFlow adds annotations where they, or else the metadata, are a flow map such as {a: b}. It reports
// whether that is so.
func (d *Draft) annotateInFlow(object *model.Object, added []Annotation) bool {
	var pairs []string
	for _, a := range added {
		_, bare := unquote(a.Value)
		pairs = append(pairs, a.Key+`: "`+withoutQuote(bare)+`"`)
	}
	site := object.At("metadata", "annotations")
	text := strings.Join(pairs, ", ")
	if !d.Has(site) {
		site = object.At("metadata")
		text = "annotations: {" + text + "}"
	}
	at := d.lineAt(d.origin(site).Position)
	if !at.exists() {
		return false
	}
	before, rest, isFlow := strings.Cut(at.masked(), keyOf(site)+": {")
	isFlow = isFlow && !strings.HasPrefix(rest, "}")
	if isFlow {
		d.reserve(site)
		column := len(before) + len(keyOf(site)+": {")
		d.splice(at, column, column, at.rooted(0, []string{text})[0]+", ")
	}
	return isFlow
}

// hookBlocks returns the line of an object's hook annotation, and the blocks around it that do not hold the whole
// object.
func (d *Draft) hookBlocks(object *model.Object) (line, []*block) {
	at := d.lineAt(d.origin(object.AtAnnotation(Hook)).Position)
	if metadata := d.lineAt(d.origin(object.At("metadata")).Position); at.file == metadata.file {
		return at, at.blocksWithin(metadata)
	}
	return at, at.blocks()
}

// otherHooks returns the hook annotations that the template's other branches have for the object.
func (d *Draft) otherHooks(object *model.Object) []line {
	at, blocks := d.hookBlocks(object)
	if len(blocks) == 0 {
		return nil
	}
	var others []line
	outermost := blocks[len(blocks)-1]
	for other := at.to(outermost.start()); other.index < outermost.end(); other = other.next() {
		if e, ok := other.entry(); ok && e.key == Hook && other != at {
			others = append(others, other)
		}
	}
	return others
}

// TakesEventsFromValues reports whether an action prints the events of a Helm hook, so that users may choose others.
func (d *Draft) TakesEventsFromValues(object *model.Object) bool {
	origin := d.origin(object.AtAnnotation(Hook))
	if !origin.Present {
		return false
	}
	e, ok := d.lineAt(origin.Position).entry()
	return !origin.Literal || ok && strings.Contains(e.value, ".Values.")
}

// OtherHooks returns what the template's other branches give as the object's hook annotation.
func (d *Draft) OtherHooks(object *model.Object) []string {
	var values []string
	for _, other := range d.otherHooks(object) {
		e, _ := other.entry()
		_, bare := unquote(e.value)
		values = append(values, bare)
	}
	return values
}

// Unhook makes an object a regular one, with other annotations in the hook's place where that can be done.
// Its weight and policy stay only in the branches that still make it a hook.
func (d *Draft) Unhook(object *model.Object, instead ...Annotation) {
	d.declareAnnotations(object, instead, Hook, Weight, Policy)
	others := d.otherHooks(object)
	at, blocks := d.hookBlocks(object)
	if len(others) > 0 && d.removeAlike(at, blocks[len(blocks)-1], instead) {
		d.reserve(object.AtAnnotation(Hook))
		d.Remove(object.At("metadata", "annotations"), Weight, Policy)
		return
	}
	if len(others) == 0 && d.origin(object.AtAnnotation(Hook)).Literal {
		d.keepSwitches(object, at, blocks)
	}
	if len(instead) > 0 {
		d.Try(func(d *Draft) { d.Annotate(object, instead...) })
	}
	if at.exists() && !at.isActionOnly() {
		d.removeLines(at.hookComment(), at.previous())
	}
	if len(others) > 0 {
		d.handOver(others, d.takeCompanions(object, func(l line) bool { return !l.sharesBranch(at) }))
	}
	d.Remove(object.At("metadata", "annotations"), Hook, Weight, Policy)
}

// removeAlike replaces a block whose branches all have the same events, and nothing else. It reports whether the
// block is one.
func (d *Draft) removeAlike(at line, b *block, instead []Annotation) bool {
	events := func(l line) []string {
		e, _ := l.entry()
		return slices.Sorted(strings.FieldsFuncSeq(e.key+" "+e.value, func(r rune) bool {
			return strings.ContainsRune(`, "'`, r)
		}))
	}
	for other := at.to(b.start()); other.index <= b.end(); other = other.next() {
		if !slices.Contains(b.bounds, other.index) && !slices.Equal(events(other), events(at)) {
			return false
		}
	}
	d.removeLines(at.to(b.start()), at.to(b.end()))
	if len(instead) > 0 {
		d.insertAfter(at, d.siblings(at, Lines(instead...))...)
	}
	return true
}

// keepSwitches refuses to take the hook annotation out of a condition that is there to switch it on.
func (d *Draft) keepSwitches(object *model.Object, at line, blocks []*block) {
	for _, b := range blocks {
		for _, keys := range at.file.tested(b) {
			v := d.value(object, keys)
			uses := 0
			d.eachUse(v, func(*layout, valueUse) { uses++ })
			if uses == 1 || strings.Contains(strings.ToLower(v.String()), "hook") {
				d.Refuse("the chart's own switch %s would no longer make %s a hook", v, object)
			}
		}
	}
}

// sharesBranch reports whether this line runs only if the other does.
func (l line) sharesBranch(other line) bool {
	around := other.blocks()
	if len(around) == 0 || l.file != other.file {
		return l.file == other.file
	}
	from, to := around[0].branch(other.index)
	return from < l.index && l.index < to
}

// takeCompanions removes those lines of a hook's weight and policy that fit, each with its comment and its own
// conditions, and returns their text.
func (d *Draft) takeCompanions(object *model.Object, fits func(line) bool) []string {
	annotations := d.lineAt(d.origin(object.At("metadata", "annotations")).Position)
	hook := d.lineAt(d.origin(object.AtAnnotation(Hook)).Position)
	var lines []string
	for at := annotations.next(); annotations.file == hook.file && at.exists() &&
		at.index <= annotations.last().index; at = at.next() {
		if e, _ := at.entry(); e.key != Weight && e.key != Policy || !fits(at) || d.inOtherBranch(object, at) {
			continue
		}
		outer := annotations
		if at.sharesBranch(hook) && len(hook.blocks()) > 0 {
			outer = at.to(max(annotations.index, hook.blocks()[0].start()))
		}
		from, to, ok := at.stretch(outer)
		if !ok {
			d.Refuse("%s shares its condition with other lines", at)
		}
		from = from.commentAbove()
		lines = append(lines, at.file.lines[from.index:to.index+1]...)
		d.removeLines(from, to)
	}
	return lines
}

func (d *Draft) inOtherBranch(object *model.Object, at line) bool {
	return slices.ContainsFunc(d.otherHooks(object), at.sharesBranch)
}

func (d *Draft) handOver(hooks []line, companions []string) {
	for _, hook := range hooks {
		if len(companions) > 0 {
			d.insertAfter(hook, companions...)
		}
	}
}

// hookComment returns the first line of the comment that explains the hook annotation on this line, or else the line.
func (l line) hookComment() line {
	first := l.commentAbove()
	if text := strings.ToLower(strings.Join(l.file.lines[first.index:l.index], " ")); strings.Contains(text, "hook") ||
		strings.Contains(text, "install") {
		return first
	}
	return l
}

// HookOnUpgrade makes an object a hook only in an upgrade, for these events. An install gets other annotations in
// the hook's place.
func (d *Draft) HookOnUpgrade(object *model.Object, events string, instead ...Annotation) {
	d.declareAnnotations(object, instead, Hook, Weight, Policy)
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
	// The weight and the policy that follow at once stay where they are, and others move up.
	first := at.hookComment()
	last := at
	for next := at.next(); next.exists(); next = next.next() {
		if e, _ := next.entry(); e.key == Weight || e.key == Policy {
			last = next
		} else if !next.isComment() {
			break
		}
	}
	d.handOver(d.otherHooks(object), d.takeCompanions(object, func(l line) bool { return !l.sharesBranch(at) }))
	moved := d.takeCompanions(object, func(l line) bool { return l.index < first.index || l.index > last.index })
	bounds := at.rooted(at.indent(), Under(Root+".Release.IsUpgrade"))
	if len(instead) > 0 {
		moved = slices.Concat(moved, Indented(at.indent(), "{{- else }}"), d.siblings(at, Lines(instead...)))
	}
	d.insertBefore(first, bounds[0])
	d.insertAfter(last, append(moved, bounds[1])...)
}
