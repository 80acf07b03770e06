package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// filter models the text tools, as far as needed to follow a failed call's empty output
// or a list of hosts through them. It reports false for any other program.
func filter(name string, args []string, input string) (output string, result status, ok bool) {
	has := func(option string) bool {
		return slices.ContainsFunc(args, func(arg string) bool {
			return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, option)
		})
	}
	switch name {
	case "tee", "envsubst":
		return input, succeeded, true
	case "tr":
		if len(args) == 2 && len(args[0]) == 1 {
			return strings.ReplaceAll(input, args[0], strings.ReplaceAll(args[1], `\n`, "\n")), succeeded, true
		}
	case "cut", "sed":
		if output, ok := editLine(name, args, input); ok {
			return output, succeeded, true
		}
	case "grep", "egrep", "wc", "awk", "head", "tail", "sort", "uniq", "jq", "yq", "base64":
	default:
		return "", unsure, false
	}
	greps := strings.HasSuffix(name, "grep")
	switch {
	case greps && input == "\n" && !has("v") && matchesWord(args):
	case input != "" || name == "awk" && slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "END") }):
		return Unknown, unsure, true
	}
	switch {
	case greps && has("c"):
		return "0\n", failed, true
	case greps || name == "jq" && has("e"):
		return "", failed, true
	case name == "wc":
		return "0\n", succeeded, true
	}
	return "", succeeded, true
}

// matchesWord reports whether grep's pattern cannot match an empty line.
func matchesWord(args []string) bool {
	if len(args) == 0 {
		return false
	}
	empty, err := regexp.MatchString(args[len(args)-1], "")
	return err == nil && !empty
}

// editLine covers "cut -dX -fN" and a sed that replaces plain text, with which scripts take an address apart.
func editLine(name string, args []string, input string) (string, bool) {
	line, oneLine := strings.CutSuffix(input, "\n")
	joined := strings.Join(args, "")
	if !oneLine || strings.Contains(line, "\n") || !Known(line+joined) || len(joined) < 4 {
		return "", false
	}
	if name == "cut" {
		field, err := strconv.Atoi(strings.TrimPrefix(joined[3:], "-f"))
		fields := strings.Split(line, joined[2:3])
		if !strings.HasPrefix(joined, "-d") || err != nil || field < 1 || field > len(fields) {
			return "", false
		}
		return fields[field-1] + "\n", true
	}
	parts := strings.Split(joined, joined[1:2])
	if len(parts) != 4 || parts[0] != "s" || parts[1] == "" || strings.ContainsAny(parts[1]+parts[2], `\.*[]^$&`) {
		return "", false
	}
	count, known := map[string]int{"": 1, "g": -1}[parts[3]]
	return strings.Replace(line, parts[1], parts[2], count) + "\n", known
}
