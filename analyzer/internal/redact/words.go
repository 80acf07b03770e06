package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A credential may be an ordinary word, such as "local". This file tells where a text has that word by chance.
// Hiding it there would garble the text, and the gap would give the credential away.

var (
	// ordinaryWord matches local, ReadWriteOnce and PostgreSQL, but no name with dashes and no generated text.
	ordinaryWord = regexp.MustCompile(`^([A-Za-z][a-z]{1,15}([A-Z][a-z]{2,15}){0,3})?([A-Z]{2,4})?$`)
	// quotation matches what %q and JSON write, even if it was cut short.
	quotation = regexp.MustCompile(`"(?:\\.|[^"\\])*"?`)
	// indirection matches the template code that may print any value without naming it.
	indirection = regexp.MustCompile(`\$\w|\b(include|tpl|index|get|dig|to[A-Z]\w+)\b|\s\.(Values)?[\s)|}]`)
	escapes     = strings.NewReplacer(`\n`, " ", `\t`, " ", `\"`, `"`)
)

// Sentence hides the credentials in a sentence of waitlint's own. Those put whatever they repeat of a chart's
// values in quotes, or after Kind/ or key=. So an ordinary word that stands free is waitlint's.
func (s *Secrets) Sentence(text string) string {
	return cover(text, slices.DeleteFunc(s.inText(text, s.isName), func(at span) bool {
		return ordinaryWord.MatchString(text[at.start:at.end]) && standsFree(text, at)
	}))
}

// Prose hides the credentials in a text that repeats no value at all, so that every ordinary word is its own.
func (s *Secrets) Prose(text string) string {
	return cover(text, slices.DeleteFunc(s.inText(text, s.isName), func(at span) bool {
		return ordinaryWord.MatchString(text[at.start:at.end])
	}))
}

// Demand hides the credentials in the message of a chart's fail or required. A word stays where one of the
// templates spells it out among the same neighbours. The call is the template's line, or "" if that is not known.
func (s *Secrets) Demand(message, call string, templates [][]byte) string {
	isHarmless := s.isName
	if mayPrintCredential(call) {
		isHarmless = func(value string) bool { return s.isName(value) && !s.credentials[value] }
	}
	found := s.inText(message, isHarmless)
	if len(found) == 0 {
		return message
	}
	var source strings.Builder
	for _, template := range templates {
		source.WriteString(strings.Join(strings.Fields(escapes.Replace(string(template))), " ") + "\n")
	}
	return cover(message, slices.DeleteFunc(found, func(at span) bool {
		return isWordlike(message[at.start:at.end]) && isSpeltOut(message, at, source.String())
	}))
}

// mayPrintCredential reports whether a line of a template can put a credential into its message.
func mayPrintCredential(call string) bool {
	code := quotation.ReplaceAllString(call, `""`)
	isWhole := strings.Contains(code, "{{") && strings.Count(code, "{{") == strings.Count(code, "}}")
	return !isWhole || hasStem(code) || indirection.MatchString(code)
}

// isSpeltOut reports whether the source has a part of a message in a run of three words, or the whole of a message of two.
func isSpeltOut(message string, at span, source string) bool {
	const longestRun = 3
	words := strings.Fields(message)
	place := len(strings.Fields(message[:at.end])) - 1
	run := min(longestRun, len(words))
	if run < 2 {
		return false
	}
	for first := max(place-run+1, 0); first <= place && first+run <= len(words); first++ {
		if strings.Contains(source, strings.Join(words[first:first+run], " ")) {
			return true
		}
	}
	return false
}

// standsFree reports whether a part of a sentence is a word or a flag of its own, outside quotes.
func standsFree(text string, at span) bool {
	for _, quoted := range quotation.FindAllStringIndex(text, -1) {
		if quoted[0] < at.start && at.start < quoted[1] {
			return false
		}
	}
	before := text[strings.LastIndexFunc(text[:at.start], unicode.IsSpace)+1 : at.start]
	before = strings.TrimLeft(before, "(`")
	after, _, _ := strings.Cut(text[at.end:], " ")
	after = strings.TrimSuffix(strings.TrimRight(after, ".,;:)`/"), "'s")
	isFlag := before == "--"
	return isFlag || before == "" && after == ""
}
