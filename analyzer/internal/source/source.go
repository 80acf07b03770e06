// Package source finds the template line behind a field of a rendered object.
package source

import (
	"bytes"
	"slices"
	"sync"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/redact"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Map leads from the objects of one release back to its templates. It does no work until
// it is asked for a position, and is safe for concurrent use.
type Map struct {
	release *render.Release
	trace   func() *render.Trace
	secrets func() *redact.Secrets

	mutex     sync.Mutex
	documents map[span]*document
	lines     map[string][]int
}

// New returns the map of a release.
func New(release *render.Release) *Map {
	return &Map{
		release: release,
		trace:   sync.OnceValue(release.Trace),
		secrets: sync.OnceValue(func() *redact.Secrets {
			secrets := redact.New()
			release.AddSecrets(secrets)
			return secrets
		}),
		documents: map[span]*document{},
		lines:     map[string][]int{},
	}
}

// Owns reports whether the object is of this release.
func (m *Map) Owns(object *model.Object) bool {
	_, ok := m.release.Source(object)
	return ok
}

// ThirdParty reports whether the object's template is in a subchart that the user does not own.
func (m *Map) ThirdParty(object *model.Object) bool {
	source, ok := m.release.Source(object)
	return ok && source.Output.Template.File.ThirdParty
}

// Position is a line of a template.
type Position struct {
	File load.File
	Line int
	// Define is the named template that the line is in, if any.
	Define string
}

// Origin says how a site came to be printed. An edit of the line changes that site and
// no other only if Exact and Literal are set, Prints is 1, and File is editable.
type Origin struct {
	// Position is the innermost line that printed the site, even if that is in a library.
	Position
	// Template is the object's own template file.
	Template load.File
	// Chain holds the calls that lead to Position, starting in Template. It is empty if there are none.
	Chain []Position
	// Literal says that the key, or Site.Text, starts in the line's own text and not in an action.
	Literal bool
	// Present says that the field exists and holds Site.Text. If not, Path says which field stands in;
	// an empty Path is the object itself, whose line is that of its kind.
	Present bool
	Path    model.Path
	// Indent is the column, from 0, at which the key or the list item's dash was rendered.
	Indent int
	// Exact is false where the position is only the best guess.
	Exact bool
	// Prints counts how often the release holds that piece of text: more than once for a
	// shared helper, a range or an aliased subchart. It is 0 where that is not known.
	Prints int
}

// Locate returns the line that holds the site's key, or else the action that prints it.
// It returns the zero Location for an object of another release.
func (m *Map) Locate(site model.Site) model.Location {
	source, ok := m.release.Source(site.Object)
	if !ok {
		return model.Location{}
	}
	found := m.field(source, site)
	var position Position
	if path := m.follow(source, site, found); len(path.steps) > 0 {
		position = path.reported().position()
	} else {
		position = m.untraced(source, site, found)
	}
	location := position.File.Location(position.Line)
	location.Excerpt = m.excerpt(site, position)
	location.Source = m.release.NamedSource(site.Object)
	return location
}

// Origin returns what an edit of the site needs to know. It is zero for an object of another release.
func (m *Map) Origin(site model.Site) Origin {
	source, ok := m.release.Source(site.Object)
	if !ok {
		return Origin{}
	}
	found := m.field(source, site)
	origin := Origin{
		Template: source.Output.Template.File,
		Present:  found.present, Path: slices.Clone(site.Path[:found.depth]), Indent: found.indent,
	}
	path := m.follow(source, site, found)
	if len(path.steps) == 0 {
		origin.Position = m.untraced(source, site, found)
		if source.Verbatim {
			origin.Literal = true
			origin.Exact = found.exact
			origin.Prints = 1
		}
		return origin
	}
	for _, call := range path.steps[:len(path.steps)-1] {
		origin.Chain = append(origin.Chain, call.position())
	}
	last := path.last()
	origin.Position = last.position()
	origin.Literal = last.piece.Span.Literal
	origin.Exact = found.exact && !path.guessed
	origin.Prints = countPrints(m.trace(), last)
	return origin
}

func (m *Map) untraced(source render.Source, site model.Site, found field) Position {
	file := source.Output.Template.File
	if !source.Verbatim {
		return Position{File: file, Line: guessLine(source, site, found)}
	}
	line, _ := slices.BinarySearch(m.lineStarts(file), found.offset+1)
	return Position{File: file, Line: line}
}

// lineStarts returns the offset of each line of a file's text, and then that of its end.
func (m *Map) lineStarts(file load.File) []int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.lines[file.Path] == nil {
		starts := []int{0}
		for line := range bytes.Lines(file.Text()) {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
		m.lines[file.Path] = starts
	}
	return m.lines[file.Path]
}

func (m *Map) field(source render.Source, site model.Site) field {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	text := span{source.Output, source.Start, source.End}
	if m.documents[text] == nil {
		m.documents[text] = parse(text)
	}
	return m.documents[text].find(source.Path, site)
}

// follow returns no steps where there is no trace to trust.
func (m *Map) follow(source render.Source, site model.Site, found field) trail {
	if source.Verbatim {
		return trail{}
	}
	frame := m.trace().Of(source.Output)
	if frame == nil {
		return trail{}
	}
	return descend(frame, found.offset, site.Text)
}
