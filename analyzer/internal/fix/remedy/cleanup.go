package remedy

import (
	"slices"
	"strconv"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// deletion is one call of kubectl: objects of one resource in one namespace.
type deletion struct {
	kube.Resource
	// namespace is empty for the release's own, and for a resource that has none.
	namespace string
	objects   []*model.Object
}

// cleanupHook adds a pre-delete Job that deletes objects, and waits until they are gone, while the rest of the
// release still runs.
func cleanupHook(f *Fault, rs requests) []*Proposal {
	objects := f.subjects(rs)
	for _, s := range f.Occurrences {
		if s.Stall != nil {
			objects = f.Join(objects, lists.Filter(s.Stall.Blocked, func(o *model.Object) bool {
				return f.Plan(o).Finalizer != nil && kube.IsCustom(o)
			})...)
		}
	}
	p := f.propose("delete %s in a pre-delete hook", f.List(objects...))
	p.RunsMore = true
	p.Ask("the uninstall may delete %s and everything that a controller manages for it, including data",
		f.List(objects...))
	p.Catches = []string{"the uninstall pulls " + kubectlImage + ", and stops if that Job fails; --no-hooks skips it"}
	role := "Role"
	rules := []string{}
	containers := []string{}
	var granted []kube.Resource
	for i, d := range f.deletions(objects) {
		if d.ClusterWide || d.namespace != "" {
			role = "ClusterRole"
			p.Costs = []string{"while it runs, the hook may delete objects of these kinds in the whole cluster"}
		}
		name := d.Plural
		if slices.Contains(granted, d.Resource) {
			name += "-" + strconv.Itoa(i)
		} else {
			granted = append(granted, d.Resource)
			rules = append(rules, grant{d.Resource, []string{"get", "list", "watch", "delete"}}.rule()...)
		}
		containers = append(containers, cleanupContainer(name, f.deleteArguments(p, d))...)
	}
	p.Create(objects[0], "templates/pre-delete-cleanup.yaml",
		edit.Under(edit.All(sharedConditions(p, objects)...), cleanupDocuments(role, rules, containers)...)...)
	return p.Only()
}

func (f *Fault) deletions(objects []*model.Object) []deletion {
	var found []deletion
	for _, object := range objects {
		d := deletion{Resource: f.resourceOf(object)}
		if !d.ClusterWide && object.Namespace != f.Namespace {
			d.namespace = object.Namespace
		}
		i := slices.IndexFunc(found, func(other deletion) bool {
			return other.Resource == d.Resource && other.namespace == d.namespace
		})
		if i < 0 {
			i = len(found)
			found = append(found, d)
		}
		found[i].objects = append(found[i].objects, object)
	}
	return found
}

func isClusterWide(definition *model.Object) bool {
	api, _ := definition.API.(*unstructured.Unstructured)
	scope, _, _ := unstructured.NestedString(api.Object, "spec", "scope")
	return scope == "Cluster"
}

// deleteArguments picks the objects by the label of their release if all have one, so that other values are covered
// too, and otherwise by name.
func (f *Fault) deleteArguments(p *Proposal, d deletion) []string {
	arguments := []string{strings.TrimSuffix(d.Plural+"."+d.Group, ".")}
	if d.namespace != "" {
		arguments = append(arguments, "--namespace="+f.namespaceText(p, d.objects[0]))
	}
	if key, value, ok := f.sharedLabel(p, d.objects, "app.kubernetes.io/instance", "release"); ok &&
		len(d.objects) > 1 {
		return append(arguments, "--selector="+key+"="+value)
	}
	for _, object := range d.objects {
		name, ok := f.sourceText(p, object.At("metadata", "name"), object.Name)
		if !ok {
			p.Refuse("the name of %s cannot be built in another template", object)
		}
		arguments = append(arguments, name)
	}
	return arguments
}

// namespaceText returns an object's namespace as some template of its chart has it.
func (f *Fault) namespaceText(p *Proposal, object *model.Object) string {
	for _, other := range append([]*model.Object{object}, f.ReleaseOf(object).Objects...) {
		if other.Namespace != object.Namespace || !slices.Equal(p.Subchart(other), p.Subchart(object)) {
			continue
		}
		if spelling, ok := p.Expression(other.At("metadata", "namespace")); ok {
			return spelling
		}
	}
	return object.Namespace
}

func cleanupContainer(name string, arguments []string) []string {
	lines := []string{
		"- name: " + name,
		"  image: " + kubectlImage,
		"  securityContext:",
		"    allowPrivilegeEscalation: false",
		"    capabilities: {drop: [ALL]}",
		"  command: [kubectl, delete, --ignore-not-found]",
		"  args:",
	}
	for _, argument := range arguments {
		lines = append(lines, "    - "+argument)
	}
	return lines
}

func cleanupDocuments(role string, rules, containers []string) []string {
	const name = `{{ .Release.Name }}-cleanup`
	head := func(apiVersion, kind string, weight int) []string {
		annotations := edit.Lines(edit.Annotation{Key: edit.Hook, Value: "pre-delete"}, weighted(weight),
			edit.Annotation{Key: edit.Policy, Value: replacing + "," + deleting})
		return append([]string{"---", "apiVersion: " + apiVersion, "kind: " + kind, "metadata:", "  name: " + name,
			"  annotations:"}, edit.Indented(4, annotations...)...)
	}
	rbac := rbacv1.SchemeGroupVersion.String()
	return slices.Concat(
		[]string{"{{- /* Deletes what needs the rest of the release in order to go, before the uninstall removes that. */}}"},
		head("v1", "ServiceAccount", -1),
		head(rbac, role, -1), []string{"rules:"}, edit.Indented(2, rules...),
		head(rbac, role+"Binding", -1), bindingFields(role, name,
			name), []string{"    namespace: {{ .Release.Namespace }}"},
		head("batch/v1", "Job", 0), []string{
			"spec:",
			"  backoffLimit: 2",
			"  template:",
			"    spec:",
			"      serviceAccountName: " + name,
			"      restartPolicy: Never",
			"      securityContext:",
			"        runAsNonRoot: true",
			"        runAsUser: 65532",
			"        seccompProfile: {type: RuntimeDefault}",
			"      containers:",
		}, edit.Indented(8, containers...))
}

// resourceOf takes the plural and the scope of a custom kind from its definition, if the release has that.
func (f *Fault) resourceOf(object *model.Object) kube.Resource {
	resource := kube.Resource{Group: object.Group, Plural: kube.Plural(object.Kind),
		ClusterWide: object.Namespace == ""}
	release := f.ReleaseOf(object)
	for _, other := range slices.Concat(release.Objects, release.CRDs) {
		if definition, ok := kube.ReadDefinition(other); ok && definition.GroupKind == kube.KindOf(object) {
			resource.Plural = definition.Plural
			resource.ClusterWide = isClusterWide(other)
		}
	}
	return resource
}
