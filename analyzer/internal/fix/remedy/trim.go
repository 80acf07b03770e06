package remedy

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/model"
)

// trim leaves out of an object's copy the keys that the hooks do not read, where the template spells those out.
func (c *copier) trim(d *edit.Draft, object *model.Object, hooks []*model.Object) {
	read, onlyThose := c.keysRead(d, object, hooks)
	if !onlyThose {
		return
	}
	data, _ := kube.Data(object)
	for _, key := range slices.Sorted(maps.Keys(data)) {
		for _, field := range []string{"data", "stringData"} {
			if _, spelt := d.Expression(object.At(field, key)); spelt && !slices.Contains(read, key) {
				d.Try(func(d *edit.Draft) {
					d.RemoveComment(object.At(field, key))
					d.Remove(object.At(field), key)
				})
			}
		}
	}
	for i, key := range fetchedKeys(object) {
		item := object.At("spec", "data", strconv.Itoa(i))
		if spelt, _ := d.Expression(item.Key("secretKey")); spelt == key && !slices.Contains(read, key) {
			d.Try(func(d *edit.Draft) {
				d.RemoveComment(item)
				d.RemoveItem(item)
			})
		}
	}
}

// keysRead returns the keys that hooks read from an object. It reports false if they take the whole object, or if
// other values could have them read other keys.
func (c *copier) keysRead(d *edit.Draft, object *model.Object, hooks []*model.Object) ([]string, bool) {
	var keys []string
	for _, hook := range hooks {
		for _, r := range references(hook) {
			if c.originals[model.Ref{Kind: r.kind, Name: r.name}] != object {
				continue
			}
			selector := hook.At(r.site.Path[:len(r.site.Path)-1]...)
			if !strings.HasSuffix(selector.Path[len(selector.Path)-1], "KeyRef") {
				return nil, false
			}
			key, spelt := d.Expression(selector.Key("key"))
			if !spelt || strings.Contains(key, "{{") {
				return nil, false
			}
			keys = append(keys, key)
		}
	}
	return keys, len(keys) > 0
}

// fetchedKeys returns the keys that an ExternalSecret lists, unless a template makes others of them.
func fetchedKeys(object *model.Object) []string {
	custom, ok := object.API.(*unstructured.Unstructured)
	if !ok || object.Kind != "ExternalSecret" {
		return nil
	}
	if _, templated, _ := unstructured.NestedFieldNoCopy(custom.Object, "spec", "target", "template"); templated {
		return nil
	}
	items, _, _ := unstructured.NestedSlice(custom.Object, "spec", "data")
	keys := make([]string, len(items))
	for i, item := range items {
		fields, _ := item.(map[string]any)
		keys[i], _ = fields["secretKey"].(string)
	}
	return keys
}
