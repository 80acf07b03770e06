package needs

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/waitlint/waitlint/analyzer/internal/crd"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
)

// kindNamed returns the custom kind that a resource on a command line means, if the release defines it or has an object of it.
func (r *Release) kindNamed(resource tools.Resource) (schema.GroupKind, bool) {
	for _, object := range r.Objects {
		kind, names := crd.KindOf(object), []string(nil)
		if definition, ok := crd.Read(object); ok {
			kind, names = definition.GroupKind, append(definition.ShortNames, definition.Plural)
		}
		named := slices.ContainsFunc(append(names, tools.Plural(kind.Kind)), func(name string) bool {
			return name == resource.Plural || tools.Plural(name) == resource.Plural
		})
		if named && (resource.Group == "" || resource.Group == kind.Group) {
			return kind, true
		}
	}
	return schema.GroupKind{}, false
}
