package render

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	yaml "go.yaml.in/yaml/v2"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/model"
)

// documentKey tells apart even two documents of the same text, which are two objects.
type documentKey struct {
	template, text string
	repeat         int
}

// decoded is an object, and its path within its document. The object is nil for content without a kind.
type decoded struct {
	object *model.Object
	path   model.Path
	// lost holds the fields that have not the shape which the API expects, and so were left out.
	lost []model.Path
}

// objects decodes a document once for all related charts, but gives each Renderer objects of its own.
func (r *Renderer) objects(key documentKey) ([]decoded, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if known, ok := r.decoded[key]; ok {
		return known, nil
	}
	shared, err := r.decodeOnce(key.text)
	if err != nil {
		return nil, err
	}
	found := slices.Clone(shared)
	for i := range found {
		if found[i].object == nil {
			continue
		}
		object := *found[i].object
		object.Source = key.template
		if object.Namespace == "" && !kube.ClusterScoped(schema.GroupKind{Group: object.Group, Kind: object.Kind}) {
			object.Namespace = r.config.Namespace
		}
		found[i].object = &object
	}
	r.decoded[key] = found
	return found, nil
}

// decode uses Helm's YAML library, which reads YAML 1.1 and lets the last of two equal keys win.
func decode(document string) ([]decoded, error) {
	var parsed any
	// JSON has escapes that this YAML lacks.
	if !strings.HasPrefix(document, "{") || utiljson.Unmarshal([]byte(document), &parsed) != nil {
		if err := yaml.Unmarshal([]byte(document+"\n"), &parsed); err != nil {
			return nil, err
		}
	}
	content, err := toJSON(parsed)
	if err != nil {
		return nil, err
	}
	if err := checkHead(content); err != nil {
		return nil, err
	}
	return flatten(content, nil), nil
}

// toJSON gives parsed YAML the types that it would have after a trip through JSON.
func toJSON(value any) (any, error) {
	var err error
	switch value := value.(type) {
	case map[any]any:
		converted := make(map[string]any, len(value))
		for key, item := range value {
			if key == nil {
				return nil, errors.New("a key is empty or null")
			}
			converted[scalarText(key)], err = toJSON(item)
			if err != nil {
				return nil, err
			}
		}
		return converted, nil
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = toJSON(value[i])
		}
		return value, err
	case int:
		return int64(value), nil
	case uint64:
		return float64(value), nil
	case float64:
		return jsonNumber(value)
	case time.Time:
		return value.Format(time.RFC3339Nano), nil
	}
	return value, nil
}

func jsonNumber(number float64) (any, error) {
	switch {
	case math.IsNaN(number) || math.IsInf(number, 0):
		return nil, errors.New("a number is infinite or not a number; quote it")
	case number == math.Trunc(number) && math.Abs(number) < 1<<53:
		return int64(number), nil
	}
	return number, nil
}

// scalarText is the string that Helm reads from a scalar of any type.
func scalarText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'g', -1, 32)
	}
	return fmt.Sprint(value)
}

func isScalar(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}

// checkHead refuses what does not fit Helm's releaseutil.SimpleHead.
func checkHead(content any) error {
	document, isMap := content.(map[string]any)
	metadata, hasMetadata := document["metadata"].(map[string]any)
	annotations, hasAnnotations := metadata["annotations"].(map[string]any)
	switch {
	case content != nil && !isMap:
		return errors.New("the document is not a map")
	case !isScalar(document["apiVersion"]) || !isScalar(document["kind"]) || !isScalar(metadata["name"]):
		return errors.New("apiVersion, kind and metadata.name must be strings")
	case document["metadata"] != nil && !hasMetadata:
		return errors.New("metadata must be a map")
	case metadata["annotations"] != nil && !hasAnnotations:
		return errors.New("metadata.annotations must be a map")
	}
	for _, value := range annotations {
		if !isScalar(value) {
			return errors.New("an annotation holds a map or a list; quote it")
		}
	}
	return nil
}

// flatten returns the object, or the items of a List.
func flatten(content any, path model.Path) []decoded {
	document, _ := content.(map[string]any)
	kind, _ := document["kind"].(string)
	items, hasItems := document["items"].([]any)
	switch {
	case isEmpty(content) || kind == "List" && !hasItems:
		return nil
	case kind == "":
		return []decoded{{path: path}}
	case !strings.HasSuffix(kind, "List") || !hasItems:
		var f filler
		object := f.newObject(document, kind)
		return []decoded{{object, path, f.lost}}
	}
	var found []decoded
	for i, item := range items {
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && kind != "List" {
			fields["apiVersion"], fields["kind"] = document["apiVersion"], strings.TrimSuffix(kind, "List")
		}
		found = append(found, flatten(item, path.Key("items").Index(i))...)
	}
	list := new(filler).newObject(document, kind)
	list.API = nil
	for _, item := range found {
		if item.object != nil {
			item.object.List = list
		}
	}
	return found
}

func (f *filler) newObject(document map[string]any, kindName string) *model.Object {
	kind := schema.FromAPIVersionAndKind(scalarText(document["apiVersion"]), kindName)
	metadata, _ := document["metadata"].(map[string]any)
	object := &model.Object{
		Ref: model.Ref{Kind: kindName, Name: scalarText(metadata["name"]),
			CustomGroup: kube.CustomGroup(kind.GroupKind())},
		Group: kind.Group, Version: kind.Version,
	}
	if !kube.ClusterScoped(kind.GroupKind()) {
		object.Namespace = scalarText(metadata["namespace"])
	}
	if prefix := scalarText(metadata["generateName"]); object.Name == "" && prefix != "" {
		object.Name = prefix
		object.GenerateName = true
	}
	object.Labels, _ = stringMap(metadata["labels"])
	object.Annotations, object.Untyped = stringMap(metadata["annotations"])
	if kind.Version == "" {
		kind.Group = kube.UsualGroup(kind.Kind)
	}
	object.Manifest = document
	object.API = f.typed(document, kind.GroupKind())
	object.Defects = f.defects(object)
	object.Template = f.customTemplate(document, kind.GroupKind())
	return object
}

// customTemplate returns nil also for a workload that takes its template from another object.
func (f *filler) customTemplate(document map[string]any, kind schema.GroupKind) *corev1.PodTemplateSpec {
	if !kube.RunsPods(kind) {
		return nil
	}
	var alike appsv1.Deployment
	f.fill(reflect.ValueOf(&alike).Elem(), document)
	if len(alike.Spec.Template.Spec.Containers) == 0 {
		return nil
	}
	return &alike.Spec.Template
}

// stringMap also returns the keys whose values are no strings. The API takes null for an empty string.
func stringMap(value any) (texts map[string]string, untyped []string) {
	fields, _ := value.(map[string]any)
	if len(fields) == 0 {
		return nil, nil
	}
	texts = make(map[string]string, len(fields))
	for key, field := range fields {
		if _, isString := field.(string); !isString && field != nil {
			untyped = append(untyped, key)
		}
		texts[key] = scalarText(field)
	}
	slices.Sort(untyped)
	return texts, untyped
}

func (f *filler) typed(document map[string]any, kind schema.GroupKind) runtime.Object {
	object := kube.NewTyped(kind)
	if object == nil {
		return &unstructured.Unstructured{Object: document}
	}
	f.fill(reflect.ValueOf(object).Elem(), document)
	return object
}

func (r *Renderer) decodeOnce(text string) ([]decoded, error) {
	type documentText string
	return load.MemoOrFail(r.chart, documentText(text), func() ([]decoded, error) { return decode(text) })
}
