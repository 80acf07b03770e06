package outcome

import (
	"regexp"
	"slices"
	"strings"
)

// A report ends up in logs and on pull requests, so the command that it quotes must not carry
// the credentials that a pipeline passed with --set. A wait does not depend on their text.
const redacted = "REDACTED"

func redactEach(arguments []string, redact func(string) string) []string {
	userinfo := regexp.MustCompile(`(://[^:/@\s]*:)[^@\s]*@`)
	parameter := regexp.MustCompile(`(?i)([?&; ](?:password|pwd|token|secret)=)[^&;,"\s]*`)
	var safe []string
	for _, argument := range arguments {
		argument = userinfo.ReplaceAllString(redact(argument), "${1}"+redacted+"@")
		safe = append(safe, parameter.ReplaceAllString(argument, "${1}"+redacted))
	}
	return safe
}

// isCredential judges by a value's key. The name of a Secret is none, and does change verdicts.
func isCredential(key, value string) bool {
	key = strings.ToLower(key)
	last := key[strings.LastIndex(key, ".")+1:]
	switch {
	case slices.Contains([]string{"", "true", "false", "null"}, value):
		return false
	case strings.Contains(last, "existing"), strings.HasSuffix(last, "name"):
		return false
	}
	return regexp.MustCompile(`pass|pwd|secret|token|credential|private|licen[cs]e|key\b|keys\b|salt|cookie`).MatchString(key)
}

func redactAssignment(assignment string) string {
	key, value, _ := strings.Cut(assignment, "=")
	switch {
	case !isCredential(key, value):
		return assignment
	case strings.HasPrefix(value, "{"):
		return key + "={" + redacted + "}"
	}
	return key + "=" + redacted
}

// redactAssignments takes a --set, where commas part assignments unless escaped or in a list.
func redactAssignments(argument string) string {
	assignment := regexp.MustCompile(`(?s)(?:\\.|[^=,\\])+=(?:\{(?:\\.|[^}\\])*\}|(?:\\.|[^,\\])*)`)
	return assignment.ReplaceAllStringFunc(argument, redactAssignment)
}

// redactJSON takes a --set-json. It replaces strings only, so that the shape stays.
func redactJSON(argument string) string {
	const text = `"(?:\\.|[^"\\])*"`
	token := regexp.MustCompile(text + `\s*:|` + text + `|[^\s=,"{}\[\]]+=|[{}\[\]]`)
	// keys holds the key at each depth of the value, after the assignment's own.
	keys := []string{""}
	return token.ReplaceAllStringFunc(argument, func(match string) string {
		switch last := match[len(match)-1]; last {
		case '=', ':':
			keys[len(keys)-1] = strings.Trim(match, `"=: `)
		case '{', '[':
			keys = append(keys, "")
		case '}', ']':
			keys = keys[:max(1, len(keys)-1)]
		default:
			if isCredential(strings.TrimRight(strings.Join(keys, "."), "."), strings.Trim(match, `"`)) {
				return `"` + redacted + `"`
			}
		}
		return match
	})
}
