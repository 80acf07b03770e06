package guess

import (
	"slices"
	"strings"
	"unicode"
)

// words splits a name or a sentence into lower-case words, also where camelCase joins them.
func words(text string) []string {
	var all []string
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		start := 0
		for i := 1; i < len(field); i++ {
			if field[i] >= 'A' && field[i] <= 'Z' && field[i-1] >= 'a' && field[i-1] <= 'z' {
				all = append(all, strings.ToLower(field[start:i]))
				start = i
			}
		}
		all = append(all, strings.ToLower(field[start:]))
	}
	return all
}

// hasWord reports whether any word is among the space-separated choices. A choice that ends in * is a word's start.
func hasWord(words []string, choices string) bool {
	for choice := range strings.FieldsSeq(choices) {
		stem, open := strings.CutSuffix(choice, "*")
		if slices.ContainsFunc(words, func(word string) bool { return word == stem || open && strings.HasPrefix(word, stem) }) {
			return true
		}
	}
	return false
}

// speaksOfMigration reports whether words, such as a subcommand's or an image's, speak of setting up a database.
func speaksOfMigration(words []string) bool {
	joined := strings.Join(words, "")
	if strings.Contains(joined, "migrat") {
		return !hasWord(words, "makemigrations rollback")
	}
	for _, noun := range []string{"db", "database", "schema"} {
		for _, verb := range []string{"init", "create", "setup", "upgrade", "update", "prepare", "sync", "bootstrap"} {
			if strings.Contains(joined, noun+verb) || strings.Contains(joined, verb+noun) {
				return true
			}
		}
	}
	return false
}

// mentions reports whether a value has a name as one of its parts, as a URL has its user and its database.
func mentions(value, name string) bool {
	return strings.Contains(value, name) &&
		slices.Contains(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(":/@?&=,; \n\"'", r) }), name)
}

// hasAny reports whether two lists have an item in common.
func hasAny[T comparable](items, wanted []T) bool {
	return slices.ContainsFunc(items, func(item T) bool { return slices.Contains(wanted, item) })
}
