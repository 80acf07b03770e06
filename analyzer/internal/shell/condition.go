package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

func either(a, b status) status {
	switch {
	case a == succeeded || b == succeeded:
		return succeeded
	case a == failed && b == failed:
		return failed
	}
	return unsure
}

func both(a, b status) status { return either(a.negated(), b.negated()).negated() }

// test evaluates the inside of [[ ]].
func (e *expander) test(expr syntax.TestExpr) status {
	switch expr := expr.(type) {
	case *syntax.Word:
		return unary("-n", e.literal(expr))
	case *syntax.ParenTest:
		return e.test(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return e.test(expr.X).negated()
		}
		if word, ok := expr.X.(*syntax.Word); ok {
			return unary(expr.Op.String(), e.literal(word))
		}
	case *syntax.BinaryTest:
		return e.binaryTest(expr)
	}
	return unsure
}

func (e *expander) binaryTest(expr *syntax.BinaryTest) status {
	switch expr.Op {
	case syntax.AndTest:
		return both(e.test(expr.X), e.test(expr.Y))
	case syntax.OrTest:
		return either(e.test(expr.X), e.test(expr.Y))
	}
	x, leftIsWord := expr.X.(*syntax.Word)
	y, rightIsWord := expr.Y.(*syntax.Word)
	if !leftIsWord || !rightIsWord {
		return unsure
	}
	left := e.literal(x)
	switch expr.Op {
	case syntax.TsMatch, syntax.TsMatchShort:
		return e.matches(left, y)
	case syntax.TsNoMatch:
		return e.matches(left, y).negated()
	case syntax.TsReMatch:
		return matchesRegexp(left, e.literal(y))
	}
	// Unlike [ ], [[ ]] reads an empty operand as 0.
	orZero := func(operand string) string {
		if operand == "" {
			return "0"
		}
		return operand
	}
	return compare(orZero(left), expr.Op.String(), orZero(e.literal(y)))
}

func (e *expander) matches(subject string, word *syntax.Word) status {
	glob := e.expanded(expand.Pattern, word)
	if glob == "*" {
		return succeeded
	}
	expr, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return unsure
	}
	return matchesRegexp(subject, expr)
}

func matchesRegexp(subject, expr string) status {
	if !Known(subject + expr) {
		return unsure
	}
	matched, err := regexp.MatchString(expr, subject)
	if err != nil {
		return unsure
	}
	return statusOf(matched)
}

// classicTest evaluates the arguments of test and [ ].
func classicTest(args []string) status {
	if i := slices.Index(args, "-o"); i > 0 {
		return either(classicTest(args[:i]), classicTest(args[i+1:]))
	}
	if i := slices.Index(args, "-a"); i > 0 {
		return both(classicTest(args[:i]), classicTest(args[i+1:]))
	}
	switch {
	case len(args) == 0:
		return failed
	case len(args) == 1 && !Known(args[0]):
		return unsure
	case len(args) == 1:
		return unary("-n", args[0])
	case args[0] == "!":
		return classicTest(args[1:]).negated()
	case len(args) == 2:
		return unary(args[0], args[1])
	case len(args) == 3:
		return compare(args[0], args[1], args[2])
	}
	return unsure
}

func unary(op, operand string) status {
	switch {
	case op == "-z":
		return unary("-n", operand).negated()
	case op == "-n" && Known(operand):
		return statusOf(operand != "")
	}
	// Files are unknown. So is a test whose unquoted operand came to nothing, as in
	// [ $(curl ...) != 200 ]: a real failure may have printed something.
	return unsure
}

func compare(left, op, right string) status {
	if !Known(left + op + right) {
		return unsure
	}
	switch op {
	case "=", "==":
		return statusOf(left == right)
	case "!=":
		return statusOf(left != right)
	}
	if left == "" || right == "" {
		return failed
	}
	a, errA := strconv.Atoi(strings.TrimSpace(left))
	b, errB := strconv.Atoi(strings.TrimSpace(right))
	holds, known := map[string]bool{"-eq": a == b, "-ne": a != b, "-lt": a < b, "-le": a <= b, "-gt": a > b, "-ge": a >= b}[op]
	if errA != nil || errB != nil || !known {
		return unsure
	}
	return statusOf(holds)
}
