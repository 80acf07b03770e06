// Package spelling suggests the word that a user meant.
package spelling

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice that name could be a slip for.
func Nearest[T ~string](name T, choices []T) (T, bool) {
	const longest = 64
	typed := strings.ToLower(string(name[:min(len(name), longest)]))
	var nearest T
	least := len(typed)/2 + 1
	for _, choice := range choices {
		if distance := levenshtein.ComputeDistance(typed, strings.ToLower(string(choice))); distance < least {
			nearest, least = choice, distance
		}
	}
	return nearest, nearest != ""
}

// Unknown words a name that is not among the choices, with a suggestion.
func Unknown[T ~string](kind string, name T, choices []T) string {
	if near, ok := Nearest(name, choices); ok {
		return fmt.Sprintf("unknown %s %.60q; did you mean %q?", kind, name, near)
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return fmt.Sprintf("unknown %s %.60q; choose from %s", kind, name, strings.Join(words, ", "))
}
