package view

import (
	"github.com/waitlint/waitlint/analyzer/model"
)

// InWords joins names as a sentence does, and shortens a long list.
func InWords(names []string) string {
	const most = 3
	return model.InWords(names, most)
}

// List names objects in a sentence.
func (v *View) List(objects ...*model.Object) string {
	var names []string
	for _, ref := range v.Refs(objects) {
		names = append(names, ref.String())
	}
	return InWords(names)
}
