package render

import (
	"bytes"
	"encoding/json"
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

// OnlyDefaults reports whether the user's values leave the chart's defaults as they are, if only by restating them.
func (r *Renderer) OnlyDefaults() bool {
	given, _ := r.config.Values.mergeAs(r.config.Helm) // New has reported its error
	if len(given) == 0 || r.OfManifests() {
		return len(given) == 0
	}
	defaults, err := coalesce(r.tree.Root, map[string]any{}, r.config.Helm)
	return err == nil && restates(given, defaults)
}

// restates reports whether a value changes nothing when it is laid over another.
func restates(value, original any) bool {
	over, isMap := value.(map[string]any)
	under, wasMap := original.(map[string]any)
	if !isMap || !wasMap {
		// --set gives an integer where a file gives a float, and JSON writes both alike.
		given, err := json.Marshal(value)
		stated, _ := json.Marshal(original)
		return err == nil && bytes.Equal(given, stated)
	}
	for key, item := range over {
		if !restates(item, under[key]) {
			return false
		}
	}
	return true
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
