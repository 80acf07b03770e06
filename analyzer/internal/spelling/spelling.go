// Package spelling suggests the word that a user meant.
package spelling

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest bounds the part of a name that is compared, as the cost grows with its square.
const longest = 64

// NearestFirst returns the choices in order of their distance from name.
func NearestFirst(name string, choices []string) []string {
	name = strings.ToLower(name[:min(len(name), longest)])
	distances := map[string]int{}
	for _, choice := range choices {
		distances[choice] = levenshtein.ComputeDistance(name, strings.ToLower(choice))
	}
	return slices.SortedStableFunc(slices.Values(choices), func(a, b string) int { return distances[a] - distances[b] })
}

// Nearest returns the choice that name could be a slip for.
func Nearest[T ~string](name T, choices []T) (T, bool) {
	name = name[:min(len(name), longest)]
	return Within(len(name)/2, name, choices)
}

// Within returns the nearest choice that is at most so many edits from name. Letter case does not count.
func Within[T ~string](edits int, name T, choices []T) (T, bool) {
	typed := strings.ToLower(string(name))
	var nearest T
	least := edits + 1
	for _, choice := range choices {
		if distance := levenshtein.ComputeDistance(typed, strings.ToLower(string(choice))); distance < least {
			nearest = choice
			least = distance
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
