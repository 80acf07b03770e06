package gates

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/render"
)

// Refuses reports whether the templates plainly refuse a combination.
func (c *Chart) Refuses(changes Changes) bool {
	return c.stateOf(changes).refused()
}

// RefusesAll reports whether a chart fails whatever its values are.
func (c *Chart) RefusesAll() bool {
	return slices.ContainsFunc(c.refusals, func(r refusal) bool { return r.when == always })
}

func (s *state) refused() bool {
	return slices.ContainsFunc(s.refusals, func(r refusal) bool { return s.verdicts[r.when] == yes })
}

// Repair adds to changes, which lie on top of base, what a chart asked for when it refused them
// with a message. It returns false if it knows of nothing to add.
func (c *Chart) Repair(base, changes Changes, message string) (Changes, bool) {
	s := c.stateOf(base.Overlay(changes))
	anything := aim{always, true}
	repaired, _ := s.repair(changes, anything)
	for _, r := range c.refusals {
		if len(repaired) == len(changes) && r.message != "" && strings.Contains(message, strings.TrimRight(r.message, ".")) {
			repaired, _ = s.avoid(r, changes, anything)
		}
	}
	if len(repaired) == len(changes) {
		repaired = s.namedIn(message).Overlay(changes)
	}
	return repaired, len(repaired) > len(changes)
}

// repair adds to own what the refusals that plainly apply call for, as far as an aim allows.
func (s *state) repair(own Changes, keep aim) (Changes, *state) {
	// maxAdded ends the search where each value that is added makes the chart ask for another.
	const maxAdded = 32
	for progress := true; progress && len(own) < maxAdded; {
		before := len(own)
		for _, r := range s.refusals {
			if s.verdicts[r.when] == yes {
				own, s = s.avoid(r, own, keep)
			}
		}
		progress = len(own) > before
	}
	return own, s
}

// avoid would sooner give the chart what it asks for than switch the asking part off.
func (s *state) avoid(r refusal, own Changes, keep aim) (Changes, *state) {
	ways := slices.Clone(s.solve(aim{r.when, false}))
	switches := func(way Changes) int {
		return len(slices.DeleteFunc(slices.Clone(way), func(c Change) bool { return c.Value.kind != boolean }))
	}
	slices.SortStableFunc(ways, func(a, b Changes) int { return switches(a) - switches(b) })
	for _, way := range ways {
		if joined, ok := own.Join(way); ok && len(joined) > len(own) {
			if after := s.stateOf(s.changes.Overlay(way)); after.allows(keep) && after.verdicts[r.when] != yes {
				return joined, after
			}
		}
	}
	return own, s
}

// These find the paths of values in the message of a schema or a template.
var (
	missingProperties = regexp.MustCompile(`(?:([\w.-]+): )?missing propert(?:y|ies) ([^;]+)`)
	listIndex         = regexp.MustCompile(`\.(\d+)\b`)
	dottedWord        = regexp.MustCompile(`\w[\w.-]*\w`)
)

// namedIn fills the empty strings that a message names, as those of a schema do.
func (s *state) namedIn(message string) Changes {
	var paths []Path
	for _, match := range missingProperties.FindAllStringSubmatch(message, -1) {
		parent := Path(listIndex.ReplaceAllString(match[1], "[$1]"))
		if s.value(parent).kind != mapping {
			parent = ""
		}
		for name := range strings.SplitSeq(match[2], ",") {
			paths = append(paths, parent.key(strings.Trim(name, " '")))
		}
	}
	for _, word := range dottedWord.FindAllString(message, -1) {
		path := Path(strings.TrimPrefix(word, "Values."))
		if _, ok := s.values.at[path]; ok || s.printed[path] {
			paths = append(paths, path)
		}
	}
	var filled Changes
	for _, path := range paths {
		if s.value(path).text == "" && !s.parents[path] {
			filled = filled.Overlay(Changes{{path, slices.Concat(s.literals[path], []Value{s.placeholder(path)})[0]}})
		}
	}
	return filled
}

// addressKey matches the keys of values that hold a server's address.
var addressKey = regexp.MustCompile(`(?i)(host|hosts|hostname|url|uri|address|addr|endpoint|server|servers|brokers)$`)

// Addresses points every value that holds a server's address to somewhere outside the release.
func (c *Chart) Addresses() Changes {
	var changes Changes
	for _, path := range slices.Sorted(maps.Keys(c.printed)) {
		kind := c.values.at[path].kind
		takesText := (kind == text || kind == null) && !c.parents[path]
		inList := strings.Contains(string(path), "[")
		if takesText && !inList && addressKey.MatchString(path.last()) {
			changes = append(changes, Change{path, textValue(render.Placeholder + ".example.com")})
		}
	}
	return changes
}
