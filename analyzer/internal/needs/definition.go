package needs

import (
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/waitlint/waitlint/analyzer/internal/crd"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// isCustom reports whether an object may be of a kind that a definition adds.
func isCustom(object *model.Object) bool {
	_, unknown := fieldsOf(object)
	return unknown && object.ID().Group != "" && object.Kind != crd.Kind
}

// resourceOf returns the resource under which the API has a kind.
func (r *Release) resourceOf(kind schema.GroupKind) tools.Resource {
	resource := tools.Resource{Kind: kind.Kind, Group: kind.Group, Plural: tools.Plural(kind.Kind)}
	if defining := r.definitions[kind]; len(defining) > 0 {
		resource.Plural, _, _ = strings.Cut(defining[0].Name, ".")
	}
	return resource
}

// kindNamed returns the custom kind that a resource on a command line means, if the release defines it or has an object of it.
func (r *Release) kindNamed(resource tools.Resource) (schema.GroupKind, bool) {
	for _, object := range slices.Concat(r.Objects, r.CRDs) {
		kind, names := crd.KindOf(object), []string(nil)
		if definition, ok := crd.Read(object); ok {
			kind, names = definition.GroupKind, slices.Concat(definition.ShortNames, []string{definition.Plural})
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

// definitionNeed returns what a deployer needs before it can even address an object, or nil.
func (r *Release) definitionNeed(object *model.Object) *Need {
	apiVersion := object.Group + "/" + object.Version
	if !isCustom(object) || slices.Contains(r.origin.APIVersions, apiVersion) || slices.Contains(r.origin.APIVersions, apiVersion+"/"+object.Kind) {
		return nil
	}
	kind := crd.KindOf(object)
	target := model.Ref{Kind: crd.Kind, Name: r.resourceOf(kind).Plural + "." + kind.Group}
	return &Need{
		Kind: model.ForDefinition, Target: target, served: kind.WithVersion(object.Version), Evidence: model.Proved, Incidental: true,
		What: "needs " + target.String() + " to serve " + apiVersion, At: object.At("kind"),
	}
}

func (r *Release) definitionProviders(need *Need) []Provider {
	var providers []Provider
	for _, object := range r.definitions[need.served.GroupKind()] {
		if need.Accepts(object) {
			providers = append(providers, reaching(object, Exists))
		}
	}
	return append(providers, r.creators(need)...)
}

// addKindNeeds knows that a request for a custom kind fails while that kind is not served, as it does without the right to it.
func (r *Release) addKindNeeds(p *Plan) {
	if len(r.definitions) == 0 || r.mayDefine(p) && p.creates(crd.Kind) {
		return
	}
	for _, c := range p.containers {
		var steps []Milestone
		for _, step := range c.steps {
			if request := step.Need; request != nil && request.Access.Verb != "" && request.Access.Resource.Kind == "" {
				if kind, _ := r.kindNamed(request.Access.Resource); len(r.definitions[kind]) > 0 {
					needed := reference(r.definitions[kind][0].Ref, request.Who, "asks for "+request.Access.Resource.Plural+", a kind that needs", request.At)
					needed.Need.Evidence = min(request.Evidence, model.Indicated)
					steps = append(steps, needed)
				}
			}
			steps = append(steps, step)
		}
		c.steps = steps
	}
}

// creates reports whether a pod may create objects of a kind: it says so, or does things that are not understood.
func (p *Plan) creates(kind string) bool {
	return slices.ContainsFunc(p.containers, func(c *container) bool {
		return c.opaque || slices.ContainsFunc(c.steps, func(step Milestone) bool {
			return step.Gives != nil && step.Gives.Creates.Kind == kind || step.Need != nil && step.Need.Kind == model.ForPermission && step.Need.Access.Verb == ""
		})
	})
}

// definitionSteps returns what a pod likely does with definitions where no command shows it.
// A Job that may create them could create any. An operator exits while a kind that it watches
// is not served, and a Job of its own image is there to define those kinds.
func (r *Release) definitionSteps(p *Plan) (needs, provides []Milestone) {
	if !p.LongLived && r.mayDefine(p) {
		provides = []Milestone{{Gives: &Provision{Creates: model.Ref{Kind: crd.Kind}, Remote: true}}}
	}
	for _, pair := range r.installers {
		switch target := pair.definition; p {
		case pair.operator.plan:
			needs = append(needs, Milestone{Need: &Need{
				Kind: model.ForObject, Target: target, Evidence: model.Indicated, Incidental: true, Who: pair.operator.who(),
				What: "likely needs " + target.String() + ": its role watches that kind, and the chart does not define it", At: pair.operator.at("image"),
			}})
		case pair.installer.plan:
			provides = append(provides, Milestone{Gives: &Provision{
				Creates: target, Evidence: model.Indicated, At: pair.installer.at("image"),
				What: "runs the same image, and may create definitions",
			}})
		}
	}
	return needs, provides
}

func (r *Release) mayDefine(p *Plan) bool {
	return r.may(p, tools.ResourceNamed(crd.Kind), "", "create")
}

// installation is an operator, and the run-once container that defines its kinds.
type installation struct {
	operator, installer *container
	definition          model.Ref
}

func (r *Release) findInstallers() {
	for _, job := range r.pods {
		if job.LongLived || !r.mayDefine(job) {
			continue
		}
		for _, operator := range r.pods {
			if !operator.LongLived {
				continue
			}
			installer, server := sameProgram(job, operator)
			// An operator that may define its kinds itself often does, unless the Job says that it is for that.
			if installer == nil || r.mayDefine(operator) && !namesDefinitions(installer) {
				continue
			}
			if definition, ok := r.undefinedKind(operator); ok {
				r.installers = append(r.installers, installation{server, installer, definition})
			}
		}
	}
}

// sameProgram returns a container of a Job and a probed one of a server that run one image.
func sameProgram(job, server *Plan) (inJob, inServer *container) {
	for _, a := range job.containers {
		for _, b := range server.containers {
			if a.opaque && b.role == mainContainer && len(b.probes()) > 0 && a.image() == b.image() {
				return a, b
			}
		}
	}
	return nil, nil
}

func namesDefinitions(c *container) bool {
	line := strings.ToLower(strings.Join(slices.Concat(c.spec.Command, c.spec.Args), " "))
	words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.Contains(words, "crd") || slices.Contains(words, "crds")
}

// undefinedKind returns the definition of a custom kind whose status a pod's roles let it write, if the release lacks that.
func (r *Release) undefinedKind(p *Plan) (model.Ref, bool) {
	for _, role := range r.Roles(p.account()) {
		for _, rule := range rulesOf(role) {
			for _, group := range rule.APIGroups {
				if !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") {
					continue
				}
				for _, resource := range rule.Resources {
					plural, owned := strings.CutSuffix(resource, "/status")
					if definition := (model.Ref{Kind: crd.Kind, Name: plural + "." + group}); owned && plural != "*" {
						return definition, r.Find(definition) == nil
					}
				}
			}
		}
	}
	return model.Ref{}, false
}
