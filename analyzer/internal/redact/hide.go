package redact

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mask stands for a credential in text.
const mask = "***"

// Text hides the credentials in a text of which nothing is known, so that any word may be a value.
func (s *Secrets) Text(text string) string { return cover(text, s.inText(text, s.isName)) }

// inText finds the credentials in a message, but for the values that are harmless there.
func (s *Secrets) inText(text string, isHarmless func(value string) bool) []span {
	return append(s.known(text, named, isHarmless), s.patterns.find(text, s.patterns.inText)...)
}

// TemplateError is Text for an error of Helm's engine, which quotes pieces of what tpl was given.
// In the template of a Secret, every value counts as a credential.
func (s *Secrets) TemplateError(text string, inSecret bool) string {
	var texts []string
	for value := range s.values {
		if strings.Contains(value, "{{") {
			texts = append(texts, value)
		}
	}
	for _, template := range s.templates {
		// A password that starts with two braces looks like a reference to one.
		if inSecret || s.patterns.find(strings.ReplaceAll(template, "{{", "x"), s.patterns.inSource) != nil {
			texts = append(texts, template)
		}
	}
	// The keys of a reference are the template's words, even if a value happens to hold them too.
	keys := strings.Split(strings.Join(s.patterns.valuesPath.FindAllString(text, -1), "."), ".")
	var pieces []span
	for _, match := range s.patterns.errorToken.FindAllStringSubmatchIndex(text, -1) {
		at := group(s.patterns.errorToken, match, "secret")
		piece := strings.Trim(text[at.start:at.end], `\"`)
		if piece == "" || s.public[piece] || slices.Contains(keys, piece) {
			continue
		}
		if slices.ContainsFunc(texts, func(secret string) bool { return strings.Contains(secret, piece) }) {
			pieces = append(pieces, at)
		}
	}
	return s.Text(cover(text, pieces))
}

// MayReveal reports whether a line of a chart could show a credential. It errs towards yes.
func (s *Secrets) MayReveal(line string) bool {
	return len(s.inSource(line)) > 0 || s.patterns.computesCredential(line) ||
		s.patterns.doubtful.MatchString(strings.ReplaceAll(line, "automountServiceAccountToken", ""))
}

// inSource finds the credentials in lines of a chart.
func (s *Secrets) inSource(text string) []span {
	keysBlanked := s.patterns.valuesPath.ReplaceAllStringFunc(text, func(path string) string { return strings.Repeat(" ", len(path)) })
	return append(s.known(keysBlanked, kept, s.isPublic), s.patterns.find(text, s.patterns.inSource)...)
}

// known finds the values that were learnt. One that looks like a word counts only where it stands
// alone, and only if it has the given secrecy.
func (s *Secrets) known(text string, least secrecy, isHarmless func(value string) bool) []span {
	var found []span
	for value, level := range s.values {
		shortest := map[secrecy]int{kept: 6, named: 4, private: 4}[level]
		if len(value) < shortest || !strings.Contains(text, value) || isHarmless(value) {
			continue
		}
		wordlike := isWordlike(value)
		if wordlike && level < least {
			continue
		}
		for from := 0; strings.Contains(text[from:], value); {
			start := from + strings.Index(text[from:], value)
			from = start + len(value)
			if !wordlike || standsAlone(text[:start], text[from:], level) {
				found = append(found, span{start, from})
			}
		}
	}
	return found
}

func (s *Secrets) isPublic(value string) bool {
	return s.public[value] || !slices.ContainsFunc(nameWords(value), func(word string) bool { return !s.public[word] })
}

// isName reports whether a message has to spell a value. A password is often the name of its user or its database too.
func (s *Secrets) isName(value string) bool {
	return s.isPublic(value) || s.names[value] && s.credentials[value] && isWordlike(value)
}

// isWordlike reports whether a value could be a part of other text by chance, as a word or a name can.
func isWordlike(value string) bool {
	const shortestDistinct = 8
	letters := !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(joiners, r) })
	name := strings.ContainsAny(value, joiners) && !strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.IsLower(r) && !unicode.IsDigit(r) && !strings.ContainsRune(joiners, r)
	})
	return len(value) < shortestDistinct || letters || name
}

// joiners make one name of several words.
const joiners = "-_./"

// standsAlone reports whether the text on neither side goes on with the same name.
func standsAlone(before, after string, level secrecy) bool {
	if level == private {
		// The name after Kind/ counts as a word of its own.
		before = before[strings.LastIndex(before, "/")+1:]
	}
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, joiners))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, joiners))
	return !unicode.In(previous, unicode.Letter, unicode.Digit) && !unicode.In(next, unicode.Letter, unicode.Digit)
}

// cover masks the spans of a text, which may overlap.
func cover(text string, spans []span) string {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			out.WriteString(text[done:s.start] + mask)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}
