package edit

import (
	"path"
	"slices"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/template"
	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	valuesFile = "values.yaml"
	readmeFile = "README.md"
)

// Value is one of a chart's values.
type Value struct {
	// Subchart leads from the root chart to the one that reads the value, and Path goes on from there.
	Subchart, Path []string
	// defaults is the path of that chart's values file.
	defaults string
}

// Key returns a value below this one.
func (v Value) Key(keys ...string) Value {
	v.Path = slices.Concat(v.Path, keys)
	return v
}

// FromRoot returns the keys that lead to the value from the root chart.
func (v Value) FromRoot() []string {
	if v.Path[0] == "global" {
		return v.Path
	}
	return slices.Concat(v.Subchart, v.Path)
}

// String spells the value as --set does.
func (v Value) String() string {
	keys := slices.Clone(v.FromRoot())
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(key, ".", `\.`)
	}
	return strings.Join(keys, ".")
}

func isValuesFile(f *file) bool {
	return path.Base(f.Path) == valuesFile && path.Base(path.Dir(f.Path)) != "templates"
}

// value returns what the keys after ".Values" mean in an object's template.
func (d *Draft) value(object *model.Object, keys []string) Value {
	return Value{Subchart: d.Subchart(object), Path: keys, defaults: d.folder(object) + valuesFile}
}

// resolve follows a reference to the values, also through the with that it is in.
func (d *Draft) resolve(object *model.Object, at line, reference string) (Value, bool) {
	for _, b := range at.blocks() {
		if strings.Contains(reference, ".Values.") || b.keyword == "range" {
			break
		}
		if b.keyword == "with" {
			reference = b.pipeline + strings.TrimSuffix(reference, ".")
		}
	}
	_, dotted, ok := strings.Cut(reference, ".Values.")
	if !ok || strings.ContainsAny(reference, " |()") {
		return Value{}, false
	}
	return d.value(object, strings.Split(dotted, ".")), true
}

// valueIn returns the value that a scalar's text on a line prints, if it prints nothing else.
func (d *Draft) valueIn(object *model.Object, at line, text string) (Value, bool) {
	_, bare := unquote(text)
	actions := template.Parse(bare).Actions
	if len(actions) != 1 || actions[0].Start > 0 || actions[0].End < len(bare) || !actions[0].Prints() {
		return Value{}, false
	}
	reference, ok := scalarReference(at.commands())
	if !ok {
		return Value{}, false
	}
	return d.resolve(object, at, reference)
}

// mapIn returns the value that a line prints as YAML.
func (d *Draft) mapIn(object *model.Object, at line) (Value, bool) {
	if reference, ok := mapReference(at.commands()); ok {
		return d.resolve(object, at, reference)
	}
	if around := at.blocks(); len(around) > 0 && around[0].keyword == "range" &&
		strings.HasPrefix(strings.TrimSpace(at.masked()), hole) {
		_, ranged, _ := strings.Cut(around[0].pipeline, ":=")
		return d.resolve(object, at.to(around[0].start()), strings.TrimSpace(ranged))
	}
	return Value{}, false
}

// printedFrom returns the value behind a field that lies within a map of values which a template prints whole.
func (d *Draft) printedFrom(site model.Site) (Value, bool) {
	origin := d.origin(site)
	if origin.Literal || len(origin.Path) == 0 {
		return Value{}, false
	}
	at := d.lineAt(origin.Position)
	for _, call := range slices.Backward(origin.Chain) {
		if !at.exists() ||
			!strings.Contains(at.text(), ".Values.") && len(at.blocks()) > 0 && at.blocks()[0].keyword != "with" {
			at = d.lineAt(call)
		}
	}
	depth := len(origin.Path)
	for depth > 0 && !d.origin(site.Object.At(site.Path[:depth]...)).Literal {
		depth--
	}
	inList := slices.ContainsFunc(site.Path[depth:], func(key string) bool {
		_, err := strconv.Atoi(key)
		return err == nil
	})
	if !at.exists() || inList {
		return Value{}, false
	}
	v, ok := d.mapIn(site.Object, at)
	return v.Key(site.Path[depth:]...), ok
}

// lookup returns the deepest key on a path that a values file has, its value, and how many keys lead to it.
func lookup(f *file, keys []string) (key, value *yaml.Node, depth int) {
	if f.values == nil {
		f.values = &yaml.Node{}
		_ = yaml.Unmarshal(f.Text(), f.values) // a file that is no YAML has no keys
	}
	if len(f.values.Content) == 0 {
		return nil, nil, 0
	}
	for value = f.values.Content[0]; depth < len(keys) && value.Kind == yaml.MappingNode; depth++ {
		found := -1
		for i := 0; i < len(value.Content); i += 2 {
			if value.Content[i].Value == keys[depth] {
				found = i
			}
		}
		if found < 0 {
			break
		}
		key = value.Content[found]
		value = value.Content[found+1]
	}
	return key, value, depth
}

func (d *Draft) openPath(filePath string) *file {
	loaded, ok := d.loaded.File(filePath)
	if !ok {
		loaded = load.File{Path: filePath, Editable: d.ownsFolder(path.Dir(filePath))}
	}
	return d.open(loaded)
}

func (d *Draft) rootValues() *file { return d.openPath(path.Join(d.loaded.Name(), valuesFile)) }

// defaultOf returns the line and the node that give a value its default.
func (d *Draft) defaultOf(v Value) (line, *yaml.Node) {
	if key, value, depth := lookup(d.rootValues(), v.FromRoot()); depth == len(v.FromRoot()) {
		return line{d.rootValues(), key.Line - 1}, value
	}
	if key, value, depth := lookup(d.openPath(v.defaults), v.Path); depth == len(v.Path) {
		return line{d.openPath(v.defaults), key.Line - 1}, value
	}
	return line{}, nil
}

// valueLine returns the line of a value's default, if the chart's authors can change it there and nothing else with it.
func (d *Draft) valueLine(v Value) (line, bool) {
	at, node := d.defaultOf(v)
	e, ok := at.entry()
	return at, ok && at.file.Editable && e.key == v.Path[len(v.Path)-1] && node.Anchor == ""
}

func (d *Draft) ownsDefault(v Value) bool {
	_, ok := d.valueLine(v)
	return ok
}

// SetValue changes the default of a value, or adds one to the root chart's values file.
func (d *Draft) SetValue(v Value, text string) {
	d.values = append(d.values, v)
	if at, ok := d.valueLine(v); ok {
		e, _ := at.entry()
		d.replace(at, e.with(quotedLike(e.value, text)))
		d.removeLines(at.next(), at.last())
		d.updateReadme(at.file, v, e.value, text)
		return
	}
	f := d.rootValues()
	keys := v.FromRoot()
	key, value, depth := lookup(f, keys)
	if depth == len(keys) || depth > 0 && (value.Anchor != "" || value.Kind == yaml.AliasNode) {
		d.Refuse("%s shares its line or its anchor with other values", v)
		return
	}
	at := line{f, max(len(f.lines)-1, 0)}
	column := 0
	if depth > 0 {
		parent := line{f, key.Line - 1}
		if e, _ := parent.entry(); e.key != keys[depth-1] {
			d.Refuse("%s shares its line with other values", v)
			return
		}
		if bare, _, ok := parent.opened(); !ok {
			d.Refuse("the value at %s is no block", parent)
		} else if bare != parent.text() {
			d.replace(parent, bare)
		}
		at = parent.last()
		column = parent.childIndent()
	}
	// One insert per key, so that two values share the keys that they have in common.
	for i, name := range keys[depth:] {
		name += ":"
		if depth+i == len(keys)-1 {
			name += " " + text
		}
		d.insertAfter(at, Indented(column+step*i, name)...)
	}
}

// updateReadme changes a default in the table of the README beside a values file, if that has a row for the value.
// Many charts generate that table, and check that it is up to date.
func (d *Draft) updateReadme(values *file, v Value, old, text string) {
	readme, exists := d.loaded.File(path.Join(path.Dir(values.Path), readmeFile))
	if !exists || !readme.Editable || old == "" {
		return
	}
	key := strings.Join(v.Path, ".")
	for at := (line{d.open(readme), 0}); at.exists(); at = at.next() {
		cells := strings.Split(at.text(), "|")
		isRow := len(cells) > 2 && strings.Trim(cells[1], "` ") == key
		if isRow && strings.Count(at.text(), "`"+old+"`") == 1 {
			d.replace(at, strings.Replace(at.text(), "`"+old+"`", "`"+quotedLike(old, text)+"`", 1))
		}
	}
}
