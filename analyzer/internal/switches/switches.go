// Package switches finds the values under which a chart would render an object that a release lacks.
//
// The package gates proposes values, and a render of the one template confirms them.
package switches

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/waitlint/waitlint/analyzer/internal/gates"
	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// maxSamples bounds the renders for one absent object.
const maxSamples = 8

// Finder answers for one chart under one set of values. It does no work until it is asked,
// and is not safe for concurrent use.
type Finder struct {
	release *render.Release
	outline func() (*render.Outline, error)
	// candidates is keyed by the kind of object.
	candidates map[string][]*candidate
}

// candidate is a maker, with what it printed once it has been tried.
type candidate struct {
	gates.Maker
	tried   bool
	printed []*model.Object
}

// New takes any render of the chart under those values.
func New(release *render.Release) *Finder {
	return &Finder{release: release, outline: sync.OnceValues(release.Outline), candidates: map[string][]*candidate{}}
}

// Find returns the changes of values with which the chart renders an object, or nil if it knows of none.
func (f *Finder) Find(ref model.Ref) []guess.Switch {
	candidates := slices.Clone(f.candidatesFor(ref.Kind))
	slices.SortStableFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.likeness(ref.Name), a.likeness(ref.Name)), cmp.Compare(len(a.Changes), len(b.Changes)))
	})
	for _, c := range candidates[:min(len(candidates), maxSamples)] {
		if !c.tried {
			c.tried = true
			// A template that fails under these values shows nothing.
			c.printed, _ = f.release.Sample(c.File.Template, c.Changes.Over(f.release.Values()))
		}
		if slices.ContainsFunc(c.printed, func(object *model.Object) bool { return object.Ref == ref }) {
			return switchesOf(c.Changes)
		}
	}
	return nil
}

func (f *Finder) candidatesFor(kind string) []*candidate {
	candidates, known := f.candidates[kind]
	if known {
		return candidates
	}
	if outline, err := f.outline(); err == nil {
		for _, maker := range gates.Makers(outline, kind) {
			candidates = append(candidates, &candidate{Maker: maker})
		}
	}
	f.candidates[kind] = candidates
	return candidates
}

// likeness counts the parts of an object's name that the file's path and the changed values have too.
func (c *candidate) likeness(name string) int {
	known := strings.ToLower(strings.TrimSuffix(c.File.Name, path.Ext(c.File.Name)) + " " + c.Changes.String())
	count := 0
	for part := range strings.SplitSeq(name, "-") {
		if strings.Contains(known, part) {
			count++
		}
	}
	return count
}

func switchesOf(changes gates.Changes) []guess.Switch {
	switches := make([]guess.Switch, len(changes))
	for i, change := range changes {
		turn := guess.Chosen
		switch {
		case change.SwitchesOn():
			turn = guess.TurnedOn
		case change.SwitchesOff():
			turn = guess.TurnedOff
		case change.Clears():
			turn = guess.Cleared
		case change.IsText():
			turn = guess.Filled
		}
		switches[i] = guess.Switch{Path: strings.TrimSuffix(string(change.Path), "."+render.Placeholder), Turn: turn}
	}
	return switches
}
