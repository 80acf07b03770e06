package render

import (
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Given returns the short texts among the user's values, and among all values with the chart's own.
func (r *Renderer) Given() (byUser, all []string) {
	const longest = 1024
	isPlain := func(text string) bool { return len(text) <= longest && !isTemplate(text) }
	given, _ := r.config.Values.mergeAs(r.config.Helm) // New has reported its error
	return textsIn(given, isPlain), textsIn(r.values, isPlain)
}

// EmptyKeys returns the keys, at any depth, of the values that are null or an empty text.
func (r *Renderer) EmptyKeys() []string { return emptyKeysIn(r.values) }

func emptyKeysIn(values map[string]any) []string {
	var keys []string
	for key, value := range values {
		if inner, isMap := value.(map[string]any); isMap {
			keys = append(keys, emptyKeysIn(inner)...)
		} else if value == nil || value == "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func isTemplate(text string) bool { return strings.Contains(text, "{{") }

// textsIn returns the strings at any depth of the values that keep accepts.
func textsIn(values map[string]any, keep func(string) bool) []string {
	var texts []string
	var visit func(value any)
	visit = func(value any) {
		switch value := value.(type) {
		case string:
			if keep(value) {
				texts = append(texts, value)
			}
		case map[string]any:
			for _, inner := range value {
				visit(inner)
			}
		case []any:
			for _, inner := range value {
				visit(inner)
			}
		}
	}
	visit(values)
	return texts
}

// Disabled lists the chart's dependencies that the values switch off, by the names that they would have.
func (r *Renderer) Disabled() []string { return r.disabled }

// LookedUp reports whether a template has asked lookup for an object, in any render so far.
func (r *Renderer) LookedUp(ref model.Ref) bool {
	_, asked := r.lookedUp.Load(ref)
	return asked
}
