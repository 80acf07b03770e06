package needs

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Origin says where objects come from.
type Origin struct {
	guess.Naming
	Namespace string
	// LookedUp reports whether a template asks the cluster for an object. It may be nil.
	LookedUp func(model.Ref) bool
	// Incomplete says that subcharts are missing, so that an absent object is no evidence.
	Incomplete bool
	// CRDs holds the objects of the crds/ folders.
	CRDs []*model.Object
	// APIVersions lists what the cluster is said to serve, beside Kubernetes' own.
	APIVersions []string
	// Knowledge holds the user's own entries, which come before the built-in ones.
	Knowledge []*knowledge.File
	// Scripts may be shared by renders with the same Knowledge, or be nil.
	Scripts *Scripts
}

// Scripts keeps the work on scripts from one render to the next. Its zero value is ready.
type Scripts = shell.Cache

// Release holds the plans of one render's objects. It is not safe for concurrent use.
type Release struct {
	// Objects holds what the templates print, and CRDs the definitions in the crds/ folders.
	Objects, CRDs []*model.Object

	origin  Origin
	table   *tools.Table
	sources sources
	plans   map[*model.Object]*Plan
	// byRef has several objects for a name that is rendered both as a hook and as a regular object.
	// It finds a custom resource with and without its group.
	byRef       map[model.Ref][]*model.Object
	byKind      map[string][]*model.Object
	definitions map[schema.GroupKind][]*model.Object
	// elsewhere holds the objects outside the release's namespace, by kind and name.
	elsewhere map[model.Ref][]*model.Object
	// byLabel finds workloads by a label of their pods, and mounting by a claim that they mount.
	byLabel  map[[2]string][]*Plan
	mounting map[model.Ref][]Mount
	pods     []*Plan

	creations map[model.Ref][]*Provision
	stores    storeIndex
	bindings  map[model.Ref][]binding
	webhooks  []*Webhook
	// operated holds the custom resources from which an operator may make further objects.
	operated []*model.Object
	custom   []*model.Object
	// applied holds the entries of tools and servers that have fitted a call or a container.
	applied map[*catalog.Entry]bool
	// usage is nil until readUsage is called.
	usage *usage

	providers map[*Need][]Provider
	absences  map[*Need]*Absence
	writers   map[model.Ref]writers
}

// Read makes the plans. It fails only on a malformed waitlint annotation, with an *AnnotationError.
func Read(objects []*model.Object, origin Origin) (*Release, error) {
	origin.Scripts = cmp.Or(origin.Scripts, &Scripts{})
	r := &Release{
		Objects:     objects,
		origin:      origin,
		table:       tools.NewTable(origin.Knowledge),
		applied:     map[*catalog.Entry]bool{},
		plans:       map[*model.Object]*Plan{},
		byRef:       map[model.Ref][]*model.Object{},
		byKind:      map[string][]*model.Object{},
		byLabel:     map[[2]string][]*Plan{},
		mounting:    map[model.Ref][]Mount{},
		creations:   map[model.Ref][]*Provision{},
		elsewhere:   map[model.Ref][]*model.Object{},
		bindings:    map[model.Ref][]binding{},
		providers:   map[*Need][]Provider{},
		absences:    map[*Need]*Absence{},
		writers:     map[model.Ref]writers{},
		definitions: map[schema.GroupKind][]*model.Object{},
		CRDs: slices.DeleteFunc(slices.Clone(origin.CRDs),
			func(object *model.Object) bool { return !slices.Contains(kindsReadInCRDs, object.Kind) }),
	}
	r.sources = newSources(r)
	objects = slices.Concat(objects, r.CRDs)
	for _, object := range objects {
		r.index(object)
	}
	r.indexBindings()
	// What controllers make is known before the containers are read, since these may name it.
	if err := r.planAll(objects, false); err != nil {
		return nil, err
	}
	for _, plan := range r.pods {
		r.readContainers(plan)
	}
	r.addFileWriters()
	r.addGuesses()
	if err := r.planAll(objects, true); err != nil {
		return nil, err
	}
	return r, nil
}

// planAll plans the objects that run pods, or those that do not.
func (r *Release) planAll(objects []*model.Object, withPods bool) error {
	for _, object := range objects {
		plan := r.plans[object]
		if plan.HasPods() != withPods {
			continue
		}
		declared, err := readAnnotations(object)
		if err != nil {
			return err
		}
		if c := r.controllerOf(object); c != nil {
			plan.controller = c
			plan.Health = Health{Condition: c.ReadyCondition, Argo: c.ArgoHealth, UnreadableStatus: c.UnreadableStatus}
		}
		plan.Definition = r.definitionNeed(object)
		plan.Finalizer = r.finalizerNeed(object)
		if withPods {
			r.addKindNeeds(plan)
			r.addProbeNeeds(plan)
			r.addPolicyNeeds(plan)
			r.planPod(plan, declared)
		} else {
			r.planObject(plan, declared)
		}
		r.qualifyTargets(plan)
		r.indexProvisions(plan)
	}
	return nil
}

func (r *Release) index(object *model.Object) {
	plan := &Plan{Object: object, Replicas: 1}
	r.plans[object] = plan
	if guess.IsOperated(object, r.origin.Knowledge...) {
		r.operated = append(r.operated, object)
	}
	if kube.IsCustom(object) && object.Template == nil {
		r.custom = append(r.custom, object)
	}
	if definition, ok := kube.ReadDefinition(object); ok {
		r.definitions[definition.GroupKind] = append(r.definitions[definition.GroupKind], object)
	}
	r.byRef[object.Ref] = append(r.byRef[object.Ref], object)
	if object.CustomGroup != "" && !kube.ShadowsBuiltIn(object.Ref) {
		r.byRef[object.WithoutGroup()] = append(r.byRef[object.WithoutGroup()], object)
	}
	r.byKind[kindKey(object.Ref)] = append(r.byKind[kindKey(object.Ref)], object)
	if name := (model.Ref{Kind: kindKey(object.Ref), Name: object.Name}); object.Namespace != r.origin.Namespace {
		r.elsewhere[name] = append(r.elsewhere[name], object)
	}
	r.webhooks = append(r.webhooks, webhooksOf(object)...)
	template, _ := object.Pod()
	if template == nil {
		return
	}
	plan.describePods()
	r.pods = append(r.pods, plan)
	for key, value := range plan.pod {
		r.byLabel[[2]string{key, value}] = append(r.byLabel[[2]string{key, value}], plan)
	}
	for _, mount := range plan.claims() {
		r.mounting[mount.Claim] = append(r.mounting[mount.Claim], mount)
	}
}

func (r *Release) indexProvisions(plan *Plan) {
	for _, milestone := range plan.Milestones {
		switch provision := milestone.Gives; {
		case provision == nil || provision.Deletes != nil || provision.Stops != nil:
		case provision.Creates.Kind != "":
			r.creations[provision.Creates] = append(r.creations[provision.Creates], provision)
		default:
			r.stores.add(provision)
		}
	}
}

// Plan returns the plan of one of the release's objects.
func (r *Release) Plan(object *model.Object) *Plan { return r.plans[object] }

// Find returns the release's object of that name, or nil.
func (r *Release) Find(ref model.Ref) *model.Object {
	if found := r.byRef[ref]; len(found) > 0 {
		return found[0]
	}
	return nil
}

// selectPods returns the workloads with pods that match, by way of the rarest label.
func (r *Release) selectPods(namespace string, selector labels.Selector) []*Plan {
	candidates := r.pods
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		if op := requirement.Operator(); op == selection.Equals || op == selection.DoubleEquals {
			if having := r.byLabel[[2]string{requirement.Key(), requirement.ValuesUnsorted()[0]}]; len(having) < len(candidates) {
				candidates = having
			}
		}
	}
	var selected []*Plan
	for _, plan := range candidates {
		if plan.Object.Namespace == namespace && plan.Replicas > 0 && selector.Matches(plan.pod) {
			selected = append(selected, plan)
		}
	}
	return selected
}

// Has reports whether the release has an object of that name.
func (r *Release) Has(ref model.Ref) bool { return len(r.byRef[ref]) > 0 }

// IsNeeded reports whether any object of the release needs one of that name.
func (r *Release) IsNeeded(ref model.Ref) bool {
	return slices.ContainsFunc(r.Objects, func(object *model.Object) bool {
		return slices.ContainsFunc(r.Plan(object).Needs(), func(need *Need) bool { return need.Target == ref })
	})
}

// data returns the texts in a ConfigMap or a Secret, and the object, which is nil if the release lacks it.
func (r *Release) data(ref model.Ref) (map[string]string, *model.Object) {
	if object := r.Find(ref); object != nil {
		if data, ok := kube.Data(object); ok {
			return data, object
		}
	}
	return nil, nil
}

// kindKey is the key of byKind. It is the kind's name, unless a custom kind shares that with a built-in one.
func kindKey(ref model.Ref) string {
	if kube.ShadowsBuiltIn(ref) {
		return ref.Kind + "." + ref.CustomGroup
	}
	return ref.Kind
}

// qualifyTargets gives each target the group of the one object that it can mean, so that their references are equal.
func (r *Release) qualifyTargets(plan *Plan) {
	for _, milestone := range plan.Milestones {
		if need := milestone.Need; need != nil && len(r.byRef[need.Target]) == 1 {
			need.Target = r.Find(need.Target).Ref
		}
	}
}

// resourceOf returns the resource under which the API has a kind.
func (r *Release) resourceOf(kind schema.GroupKind) kube.Resource {
	resource := kube.Resource{Kind: kind.Kind, Group: kind.Group, Plural: kube.Plural(kind.Kind)}
	if defining := r.definitions[kind]; len(defining) > 0 {
		resource.Plural, _, _ = strings.Cut(defining[0].Name, ".")
	}
	return resource
}

// kindNamed returns the custom kind that a resource on a command line means,
// if the release defines it or has an object of it.
func (r *Release) kindNamed(resource kube.Resource) (schema.GroupKind, bool) {
	for _, object := range slices.Concat(r.Objects, r.CRDs) {
		kind := kube.KindOf(object)
		names := []string(nil)
		if definition, ok := kube.ReadDefinition(object); ok {
			kind = definition.GroupKind
			names = slices.Concat(definition.ShortNames, []string{definition.Plural})
		}
		named := slices.ContainsFunc(append(names, kube.Plural(kind.Kind)), func(name string) bool {
			return name == resource.Plural || kube.Plural(name) == resource.Plural
		})
		if named && (resource.Group == "" || resource.Group == kind.Group) {
			return kind, true
		}
	}
	return schema.GroupKind{}, false
}

// Detach drops the reference to the renderer, so that its chart can be freed. No simulation needs it.
func (r *Release) Detach() {
	r.origin.LookedUp = nil
	r.origin.Switches = nil
}

// kindsReadInCRDs are those of crds/ that bear on other objects: definitions, and what a pod cannot start without.
var kindsReadInCRDs = []string{kube.DefinitionKind, "Secret", "ConfigMap", "ServiceAccount"}
