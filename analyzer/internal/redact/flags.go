package redact

import (
	"regexp"
	"slices"
	"strings"
)

// placeholder stands for a credential in a command. Unlike the mask it means nothing to a shell.
const placeholder = "REDACTED"

// Set hides the credentials in the argument of a --set, where commas part assignments unless escaped or in a list.
func (s *Secrets) Set(argument string) string {
	assignment := regexp.MustCompile(`(?s)(?:\\.|[^=,\\])+=(?:\{(?:\\.|[^}\\])*\}|(?:\\.|[^,\\])*)`)
	item := regexp.MustCompile(`(?s)(?:\\.|[^,\\])+`)
	return assignment.ReplaceAllStringFunc(argument, func(match string) string {
		key, value, _ := strings.Cut(match, "=")
		if len(value) < 2 || value[0] != '{' || value[len(value)-1] != '}' {
			return key + "=" + s.argument(key, value)
		}
		return key + "={" + item.ReplaceAllStringFunc(value[1:len(value)-1], func(item string) string { return s.argument(key+"[]", item) }) + "}"
	})
}

// SetLiteral hides the credentials in the argument of a --set-literal.
func (s *Secrets) SetLiteral(argument string) string {
	key, value, _ := strings.Cut(argument, "=")
	return key + "=" + s.argument(key, value)
}

// SetJSON hides the credentials in the argument of a --set-json. It keeps the shape.
func (s *Secrets) SetJSON(argument string) string {
	const text = `"(?:\\.|[^"\\])*"`
	token := regexp.MustCompile(text + `\s*:|` + text + `|[^\s=,"{}\[\]]+(?:\[\d+\][^\s=,"{}\[\]]*)*=|[{}\[\]]|\d+`)
	// keys holds the key at each depth of the value, after the assignment's own.
	keys := []string{""}
	return token.ReplaceAllStringFunc(argument, func(match string) string {
		key := strings.ReplaceAll(strings.Join(keys, "."), ".[]", "[]")
		switch last := match[len(match)-1]; last {
		case '=', ':':
			keys[len(keys)-1] = strings.Trim(match, `"=: `)
		case '{':
			keys = append(keys, "")
		case '[':
			keys = append(keys, "[]")
		case '}', ']':
			keys = keys[:max(1, len(keys)-1)]
		case '"':
			return `"` + s.argument(key, match[1:len(match)-1]) + `"`
		default:
			if s.argument(key, match) != match {
				return `"` + placeholder + `"`
			}
		}
		return match
	})
}

// argument hides one value of a flag. The name of a Secret is no credential, and does change verdicts.
func (s *Secrets) argument(key, value string) string {
	inList := strings.HasSuffix(key, "]")
	key = regexp.MustCompile(`\[\d*\]`).ReplaceAllString(key, "")
	last := key[strings.LastIndex(key, ".")+1:]
	// The key of a variable's value, or of a flag's, says nothing: the entry beside it does.
	byNeighbour := (inList || last == "value") && s.values[strings.ReplaceAll(value, `\,`, ",")] == named
	if !isSwitch(value) && (byNeighbour || isCredential(key) || isLogin(last, value) || !isSetting(last) && namesCredentialAbove(key)) {
		return placeholder
	}
	found := s.patterns.find(value, s.patterns.inSource)
	if len(found) == 0 {
		found = slices.DeleteFunc(s.known(value, kept), func(at span) bool { return isSetting(last) && !looksRandom(value[at.start:at.end]) })
	}
	return cover(value, placeholder, found)
}

func namesCredentialAbove(key string) bool {
	parts := strings.Split(strings.ToLower(key), ".")
	return slices.ContainsFunc(parts[:len(parts)-1], namesCredential)
}
