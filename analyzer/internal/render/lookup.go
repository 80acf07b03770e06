package render

import (
	"encoding/base64"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/model"
)

// cluster answers the lookup function from memory.
type cluster struct {
	release, namespace string
	objects            map[schema.GroupKind][]*model.Object
	named              map[model.Ref][]*model.Object
	// inCRDs holds the objects of the crds/ folders, to which Helm adds no metadata of the release.
	inCRDs map[*model.Object]bool
	// offline makes even a list come back as nothing, as under `helm template`.
	offline bool
}

// question is a call of lookup. Without a name, it asks for a list.
type question struct {
	kind            schema.GroupKind
	namespace, name string
}

// answer has one object, or those of a list, unless it has an error.
type answer struct {
	objects []unstructured.Unstructured
	err     error
}

func (r *Renderer) clusterAt(revision Revision) *cluster {
	c := &cluster{
		release: r.config.ReleaseName, namespace: r.config.Namespace, offline: revision.Cluster == nil,
		objects: map[schema.GroupKind][]*model.Object{}, named: map[model.Ref][]*model.Object{},
		inCRDs: map[*model.Object]bool{},
	}
	for _, object := range revision.Cluster {
		kind := schema.GroupKind{Group: object.Group, Kind: object.Kind}
		c.objects[kind] = append(c.objects[kind], object)
		c.named[object.Ref] = append(c.named[object.Ref], object)
		_, c.inCRDs[object] = r.crdSources.Load(object)
	}
	return c
}

func (c *cluster) refOf(q question) model.Ref {
	if q.name == "" {
		return model.Ref{Kind: q.kind.Kind, Namespace: q.namespace}
	}
	if q.namespace == "" && !kube.ClusterScoped(q.kind) && !kube.MayBeBuiltIn(q.kind.Group) {
		// A custom kind may have no namespace, but its objects were given the release's.
		q.namespace = c.namespace
	}
	return model.Ref{Kind: q.kind.Kind, Namespace: q.namespace, Name: q.name, CustomGroup: kube.CustomGroup(q.kind)}
}

func (c *cluster) matching(q question) []*model.Object {
	if q.name == "" {
		isElsewhere := func(object *model.Object) bool { return q.namespace != "" && object.Namespace != q.namespace }
		return slices.DeleteFunc(slices.Clone(c.objects[q.kind]), isElsewhere)
	}
	for _, object := range c.named[c.refOf(q)] {
		if object.Group == q.kind.Group {
			return []*model.Object{object}
		}
	}
	return nil
}

func (c *cluster) answer(q question) answer {
	matches := c.matching(q)
	if c.offline || q.name != "" && len(matches) == 0 {
		return answer{err: notFound()}
	}
	var found answer
	for _, object := range matches {
		stored, err := c.stored(object)
		if err != nil {
			return answer{err: err}
		}
		found.objects = append(found.objects, *stored)
	}
	return found
}

// lacks returns what was asked for in vain. That includes each list, since a real cluster may hold more of a kind.
func (c *cluster) lacks(questions []question) []model.Ref {
	var refs []model.Ref
	for _, q := range questions {
		if q.name == "" || len(c.matching(q)) == 0 {
			refs = append(refs, c.refOf(q))
		}
	}
	return refs
}

// stored returns a copy of an object as the API server would hold it.
func (c *cluster) stored(object *model.Object) (*unstructured.Unstructured, error) {
	stored := &unstructured.Unstructured{}
	if object.API != nil {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object.API)
		if err != nil {
			return nil, err
		}
		stored.Object = copier{}.copyMap(content)
	}
	stored.SetGroupVersionKind(schema.GroupVersionKind{Group: object.Group, Version: object.Version, Kind: object.Kind})
	stored.SetName(object.Name)
	stored.SetNamespace(object.Namespace)
	kube.FillImmutableDefaults(stored)
	if _, isHook := object.Annotations["helm.sh/hook"]; !isHook && !c.inCRDs[object] {
		// Charts read these to tell their own objects from the user's.
		stored.SetLabels(joined(object.Labels, map[string]string{"app.kubernetes.io/managed-by": "Helm"}))
		stored.SetAnnotations(joined(object.Annotations, map[string]string{
			"meta.helm.sh/release-name": c.release, "meta.helm.sh/release-namespace": c.namespace,
		}))
	}
	if secret, ok := object.API.(*corev1.Secret); ok {
		delete(stored.Object, "stringData")
		for key, value := range secret.StringData {
			encoded := base64.StdEncoding.EncodeToString([]byte(value))
			if err := unstructured.SetNestedField(stored.Object, encoded, "data", key); err != nil {
				return nil, err
			}
		}
	}
	return stored, nil
}

func joined(base, top map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, top)
	return all
}
