package source

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	yaml "go.yaml.in/yaml/v3"

	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// document is the YAML of an object, or of all those in a List, with positions.
type document struct {
	span
	root *yaml.Node
	// lines holds the offset of each line in Output.Text.
	lines []int
}

// span is the part of a template's output that holds one document.
type span struct {
	Output     *render.Output
	Start, End int
}

// field is a place in a template's output.
type field struct {
	offset, indent int
	// depth is how much of the site's path exists.
	depth int
	// exact is false where an alias or a merge key leads to the field, so that other fields share its text.
	present, exact bool
}

// entry is a key with its value. For a list item, both are the item. next is what follows it in the text, or nil.
type entry struct {
	key, value, next *yaml.Node
	// shared says that an alias led here.
	shared bool
}

// lineEnds holds the characters that the YAML library counts as the end of a line.
const lineEnds = "\n\r\u0085\u2028\u2029"

func parse(source span) *document {
	d := &document{span: source, lines: []int{source.Start}}
	text := source.Output.Text[source.Start:source.End]
	var parsed yaml.Node
	if yaml.Unmarshal([]byte(text), &parsed) != nil || len(parsed.Content) == 0 {
		return d
	}
	d.root = parsed.Content[0]
	for at, char := range text {
		if strings.ContainsRune(lineEnds, char) && !strings.HasPrefix(text[at:], "\r\n") {
			d.lines = append(d.lines, source.Start+at+utf8.RuneLen(char))
		}
	}
	return d
}

// find takes the path that leads to the site's object within the document.
func (d *document) find(toObject model.Path, site model.Site) field {
	if d.root == nil {
		return field{offset: d.Start}
	}
	object, _ := entry{key: d.root, value: d.root}.walk(toObject)
	at, depth := object.walk(site.Path)
	found := field{depth: depth, present: depth == len(site.Path), exact: !at.shared}
	named := at
	if depth == 0 {
		named, _ = object.walk(model.Path{"kind"})
	}
	found.offset = d.start(named)
	found.indent = found.offset - lineStart(d.Output.Text, found.offset)
	if site.Text != "" {
		if offset, ok := d.search(at, site.Text); ok {
			found.offset = offset
		} else {
			found.present = false
		}
	}
	return found
}

func (e entry) walk(path model.Path) (entry, int) {
	for depth, name := range path {
		// Aliases can make a small document huge.
		budget := 10_000
		child, ok := e.child(name, &budget)
		if !ok {
			return e, depth
		}
		e = child
	}
	return e, len(path)
}

func (e entry) child(name string, budget *int) (entry, bool) {
	*budget--
	if *budget < 0 {
		return entry{}, false
	}
	switch e.value.Kind {
	case yaml.AliasNode:
		return entry{value: e.value.Alias, shared: true}.child(name, budget)
	case yaml.SequenceNode:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(e.value.Content) {
			return e.entry(i, i), true
		}
	case yaml.MappingNode:
		return e.member(name, budget)
	case yaml.DocumentNode, yaml.ScalarNode:
	}
	return entry{}, false
}

// member takes the last key or merge that has the name, as Helm's YAML library does.
func (e entry) member(name string, budget *int) (entry, bool) {
	for i := len(e.value.Content) - 2; i >= 0; i -= 2 {
		member := e.entry(i, i+1)
		if member.key.Value == name {
			return member, true
		}
		if member.key.Tag != "!!merge" {
			continue
		}
		merged := []*yaml.Node{member.value}
		if member.value.Kind == yaml.SequenceNode {
			merged = member.value.Content
		}
		for _, value := range merged {
			member.value = value
			if found, ok := member.child(name, budget); ok {
				return found, true
			}
		}
	}
	return entry{}, false
}

func (e entry) entry(key, value int) entry {
	child := entry{key: e.value.Content[key], value: e.value.Content[value], next: e.next, shared: e.shared}
	if value+1 < len(e.value.Content) {
		child.next = e.value.Content[value+1]
	}
	return child
}

func (d *document) offset(node *yaml.Node) int {
	at := d.lines[min(max(node.Line, 1), len(d.lines))-1]
	for column := 1; column < node.Column && at < d.End; column++ {
		_, size := utf8.DecodeRuneInString(d.Output.Text[at:])
		at += size
	}
	return min(at, d.End-1)
}

// start returns the offset of a key, or of a list item's dash.
func (d *document) start(e entry) int {
	at := d.offset(e.key)
	before := strings.TrimRight(d.Output.Text[d.Start:at], " ")
	isItem := e.key == e.value
	if isItem && strings.HasSuffix(before, "-") {
		return d.Start + len(before) - 1
	}
	return at
}

// search finds text within an entry, outside comments if it can. A text that is not there
// as it stands may have been spread over lines or escaped, so its beginning is tried too.
func (d *document) search(e entry, text string) (int, bool) {
	if e.value.Kind == yaml.AliasNode {
		e = entry{key: e.value.Alias}
	}
	from := d.offset(e.key)
	to := d.End
	if e.next != nil {
		to = max(from, d.offset(e.next))
	}
	for _, needle := range searchTerms(text) {
		if at := indexOutsideComments(d.Output.Text[from:to], needle); at >= 0 {
			return from + at, true
		}
	}
	return 0, false
}

// searchTerms returns a text, its first line, and that line up to the first character that YAML or JSON may escape.
func searchTerms(text string) []string {
	text = strings.TrimSpace(text)
	line, _, _ := strings.Cut(text, "\n")
	plain := line
	if special := strings.IndexAny(line, `"'\<>&`); special >= 0 {
		plain = line[:special]
	}
	all := []string{text, strings.TrimSpace(line), strings.TrimSpace(plain)}
	return slices.DeleteFunc(slices.Compact(all), func(needle string) bool { return needle == "" })
}

func indexOutsideComments(text, needle string) int {
	for from := 0; ; {
		at := strings.Index(text[from:], needle)
		if at < 0 {
			return strings.Index(text, needle)
		}
		at += from
		if !strings.HasPrefix(strings.TrimSpace(text[lineStart(text, at):at]), "#") {
			return at
		}
		from = at + len(needle)
	}
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineAround returns the line that holds a byte, without its line end.
func lineAround(text string, at int) string {
	line, _, _ := strings.Cut(text[lineStart(text, at):], "\n")
	return line
}
