package gates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/render"
)

// state holds the verdict on every condition under some changes.
type state struct {
	*Chart
	changes  Changes
	verdicts []verdict
	solved   map[aim][]Changes
	// seeksObject lets a solution take a text away, and put an entry into an empty map.
	seeksObject bool
}

// aim is a condition, and whether it should hold.
type aim struct {
	when cond
	want bool
}

func (c *Chart) stateOf(changes Changes) *state {
	s := &state{Chart: c, changes: changes, verdicts: make([]verdict, len(c.nodes))}
	copy(s.verdicts, []verdict{never: no, always: yes, perhaps: maybe, later: maybe})
	for i := int(later) + 1; i < len(c.nodes); i++ {
		switch n := &c.nodes[i]; n.operator {
		case negation:
			s.verdicts[i] = yes - s.verdicts[n.left]
		case conjunction:
			s.verdicts[i] = min(s.verdicts[n.left], s.verdicts[n.right])
		case disjunction:
			s.verdicts[i] = max(s.verdicts[n.left], s.verdicts[n.right])
		default:
			s.verdicts[i] = certain(n.holds(s.value(n.path)))
		}
	}
	return s
}

func (s *state) value(path Path) Value {
	for _, change := range s.changes {
		if change.Path == path {
			return change.Value
		}
		if path.contains(change.Path) {
			return Value{mapping, "1"}
		}
	}
	return s.values.at[path]
}

func (s *state) allows(a aim) bool { return s.verdicts[a.when] != certain(!a.want) }

// maxWays bounds the ways in which one condition is met.
const maxWays = 6

// solve returns the cheapest ways to reach an aim. Where a condition is not understood, one way is to change nothing.
func (s *state) solve(a aim) []Changes {
	switch {
	case s.verdicts[a.when] == certain(a.want) || a.when == perhaps || a.when == later:
		return []Changes{nil}
	case a.when == never || a.when == always:
		return nil
	}
	ways, ok := s.solved[a]
	if !ok {
		ways = cheapest(s.expand(s.nodes[a.when], a.want))
		if s.solved == nil {
			s.solved = map[aim][]Changes{}
		}
		s.solved[a] = ways
	}
	return ways
}

func (s *state) expand(n node, want bool) []Changes {
	var ways []Changes
	switch {
	case n.operator == negation:
		return slices.Clone(s.solve(aim{n.left, !want}))
	case n.operator >= isTruthy:
		return s.settings(n, want)
	case n.operator == disjunction && want:
		return slices.Concat(s.solve(aim{n.left, want}), s.solve(aim{n.right, want}))
	case n.operator == conjunction && !want:
		// The innermost condition goes first, as it disturbs the least.
		return slices.Concat(s.solve(aim{n.right, want}), s.solve(aim{n.left, want}))
	}
	for _, left := range s.solve(aim{n.left, want}) {
		for _, right := range s.solve(aim{n.right, want}) {
			if both, ok := left.Join(right); ok {
				ways = append(ways, both)
			}
		}
	}
	return ways
}

func cheapest(ways []Changes) []Changes {
	slices.SortStableFunc(ways, func(a, b Changes) int { return cmp.Compare(len(a), len(b)) })
	var kept []Changes
	for _, way := range ways {
		if len(kept) < maxWays && !slices.ContainsFunc(kept, func(other Changes) bool { return slices.Equal(way, other) }) {
			kept = append(kept, way)
		}
	}
	return kept
}

// settings returns the changes of one value that give a test the wanted outcome.
func (s *state) settings(test node, want bool) []Changes {
	// A diagnostic mode is meant to keep containers from doing their work.
	if !s.values.settable(test.path) || strings.Contains(strings.ToLower(string(test.path)), "diagnostic") {
		return nil
	}
	// A map comes to be when one of its fields is set, which an inner condition may see to.
	if s.parents[test.path] || s.value(test.path).kind >= mapping {
		if !want || test.operator == isEqual {
			return nil
		}
		if s.seeksObject && s.value(test.path).kind == mapping {
			return []Changes{nil, {{test.path.key(render.Placeholder), textValue(render.Placeholder)}}}
		}
		return []Changes{nil}
	}
	var ways []Changes
	for _, value := range s.candidates(test, want) {
		value = s.typed(test.path, value)
		if test.holds(value) == want {
			ways = append(ways, Changes{{test.path, value}})
		}
	}
	return ways
}

func (s *state) candidates(test node, want bool) []Value {
	current := s.value(test.path)
	literals := s.literals[test.path]
	switch {
	case test.operator == isEqual && want:
		return []Value{test.literal}
	case test.operator == isGreater:
		bound, _ := test.literal.number()
		return []Value{intValue(int(bound) + 1), intValue(max(1, int(bound)))}
	case current.kind == boolean || test.literal.text == "true" || test.literal.text == "false":
		return []Value{boolValue(true), boolValue(false)}
	case s.seeksObject && current.kind == text && test.operator == isTruthy && !want:
		return []Value{textValue("")}
	case current.kind == number:
		return []Value{intValue(1)}
	case len(literals) > 0:
		return literals
	case current.kind == null && isSwitch(test.path, s.printed[test.path]):
		return []Value{boolValue(true)}
	}
	return []Value{s.placeholder(test.path)}
}

// isSwitch guesses whether a value that has no default is a boolean.
func isSwitch(path Path, printed bool) bool {
	return !printed || strings.HasSuffix(strings.ToLower(path.last()), "enabled")
}

// typed gives a literal the type of the value that it replaces.
func (s *state) typed(path Path, literal Value) Value {
	switch current := s.values.at[path]; {
	case current.kind == text && current.looksTyped():
		return textValue(literal.text)
	case literal.text == "true" || literal.text == "false":
		return Value{boolean, literal.text}
	case current.kind == number && literal.looksTyped():
		return Value{number, literal.text}
	}
	return literal
}
