package edit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/template"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Conditions returns what has to hold for a field to be rendered, the outermost first, for use in any
// template of the same chart. It returns false if that leaves something out, such as a loop.
func (d *Draft) Conditions(site model.Site) (conditions []string, complete bool) {
	origin := d.origin(site)
	complete = true
	for _, position := range append(slices.Clone(origin.Chain), origin.Position) {
		own, whole := d.lineAt(position).conditions()
		conditions = append(conditions, own...)
		complete = complete && whole
	}
	return conditions, complete
}

// conditions is Conditions for the blocks around one line.
func (l line) conditions() (conditions []string, complete bool) {
	complete = true
	for _, b := range slices.Backward(l.blocks()) {
		if b.keyword == "define" {
			continue
		}
		condition, ok := l.to(b.start()).portable(b.pipeline)
		from, _ := b.branch(l.index)
		switch {
		case !ok || b.keyword == "range":
			complete = false
		case from == b.start():
			conditions = append(conditions, conjuncts(condition)...)
		case b.alternatives[0] == "":
			conditions = append(conditions, negated(condition))
		default:
			complete = false
		}
	}
	return conditions, complete
}

// conjuncts splits a condition into those that all have to hold.
func conjuncts(condition string) []string {
	var operands []string
	depth := 0
	start := 0
	code := condition + " "
	for at := 0; at < len(code); at = template.SkipToken(code, at) {
		switch char := code[at]; {
		case char == '(':
			depth++
		case char == ')':
			depth--
		case depth == 0 && strings.ContainsRune(" \t\r\n", rune(char)):
			if at > start {
				operands = append(operands, code[start:at])
			}
			start = at + 1
		}
	}
	if len(operands) < 2 || operands[0] != "and" || slices.Contains(operands, "|") {
		return []string{condition}
	}
	operands = operands[1:]
	for i, each := range operands {
		if strings.HasPrefix(each, "(") && strings.HasSuffix(each, ")") {
			operands[i] = strings.TrimSpace(each[1 : len(each)-1])
		}
	}
	return operands
}

// All joins conditions into one, which is empty if there are none.
func All(conditions ...string) string {
	if len(conditions) < 2 {
		return strings.Join(conditions, "")
	}
	joined := conditions[0]
	if strings.HasPrefix(joined, "(and ") && operand(joined) == joined && strings.HasSuffix(joined, ")") {
		joined = joined[1 : len(joined)-1]
	}
	if !strings.HasPrefix(joined, "and ") || strings.Contains(joined, "|") {
		joined = "and " + operand(joined)
	}
	for _, condition := range conditions[1:] {
		joined += " " + operand(condition)
	}
	return joined
}

// Under puts lines under a condition, unless that is empty.
func Under(condition string, lines ...string) []string {
	if condition == "" {
		return lines
	}
	return slices.Concat([]string{"{{- if " + condition + " }}"}, lines, []string{"{{- end }}"})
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

func negated(condition string) string {
	if rest, ok := strings.CutPrefix(condition, "not "); ok && operand(rest) == rest {
		return rest
	}
	return "not " + operand(condition)
}
