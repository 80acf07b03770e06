package edit

import (
	"regexp"
	"slices"
	"strings"
)

// hole stands for a byte of a template action.
const hole = "\x00"

var actionPattern = regexp.MustCompile("(?s)\\{\\{(?:- )?\\s*(?:/\\*.*?\\*/|(?:\"(?:\\\\.|[^\"\\\\])*\"|`[^`]*`|.)*?)\\s*-?\\}\\}")

// block is an if, with, range or define. Its lines are counted from 0.
type block struct {
	keyword, pipeline string
	// bounds holds the line of its start, of each else, and of its end.
	bounds []int
	// alternatives holds what follows each else.
	alternatives []string
}

func (b *block) start() int { return b.bounds[0] }
func (b *block) end() int   { return b.bounds[len(b.bounds)-1] }

// branch returns the lines of the two actions between which a line of the block lies.
func (b *block) branch(index int) (from, to int) {
	i, _ := slices.BinarySearch(b.bounds, index)
	return b.bounds[i-1], b.bounds[i]
}

// code returns an action without its braces and trim marks.
func code(action string) string {
	inner := strings.TrimPrefix(action[2:len(action)-2], "-")
	return strings.TrimSpace(strings.TrimSuffix(inner, "-"))
}

// scan masks a template's actions and lists its blocks, the outer ones first.
// The standard parser is of no use here, since it keeps no position of an else or an end.
func scan(text string) (masked string, blocks []*block) {
	holed := []byte(text)
	var open []*block
	index, counted := 0, 0
	for _, span := range actionPattern.FindAllStringIndex(text, -1) {
		index, counted = index+strings.Count(text[counted:span[0]], "\n"), span[0]
		copy(holed[span[0]:], strings.Repeat(hole, span[1]-span[0]))
		inner := code(text[span[0]:span[1]])
		keyword := inner[:len(inner)-len(strings.TrimLeft(inner, "abcdefghijklmnopqrstuvwxyz"))]
		pipeline := strings.TrimSpace(inner[len(keyword):])
		switch {
		case slices.Contains([]string{"if", "with", "range", "define", "block"}, keyword):
			open = append(open, &block{keyword: keyword, pipeline: pipeline, bounds: []int{index}})
			blocks = append(blocks, open[len(open)-1])
		case len(open) > 0 && keyword == "else":
			b := open[len(open)-1]
			b.bounds, b.alternatives = append(b.bounds, index), append(b.alternatives, pipeline)
		case len(open) > 0 && keyword == "end":
			b := open[len(open)-1]
			b.bounds, open = append(b.bounds, index), open[:len(open)-1]
		}
	}
	return string(holed), blocks
}

// blocks returns the blocks that hold the whole line, the innermost first.
func (l line) blocks() []*block {
	var around []*block
	for _, b := range slices.Backward(l.file.blocks) {
		if b.start() < l.index && l.index < b.end() {
			around = append(around, b)
		}
	}
	return around
}

func (l line) inDefine() bool {
	return slices.ContainsFunc(l.blocks(), func(b *block) bool { return b.keyword == "define" })
}

// blocksWithin returns those of its blocks that start after another line.
func (l line) blocksWithin(outer line) []*block {
	return slices.DeleteFunc(l.blocks(), func(b *block) bool { return b.start() <= outer.index })
}

// reaches reports whether a later line comes before the end of this line's branch.
func (l line) reaches(later line) bool {
	around := l.blocks()
	if len(around) == 0 {
		return true
	}
	_, to := around[0].branch(l.index)
	return later.index < to
}

// sameBranchAfter reports whether every block that opens from this line on is closed by the end of a later one.
func (l line) sameBranchAfter(later line) bool {
	return !slices.ContainsFunc(l.file.blocks, func(b *block) bool {
		return b.start() >= l.index && b.start() <= later.index && b.end() > later.index
	})
}

var rootUse = regexp.MustCompile(`(?:^|[\s({|])([$.\w]*?)\.(?:Release|Values|Chart)\b`)

// root returns what has to precede ".Release" on this line.
func (l line) root() string {
	root := ""
	for _, b := range l.blocks() {
		switch b.keyword {
		case "with", "range":
			root = "$"
		case "define", "block":
			// A named template is handed anything, so do as its other lines do.
			if match := rootUse.FindStringSubmatch(strings.Join(l.file.lines[b.start():b.end()], "\n")); match != nil {
				if strings.HasPrefix(match[1], "$") {
					return match[1]
				}
				return root + match[1]
			}
			return root + l.passedRoot(b)
		}
	}
	return root
}

var includeCall = regexp.MustCompile(`(?:include|template) +"[^"]+" +(\.\w+)\b`)

// passedRoot guesses the root from what a named template hands on to others.
func (l line) passedRoot(b *block) string {
	if match := includeCall.FindStringSubmatch(strings.Join(l.file.lines[b.start():b.end()], "\n")); match != nil {
		return match[1]
	}
	return ""
}

var conditionLine = regexp.MustCompile(`^(\s*\{\{-?\s*if\s+)(.*?)(\s*-?\}\}\s*)$`)

// withCondition returns the line of an if, with another condition.
func (l line) withCondition(condition string) (string, bool) {
	match := conditionLine.FindStringSubmatch(l.text())
	if match == nil || strings.Contains(match[2], "{{") || strings.Contains(match[2], ":=") {
		return "", false
	}
	return match[1] + condition + match[3], true
}

// operand puts a pipeline in brackets, unless it needs none as an argument.
func operand(pipeline string) string {
	depth := 0
	for _, char := range pipeline {
		switch {
		case char == '(':
			depth++
		case char == ')':
			depth--
		case depth == 0 && strings.ContainsRune(" \t\n|", char):
			return "(" + pipeline + ")"
		}
	}
	return pipeline
}

func both(first, second string) string {
	if strings.HasPrefix(first, "(and ") && operand(first) == first && strings.HasSuffix(first, ")") {
		first = first[1 : len(first)-1]
	}
	if strings.HasPrefix(first, "and ") && !strings.Contains(first, "|") {
		return first + " " + second
	}
	return "and " + operand(first) + " " + second
}

func negated(condition string) string {
	if rest, ok := strings.CutPrefix(condition, "not "); ok && operand(rest) == rest {
		return rest
	}
	return "not " + operand(condition)
}
