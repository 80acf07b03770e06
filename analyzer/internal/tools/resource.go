package tools

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Resource is a type of the API. For one that is not built in, Kind is empty and the rest is as it was spelt.
type Resource struct {
	Kind, Group, Plural string
	ClusterWide         bool
}

// Plural returns the resource name that a kind has by convention.
func Plural(kind string) string {
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
	return plural.Resource
}

// ResourceNamed reads a resource as kubectl takes it: singular, plural or short, with or without its group.
func ResourceNamed(spelling string) Resource {
	const rbac, admission = "rbac.authorization.k8s.io", "admissionregistration.k8s.io"
	name, group, _ := strings.Cut(strings.ToLower(spelling), ".")
	group = strings.TrimPrefix(strings.TrimPrefix(group, "v1"), ".")
	for _, known := range []struct {
		kind, short, group string
		clusterWide        bool
	}{
		{"Pod", "po", "", false}, {"Service", "svc", "", false}, {"Endpoints", "ep", "", false},
		{"Secret", "", "", false}, {"ConfigMap", "cm", "", false}, {"ServiceAccount", "sa", "", false},
		{"PersistentVolumeClaim", "pvc", "", false}, {"Job", "", "batch", false}, {"CronJob", "cj", "batch", false},
		{"Deployment", "deploy", "apps", false}, {"StatefulSet", "sts", "apps", false},
		{"DaemonSet", "ds", "apps", false}, {"ReplicaSet", "rs", "apps", false},
		{"Ingress", "ing", "networking.k8s.io", false}, {"Lease", "", "coordination.k8s.io", false},
		{"Role", "", rbac, false}, {"RoleBinding", "", rbac, false},
		{"ClusterRole", "", rbac, true}, {"ClusterRoleBinding", "", rbac, true},
		{"Namespace", "ns", "", true}, {"Node", "no", "", true}, {"PersistentVolume", "pv", "", true},
		{"StorageClass", "sc", "storage.k8s.io", true}, {"APIService", "", "apiregistration.k8s.io", true},
		{"CustomResourceDefinition", "crd", "apiextensions.k8s.io", true},
		{"MutatingWebhookConfiguration", "", admission, true}, {"ValidatingWebhookConfiguration", "", admission, true},
	} {
		plural := Plural(known.kind)
		named := strings.EqualFold(name, known.kind) || name == plural || known.short != "" && strings.TrimSuffix(name, "s") == strings.TrimSuffix(known.short, "s")
		if named && (group == "" || group == known.group) {
			return Resource{Kind: known.kind, Group: known.group, Plural: plural, ClusterWide: known.clusterWide}
		}
	}
	if !strings.HasSuffix(name, "s") || strings.HasSuffix(name, "ss") {
		name = Plural(name)
	}
	return Resource{Group: group, Plural: name}
}
