package model

import (
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Ref identifies an object in the cluster.
type Ref struct {
	Kind string
	// Namespace is empty for the built-in kinds that have none.
	Namespace string
	Name      string
	// CustomGroup is the API group of a custom kind, and tells two kinds of one name apart. It is empty for
	// the built-in kinds, some of which have moved between groups, and where a wait does not say which is meant.
	CustomGroup string
}

// WithoutGroup returns the reference as it is written where no group is given.
func (r Ref) WithoutGroup() Ref {
	r.CustomGroup = ""
	return r
}

// String returns Kind/name.
func (r Ref) String() string { return r.Kind + "/" + r.Name }

// Object is a rendered manifest. Scenarios share objects, so never change one.
type Object struct {
	Ref
	// Group and Version come from apiVersion.
	Group, Version string
	Labels         map[string]string
	Annotations    map[string]string
	// GenerateName says that the manifest has no name, and Name holds its generateName.
	GenerateName bool
	// Untyped lists the annotations whose value is not a YAML string, which the API refuses.
	Untyped []string
	// API is the Kubernetes type of the object, such as *appsv1.Deployment, for the
	// built-in kinds that take part in waits. Any other is *unstructured.Unstructured.
	API runtime.Object
	// Manifest is the document as it was decoded, and Defects holds what the API would refuse in it.
	Manifest map[string]any
	Defects  []Defect
	// Source is Helm's name for the template that printed it, as in shop/charts/redis/templates/service.yaml.
	Source string
	// List is the List document of which the object is an item, or nil. It has no API.
	List *Object
	// Template is the pod template of a custom kind that is known to run pods as a Deployment does, or nil.
	Template *corev1.PodTemplateSpec
}

// Pod returns the template of the pods that the object runs as soon as it exists, and the
// path of that template. It returns nil for other objects, a CronJob among them.
func (o *Object) Pod() (*corev1.PodTemplateSpec, Path) {
	path := Path{"spec", "template"}
	switch api := o.API.(type) {
	case *appsv1.Deployment:
		return &api.Spec.Template, path
	case *appsv1.StatefulSet:
		return &api.Spec.Template, path
	case *appsv1.DaemonSet:
		return &api.Spec.Template, path
	case *appsv1.ReplicaSet:
		return &api.Spec.Template, path
	case *batchv1.Job:
		return &api.Spec.Template, path
	case *corev1.ReplicationController:
		return api.Spec.Template, path
	case *corev1.Pod:
		return &corev1.PodTemplateSpec{ObjectMeta: api.ObjectMeta, Spec: api.Spec}, nil
	}
	if o.Template != nil {
		return o.Template, path
	}
	return nil, nil
}

// At returns the site of a field of the object.
func (o *Object) At(path ...string) Site { return Site{Object: o, Path: path} }

// AtAnnotation returns the site of one of the object's annotations.
func (o *Object) AtAnnotation(key string) Site { return o.At("metadata", "annotations", key) }

// Path leads to a field of a manifest: map keys, and list indexes in decimal.
type Path []string

// Key returns the path extended by map keys.
func (p Path) Key(keys ...string) Path { return slices.Concat(p, keys) }

// Index returns the path extended by a list index.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

// Site is a place in a rendered manifest. The analysis turns it into a template's Location.
type Site struct {
	Object *Object
	// Path may lead to a field that is absent; the nearest one above it then stands in.
	Path Path
	// Text, if set, picks the first line at or below the field that contains it,
	// such as one command of a script.
	Text string
}

// Key returns the site of a field below this one.
func (s Site) Key(keys ...string) Site { return Site{Object: s.Object, Path: s.Path.Key(keys...)} }
