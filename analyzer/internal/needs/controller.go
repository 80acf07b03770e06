package needs

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// controller is an entry of the knowledge base, and how far it is to be believed.
type controller struct {
	*catalog.Controller
	evidence model.Evidence
}

// controllers yields the entries, the user's own first.
func (r *Release) controllers(yield func(controller) bool) {
	builtIn := knowledge.BuiltIn()
	for _, file := range slices.Concat(r.origin.Knowledge, builtIn) {
		evidence := model.Declared
		if slices.Contains(builtIn, file) {
			evidence = model.Known
		}
		for i := range catalog.Of(file).Controllers {
			if !yield(controller{&catalog.Of(file).Controllers[i], evidence}) {
				return
			}
		}
	}
}

func (r *Release) controllerOf(object *model.Object) *controller {
	// The built-in workloads have their own plans.
	if _, untyped := kube.Fields(object); !untyped && r.plans[object].HasPods() {
		return nil
	}
	group := cmp.Or(object.Group, "core")
	for c := range r.controllers {
		if slices.Contains(c.Kind, object.Kind) && slices.Contains(c.Group, group) {
			return &c
		}
	}
	return nil
}

// named returns the objects that a Related names, each as the need for it to exist.
func (c controller) named(object *model.Object, related catalog.Related) []*Need {
	var found []*Need
	for _, s := range scopes(object, related) {
		kind, _ := s.expand(related.Kind)
		group, _ := s.expand(related.Group)
		group = kube.CustomGroup(schema.GroupKind{Group: group, Kind: kind})
		for _, pattern := range related.Name {
			name, path := s.name(pattern, related.Macros)
			namespace, _ := s.expand(related.Namespace)
			// No name holds a slash, so this is a reference of the form namespace/name.
			if before, after, qualified := strings.Cut(name, "/"); qualified {
				namespace = before
				name = after
			}
			namespace = cmp.Or(namespace, object.Namespace)
			if kube.ResourceNamed(kind).ClusterWide {
				namespace = ""
			}
			if name != "" && kind != "" {
				found = append(found, &Need{
					condition: exists{}, Target: model.Ref{Kind: kind, Namespace: namespace, Name: name, CustomGroup: group},
					Evidence: c.evidence, NeverMissing: true, At: object.At(path...),
				})
			}
		}
	}
	return found
}

func (c controller) needs(object *model.Object) []Milestone {
	var steps []Milestone
	for _, related := range c.Needs {
		for _, need := range c.named(object, related) {
			need.phrasing.verb = "needs"
			need.Who = "controller"
			if related.Ready {
				need.condition = isReady
				need.phrasing.remark = " to be ready"
			}
			steps = append(steps, Milestone{Need: need})
		}
	}
	return steps
}

// makes returns what the controller makes of an object: early, which is before its needs are met, or else after.
func (c controller) makes(object *model.Object, early bool) []Milestone {
	var steps []Milestone
	for _, related := range c.Makes {
		if related.Early != early {
			continue
		}
		for _, made := range c.named(object, related) {
			steps = append(steps, Milestone{Gives: &Provision{
				Creates:  made.Target.WithoutGroup(),
				Owned:    related.Owned,
				Evidence: c.evidence,
				What:     "produces " + made.Target.String(),
				At:       made.At,
			}})
		}
	}
	return steps
}

// planControlled adds what a controller does with an object from a milestone on, and returns that at which the object is ready.
func (r *Release) planControlled(p *Plan, from int) int {
	c := p.controller
	if c == nil {
		return from
	}
	if c.Volume != nil {
		return p.then(from, c.needs(p.Object)...)
	}
	// The right to update the status of a Service, say, does not make a workload its operator.
	if _, untyped := kube.Fields(p.Object); untyped {
		from = p.then(from, r.operatorNeed(*c, p.Object)...)
	}
	for _, step := range c.makes(p.Object, true) {
		p.then(from, step)
	}
	ready := p.then(from, c.needs(p.Object)...)
	for _, step := range c.makes(p.Object, false) {
		// A Service has its name before anything answers behind it.
		if early := *step.Gives; early.Creates.Kind == "Service" {
			early.unready = true
			p.then(from, Milestone{Gives: &early})
		}
		p.then(ready, step)
	}
	return ready
}

// operatorNeed is for the kind's operator, if the release has that. Another copy may run outside.
func (r *Release) operatorNeed(c controller, object *model.Object) []Milestone {
	var images []string
	if c.Finalizer != nil {
		images = c.Finalizer.Images
	}
	operators := r.operators(object.Group, []string{r.resourceOf(kube.KindOf(object)).Plural + "/status"}, images)
	if len(operators) == 0 {
		return nil
	}
	step := reference(operators[0].Ref, "controller", "runs in", object.At("kind"))
	step.Need.Evidence = model.Indicated
	return []Milestone{step}
}

// operators returns the workloads that run one of the images, or may update one of a group's resources.
func (r *Release) operators(group string, resources, images []string) []*model.Object {
	// A role for every group belongs to some general tool, and not to this kind's controller.
	controls := func(role *model.Object) bool {
		return slices.ContainsFunc(kube.RulesOf(role), func(rule rbacv1.PolicyRule) bool {
			return slices.Contains(rule.APIGroups, group) && containsOne(rule.Resources, resources...) &&
				containsOne(rule.Verbs, "update", "patch", "*")
		})
	}
	runs := func(c corev1.Container) bool { return tools.NamesImage(images, c.Image) }
	var found []*model.Object
	for _, plan := range r.pods {
		template, _ := plan.Object.Pod()
		if !plan.LongLived || plan.Replicas == 0 {
			continue
		}
		roles := r.Roles(kube.Account(plan.Object))
		if slices.ContainsFunc(template.Spec.Containers, runs) || slices.ContainsFunc(roles, controls) {
			found = append(found, plan.Object)
		}
	}
	return found
}

// driverVolumes returns the objects that a pod's CSI volumes name, and what mounting them makes.
func (r *Release) driverVolumes(p *Plan) []Milestone {
	var steps []Milestone
	template, path := p.Object.Pod()
	for i, volume := range template.Spec.Volumes {
		if volume.CSI == nil || !kube.IsMounted(&template.Spec, volume.Name) {
			continue
		}
		for c := range r.controllers {
			if c.Volume == nil || c.Volume.Driver != volume.CSI.Driver || volume.CSI.VolumeAttributes[c.Volume.Attribute] == "" {
				continue
			}
			ref := model.Ref{
				Kind:      c.Kind[0],
				Namespace: p.Object.Namespace,
				Name:      volume.CSI.VolumeAttributes[c.Volume.Attribute],
			}
			step := reference(ref,
				"pod",
				"mounts", model.Site{Object: p.Object, Path: path.Key("spec", "volumes").Index(i), Text: c.Volume.Attribute})
			step.Need.Target.CustomGroup = c.Group[0]
			step.Need.Evidence = c.evidence
			steps = append(steps, step)
			for _, object := range r.matching(step.Need) {
				for _, made := range slices.Concat(c.makes(object, true), c.makes(object, false)) {
					made.Gives.What = "mounts " + ref.String() + ", which " + made.Gives.What
					steps = append(steps, made)
				}
			}
			break
		}
	}
	return steps
}

// MakesMoreThan reports whether a plan yields an object that an earlier plan does not.
func (p *Plan) MakesMoreThan(earlier *Plan) bool {
	return slices.ContainsFunc(p.Milestones, func(now Milestone) bool {
		return now.Gives != nil && now.Gives.Creates.Name != "" &&
			!slices.ContainsFunc(earlier.Milestones, func(then Milestone) bool {
				return then.Gives != nil && then.Gives.Creates == now.Gives.Creates
			})
	})
}
