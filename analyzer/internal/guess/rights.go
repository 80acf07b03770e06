package guess

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

func configurationKinds() []string { return []string{"Secret", "ConfigMap"} }

// namedByRole lists the objects of a kind that the pod's roles name.
func (p *Pod) namedByRole(kind string, verbs ...string) []string {
	var names []string
	for _, rule := range p.Rules {
		if slices.Contains(rule.Resources, kube.Plural(kind)) &&
			slices.ContainsFunc(append(verbs, rbacv1.VerbAll), func(verb string) bool {
				return slices.Contains(rule.Verbs, verb)
			}) {
			names = append(names, rule.ResourceNames...)
		}
	}
	return names
}

// readRights guesses what an unknown program does with the rights of its account.
func (g *guesser) readRights(c *Container) {
	if !c.Opaque || len(c.Pod.Rules) == 0 && !c.Pod.OwnAccount {
		return
	}
	site := func(name string) model.Site { return model.Site{Object: c.At.Object, Path: c.At.Path, Text: name} }
	if c.Pod.OwnAccount && c.Main {
		g.add(
			Guess{
				By:        OwnRole,
				Container: c,
				When:      AtStart,
				Need:      &tools.Need{Kind: model.ForPermission, NeverMissing: true},
				At:        c.At.Key("image"),
			},
		)
	}
	if c.Serves {
		return
	}
	for _, kind := range configurationKinds() {
		for _, name := range c.Pod.namedByRole(kind, "get") {
			if !g.Has(c.Pod.local(kind, name)) && c.names(name) && !g.May(c.Pod, "create", kind) {
				g.add(Guess{
					By:        NamedRead,
					Container: c,
					Why:       "which appears in its arguments and its Role",
					At:        site(name),
					Need: &tools.Need{
						Kind:         model.ForObject,
						Object:       tools.Object{Resource: kind, Name: name},
						NeverMissing: true,
					},
				})
			}
		}
	}
	if c.Pod.LongLived || !g.May(c.Pod, "delete", "Job") {
		return
	}
	for _, pod := range g.pods {
		if job := pod.Object; job.Kind == "Job" && pod != c.Pod && c.names(job.Name) {
			g.add(
				Guess{
					By:        NamedObject,
					Container: c,
					Provision: &tools.Provision{Deletes: tools.Object{Resource: "job", Name: job.Name}},
					At:        site(job.Name),
				},
			)
		}
	}
}

func (p *Pod) local(kind, name string) model.Ref {
	return model.Ref{Kind: kind, Namespace: p.Object.Namespace, Name: name}
}

// findCreators looks for what makes the Secrets and ConfigMaps that the release uses, and does not render.
func (g *guesser) findCreators() {
	var absent []model.Ref
	note := func(ref model.Ref) {
		if !g.Has(ref) && !slices.Contains(absent, ref) {
			absent = append(absent, ref)
		}
	}
	for _, pod := range g.pods {
		for _, ref := range pod.References {
			note(ref)
		}
	}
	for _, guess := range g.guesses {
		if guess.By == NamedRead {
			note(guess.Container.Pod.local(guess.Need.Object.Resource, guess.Need.Object.Name))
		}
	}
	for _, kind := range configurationKinds() {
		var creators []*Container
		for _, pod := range g.pods {
			if i := slices.IndexFunc(
				pod.Containers,
				func(c *Container) bool { return c.Opaque },
			); i >= 0 &&
				g.May(pod, "create", kind) {
				creators = append(creators, pod.Containers[i])
				g.add(
					Guess{
						By:          UnknownProgram,
						Container:   pod.Containers[i],
						When:        AtStart,
						Speculative: true,
						Provision:   &tools.Provision{Creates: tools.Object{Resource: kind}},
					},
				)
			}
		}
		for _, ref := range absent {
			if ref.Kind == kind {
				g.linkCreators(ref, creators)
			}
		}
	}
}

func (g *guesser) linkCreators(ref model.Ref, creators []*Container) {
	// An operator that does not start without the object cannot be the one that creates it.
	byOperator := slices.ContainsFunc(creators, func(c *Container) bool {
		return c.Pod.LongLived && (!c.Main || !slices.Contains(c.Pod.References, ref))
	})
	for _, creator := range creators {
		pod := creator.Pod
		if pod.LongLived || pod.Object.Namespace != ref.Namespace || slices.Contains(pod.References, ref) {
			continue
		}
		guess := Guess{
			By: NamedObject, Container: pod.Containers[len(pod.Containers)-1], At: creator.At.Key("image"),
			Provision: &tools.Provision{Creates: tools.Object{Resource: ref.Kind, Name: ref.Name}},
		}
		switch {
		case slices.ContainsFunc(pod.Containers, func(c *Container) bool { return c.Opaque && c.names(ref.Name) }):
			guess.Why = "whose name it is given"
			guess.At = model.Site{Object: pod.Object, Path: guess.Container.At.Path, Text: ref.Name}
		case slices.Contains(pod.namedByRole(ref.Kind, "get", "update", "patch", "create"), ref.Name):
			guess.Why = "which its Role lists"
		case byOperator:
			continue
		case g.naming.derives(ref.Name) && !g.naming.chosen(ref.Name):
			guess.By = OnlyCreator
			guess.Why = "which is named after the release and not rendered"
		default:
			guess.By = UnknownProgram
			guess.Why = "as its Role allows"
		}
		g.add(guess)
	}
}
