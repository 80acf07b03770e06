package tools

import (
	"slices"
	"strings"
)

// options is a parsed command line.
type options struct {
	values   map[string][]string
	operands []string
}

// parse reads options in the manner of getopt. valued lists, with their dashes, those that take a value.
func parse(args []string, valued string) options {
	takesValue := strings.Fields(valued)
	o := options{values: map[string][]string{}}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if len(arg) < 2 || arg[0] != '-' {
			o.operands = append(o.operands, arg)
			continue
		}
		name, value, attached := strings.Cut(arg, "=")
		if arg[1] != '-' && !slices.Contains(takesValue, name) {
			name, value = o.cluster(arg, takesValue)
			attached = value != ""
		}
		if !attached && slices.Contains(takesValue, name) && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		o.values[name] = append(o.values[name], value)
	}
	return o
}

// cluster records the letters of an argument such as -sSo, and returns the one that takes the rest.
func (o options) cluster(arg string, takesValue []string) (name, value string) {
	for i := 1; i < len(arg); i++ {
		letter := "-" + arg[i:i+1]
		if slices.Contains(takesValue, letter) {
			return letter, arg[i+1:]
		}
		o.values[letter] = append(o.values[letter], "")
	}
	return arg, ""
}

// all returns the values of the options with the given space-separated names.
func (o options) all(names string) []string {
	var values []string
	for name := range strings.FieldsSeq(names) {
		values = append(values, o.values[name]...)
	}
	return values
}

func (o options) has(names string) bool { return len(o.all(names)) > 0 }

func (o options) value(names string) string { return at(o.all(names), 0) }

func (o options) operand(i int) string { return at(o.operands, i) }

func at(words []string, i int) string {
	if i < len(words) {
		return words[i]
	}
	return ""
}

func oneOf(word, choices string) bool { return slices.Contains(strings.Fields(choices), word) }

// mentions reports whether text holds any of the space-separated lower-case words, in any case.
func mentions(text, words string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(text, word) })
}

// firstSet returns the first of the space-separated variables that has a value.
func (c Call) firstSet(names string) string {
	for name := range strings.FieldsSeq(names) {
		if value := c.Env(name); value != "" {
			return value
		}
	}
	return ""
}

// inspected reports whether the script looks at the call's output, and not only at its status.
func (c Call) inspected() bool { return c.Captured || len(c.Filters) > 0 }

// filterText joins the commands that read the call's output.
func (c Call) filterText() string { return strings.Join(slices.Concat(c.Filters...), " ") }

// file returns a file that is mounted, or that the script wrote.
func (c Call) file(path string) (string, bool) {
	if content, ok := c.Written(path); ok {
		return content, true
	}
	return c.Read(path)
}
