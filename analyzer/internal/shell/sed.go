package shell

import (
	"regexp"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/argv"
)

// sed covers substitutions, with which scripts take an address apart.
func sed(line argv.Line, input string) (string, Status, bool) {
	script := strings.Join(line.All("-e"), ";")
	if script == "" {
		script = line.Operand(0)
	}
	if input == "" || script == "" || !line.Only("-e", "-E", "-r", "-n") {
		return "", succeeded, input == ""
	}
	commands, ok := substitutions(script, line.Has("-E", "-r"))
	if !ok || !Known(input) {
		return "", Unsure, false
	}
	var out strings.Builder
	for text := range strings.Lines(input) {
		text = strings.TrimSuffix(text, "\n")
		for _, command := range commands {
			if len(command.template)*len(text)+out.Len() > maxText*maxAlike {
				return "", Unsure, false
			}
			var matched bool
			text, matched = command.apply(text)
			if matched && command.prints {
				out.WriteString(text + "\n")
			}
		}
		if !line.Has("-n") {
			out.WriteString(text + "\n")
		}
	}
	if !strings.HasSuffix(input, "\n") {
		return strings.TrimSuffix(out.String(), "\n"), succeeded, !line.Has("-n")
	}
	return out.String(), succeeded, true
}

// substitution is one s command of sed.
type substitution struct {
	expr           *regexp.Regexp
	template       string
	global, prints bool
}

// escapedSlash stands in for \/ while a command is split at its slashes.
const escapedSlash = "\x00"

// toGoTemplate turns sed's replacement into one for the package regexp.
var toGoTemplate = strings.NewReplacer(
	"$", "$$", "&", "${0}", `\1`, "${1}", `\2`, "${2}", `\3`, "${3}", `\n`, "\n", escapedSlash, "/",
)

// substitutions reports false for a script that has any other command.
func substitutions(script string, extended bool) ([]substitution, bool) {
	// maxCommands bounds the regular expressions that one call compiles. The result of a longer script is unknown.
	const maxCommands = 32
	var commands []substitution
	for script = strings.TrimLeft(script, "; \n"); script != ""; script = strings.TrimLeft(script, "; \n") {
		if len(script) < 4 || script[0] != 's' || len(commands) == maxCommands {
			return nil, false
		}
		parts := strings.SplitN(strings.NewReplacer(`\\`, `\\`, `\/`, escapedSlash).Replace(script[2:]), script[1:2], 3)
		if len(parts) != 3 {
			return nil, false
		}
		flags, rest, _ := strings.Cut(parts[2], ";")
		expr, ok := compileRegexp(strings.ReplaceAll(parts[0], escapedSlash, "/"), extended, "")
		template := toGoTemplate.Replace(parts[1])
		if !ok || parts[0] == "" || strings.Contains(template, `\`) || strings.Trim(flags, "gp \n") != "" {
			return nil, false
		}
		commands = append(commands, substitution{expr, template, strings.Contains(flags, "g"), strings.Contains(flags, "p")})
		script = strings.ReplaceAll(rest, escapedSlash, `\/`)
	}
	return commands, true
}

func (s substitution) apply(text string) (result string, matched bool) {
	match := s.expr.FindStringSubmatchIndex(text)
	if match == nil || s.global {
		return s.expr.ReplaceAllString(text, s.template), match != nil
	}
	return string(s.expr.ExpandString([]byte(text[:match[0]]), s.template, text, match)) + text[match[1]:], true
}
