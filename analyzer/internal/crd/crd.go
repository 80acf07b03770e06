// Package crd reads CustomResourceDefinitions.
package crd

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Kind is the kind of a definition itself.
const Kind = "CustomResourceDefinition"

// Definition is what a CustomResourceDefinition adds to the API.
type Definition struct {
	schema.GroupKind
	Plural     string
	ShortNames []string
	// Versions holds those that are served.
	Versions []string
}

// Read returns what an object defines, or false if it is no definition.
func Read(object *model.Object) (Definition, bool) {
	api, ok := object.API.(*unstructured.Unstructured)
	if !ok || object.Kind != Kind {
		return Definition{}, false
	}
	text := func(path ...string) string {
		value, _, _ := unstructured.NestedString(api.Object, path...)
		return value
	}
	d := Definition{GroupKind: schema.GroupKind{Group: text("spec", "group"), Kind: text("spec", "names", "kind")}}
	d.Plural, _, _ = strings.Cut(object.Name, ".")
	d.ShortNames, _, _ = unstructured.NestedStringSlice(api.Object, "spec", "names", "shortNames")
	if only := text("spec", "version"); only != "" { // apiextensions.k8s.io/v1beta1
		d.Versions = []string{only}
	}
	listed, _, _ := unstructured.NestedFieldNoCopy(api.Object, "spec", "versions")
	versions, _ := listed.([]any)
	for _, version := range versions {
		fields, _ := version.(map[string]any)
		if name, ok := fields["name"].(string); ok && fields["served"] != false {
			d.Versions = append(d.Versions, name)
		}
	}
	return d, d.Group != "" && d.Kind != ""
}

// Serves reports whether the API has a version of the kind once the definition is established.
func (d Definition) Serves(version string) bool { return slices.Contains(d.Versions, version) }

// APIVersions returns what the definition adds to .Capabilities.APIVersions.
func (d Definition) APIVersions() []string {
	var added []string
	for _, version := range d.Versions {
		added = append(added, d.Group+"/"+version, d.Group+"/"+version+"/"+d.Kind)
	}
	return added
}

// KindOf returns the kind that an object is of.
func KindOf(object *model.Object) schema.GroupKind {
	return schema.GroupKind{Group: object.Group, Kind: object.Kind}
}
