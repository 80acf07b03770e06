package report

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// The punctuation that may stand around a word.
const (
	opening = `("`
	closing = `)",.;:?`
)

// The patterns of what may become one code span, each with its punctuation.
const (
	phraseEnd     = "[" + closing + `]*(?:\s|$)`
	spanPattern   = "[" + opening + "]*`[^`]+`(?:'s)?" + phraseEnd
	quotedPattern = `\(*"[^"\s\x60][^"\x60]*"` + phraseEnd
	wordPattern   = `[^\s\pZ]+`
)

var (
	markdownPhrase = regexp.MustCompile(spanPattern + "|" + quotedPattern + "|" + wordPattern)
	markdownWord   = regexp.MustCompile(spanPattern + "|" + wordPattern)
)

// markdownWords splits text into words. A quotation that is mostly code, such as a range of versions, is one word.
func markdownWords(text string) []string {
	var all []string
	for _, phrase := range markdownPhrase.FindAllString(text, -1) {
		words := markdownWord.FindAllString(phrase, -1)
		code := 0
		for _, word := range words {
			if !isPlainWord(strings.TrimRight(strings.TrimLeft(word, opening), closing)) {
				code++
			}
		}
		if code > 1 && 2*code >= len(words) {
			words = []string{phrase}
		}
		all = append(all, words...)
	}
	return all
}

// MarkdownText makes one line of Markdown that shows text as it is. Every word that is not
// plain goes in a code span: backslashes would not stop GitHub from finding @mentions,
// #references, :emoji: and addresses, which it looks for after parsing.
// A code span in the text stays one.
func MarkdownText(text string) string {
	words := markdownWords(oneLine(text))
	for i, word := range words {
		word = strings.TrimSpace(word)
		inner := strings.TrimLeft(word, opening)
		core := strings.TrimSuffix(strings.TrimRight(inner, closing), "'s")
		// A leading "1." would open a list.
		opensList := i == 0 && core != inner && strings.Trim(core, "0123456789") == ""
		switch {
		case core == "" || opensList:
			words[i] = codeSpan(word)
		case isPlainWord(core):
			words[i] = word
		default:
			words[i] = word[:len(word)-len(inner)] + codeSpan(withoutTicks(core)) + inner[len(core):]
		}
	}
	return strings.Join(words, " ")
}

// withoutTicks returns the content of a code span, and any other text as it is.
func withoutTicks(text string) string {
	if parts := strings.Split(text, "`"); len(parts) == 3 && parts[0] == "" && parts[2] == "" {
		return cmp.Or(parts[1], text)
	}
	return text
}

func isPlainWord(word string) bool {
	// GH-1 refers to an issue.
	if strings.HasPrefix(word, "-") || strings.Contains(strings.ToUpper(word), "GH-") {
		return false
	}
	return !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '\''
	})
}

func codeSpan(text string) string {
	text = strings.TrimSpace(oneLine(text))
	ticks := strings.Repeat("`", longestTicks(text)+1)
	if text == "" || len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// MarkdownBlock makes a fenced block that text cannot end. It ends in a newline.
func MarkdownBlock(language, text string) string {
	text = Sanitize(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	fence := strings.Repeat("`", max(longestTicks(text)+1, 3))
	return fence + language + "\n" + text + fence + "\n"
}

func longestTicks(text string) int {
	longest := 0
	for ticks := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(ticks))
	}
	return longest
}
