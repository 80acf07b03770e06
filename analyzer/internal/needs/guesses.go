package needs

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/model"
)

// guessView shows a release to the heuristics.
type guessView struct{ *Release }

func (r *Release) guessView() guess.Release { return guessView{r} }

func (v guessView) Behind(c *guess.Container, host string) guess.Server {
	to := v.resolveHost(host, c.Pod.Object.Namespace)
	server := guess.Server{Ref: to.service}
	service := v.Find(to.service)
	if service == nil {
		server.Rendered = len(v.creations[to.service]) > 0
		return server
	}
	if api, ok := service.API.(*corev1.Service); ok {
		server.Rendered = true
		for _, port := range api.Spec.Ports {
			server.Ports = append(server.Ports, int(port.Port))
		}
	}
	for _, backend := range v.backends(service, to.pod) {
		server.Pods = append(server.Pods, v.plans[backend.Object].seen)
	}
	return server
}

func (v guessView) Has(ref model.Ref) bool { return v.Find(ref) != nil || len(v.creations[ref]) > 0 }

// Hints returns the lists that heuristics go by.
func (r *Release) Hints() *catalog.Hints { return &r.table.Hints }

func (v guessView) May(pod *guess.Pod, verb, kind string) bool {
	return v.mayUse(v.plans[pod.Object], verb, kind)
}

// addGuesses adds what the containers likely do inside their images.
func (r *Release) addGuesses() {
	pods := make([]*guess.Pod, len(r.pods))
	containers := map[*guess.Container]*container{}
	longLived := map[model.Ref]bool{}
	for _, plan := range r.pods {
		longLived[kube.Account(plan.Object)] = longLived[kube.Account(plan.Object)] || plan.LongLived
	}
	for i, plan := range r.pods {
		account := kube.Account(plan.Object)
		pods[i] = plan.seen
		plan.seen.References = plan.referenced()
		plan.seen.OwnAccount = !longLived[account] && len(r.bindings[account]) > 0 && r.Find(account) != nil
		for _, role := range r.Roles(account) {
			plan.seen.Rules = append(plan.seen.Rules, kube.RulesOf(role)...)
		}
		for _, c := range plan.containers {
			containers[c.Container] = c
		}
	}
	for _, guessed := range guess.Read(r.guessView(), r.origin.Naming, pods) {
		c := containers[guessed.Container]
		if guessed.By == guess.WaitingMode {
			c.plan.unresolved = slices.DeleteFunc(c.plan.unresolved, func(need *Need) bool { return need.Who == c.who() })
		}
		switch steps := r.guessedSteps(c, guessed); guessed.When {
		case guess.AtStart:
			c.steps = append(steps, c.steps...)
		case guess.AtProbe:
			c.readiness = append(c.readiness, steps...)
		case guess.AtExit:
			c.exit = append(c.exit, steps...)
		default:
			c.steps = append(c.steps, steps...)
		}
	}
	for _, plan := range r.pods {
		plan.dropGuessesAgainstItself()
	}
}

// guessedSteps is the one way from a guess about a container to a milestone, whose evidence is the heuristic's.
func (r *Release) guessedSteps(c *container, guessed guess.Guess) []Milestone {
	if guessed.Provision != nil {
		return r.guessedProvision(c, guessed)
	}
	need := r.guessedNeed(c, guessed)
	if need == nil {
		return nil
	}
	need.Evidence = guessed.By.Evidence()
	need.Heuristic = string(guessed.By)
	need.Explicit = guessed.By == guess.OwnProgramGate || guessed.By == guess.WaitingMode
	need.At = guessed.At
	return []Milestone{{Need: need}}
}

// reasonOf returns the clause that says why something was guessed, with its comma.
func reasonOf(guessed guess.Guess) string {
	if guessed.Why == "" {
		return ""
	}
	return ", " + guessed.Why
}

func (r *Release) guessedProvision(c *container, guessed guess.Guess) []Milestone {
	provision := r.provision(c, *guessed.Provision, guessed.By.Evidence(), guessed.At)
	if provision == nil {
		return nil
	}
	provision.Heuristic = string(guessed.By)
	provision.Speculative = guessed.Speculative
	switch {
	case provision.Creates.Name != "":
		provision.What = "may create " + provision.Creates.String() + reasonOf(guessed)
	case guessed.By.Evidence() == model.Possible && provision.Store.Kind != "":
		provision.What = "runs a program that may set that up"
	case guessed.By == guess.SelfSetup:
		provision.Store.Servers = []string{c.plan.Object.String()}
	}
	return []Milestone{{Gives: provision}}
}

// guessedNeed returns the need that is guessed, in words that show the guess. It returns nil if the target cannot be known.
func (r *Release) guessedNeed(c *container, guessed guess.Guess) *Need {
	switch guessed.Need.Kind {
	case model.ForExit:
		return &Need{condition: exits{why: guessed.Why}, Who: c.who()}
	case model.ForLeadership:
		return &Need{condition: leads{}, Who: c.who(), NeverMissing: true}
	}
	need := r.need(c, *guessed.Need, c.who())
	if need == nil {
		return nil
	}
	switch wanted := need.condition.(type) {
	case permitted:
		need.condition = permitted{} // an unknown program may bring a token of its own
		need.phrasing.verb = "likely calls the Kubernetes API as"
	case reachable:
		need.phrasing = phrasing{verb: "connects to", remark: reasonOf(guessed)}
	case exists:
		need.phrasing = phrasing{verb: "likely reads", remark: reasonOf(guessed)}
	case storeSetUp:
		if guessed.Image != "" {
			wanted.Servers = nil
			wanted.Image = guessed.Image
			need.condition = wanted
		}
		switch {
		case guessed.By == guess.OwnProgramGate: // the wait is plain to see
		case guessed.By.Evidence() == model.Indicated:
			need.phrasing = phrasing{verb: "likely needs", remark: reasonOf(guessed)}
		default:
			need.phrasing = phrasing{verb: "may need", remark: reasonOf(guessed)}
		}
	}
	return need
}

// HasPossibleLinks reports whether a stall could rest on less than a positive sign.
func (r *Release) HasPossibleLinks() bool {
	return slices.ContainsFunc(r.Objects, func(object *model.Object) bool {
		plan := r.plans[object]
		return (plan.HasPods() || plan.IsClaim()) && slices.ContainsFunc(plan.Milestones, func(milestone Milestone) bool {
			return milestone.Need != nil && r.isOnlyPossible(milestone.Need)
		})
	})
}

func (r *Release) isOnlyPossible(need *Need) bool {
	providers := r.Providers(need)
	if len(providers) == 0 {
		absence, missing := r.Missing(need)
		return missing && min(absence.Evidence, need.Evidence) == model.Possible
	}
	return need.Evidence == model.Possible || slices.ContainsFunc(providers, func(provider Provider) bool {
		return provider.Evidence == model.Possible && !provider.Speculative
	})
}

// RunsApplication reports whether a new version of the application is likely to change a Job's
// image. A chart that looks the Job up can be expected to deal with that itself.
func (r *Release) RunsApplication(job *Plan) bool {
	pods := make([]*guess.Pod, len(r.pods))
	for i, plan := range r.pods {
		pods[i] = plan.seen
	}
	lookedUp := r.origin.LookedUp != nil && r.origin.LookedUp(job.Object.Ref)
	return job.HasPods() && !lookedUp && r.origin.RunsApplication(job.seen, pods, &r.table.Hints)
}

// referenced lists the Secrets and ConfigMaps without which the pod cannot run.
func (p *Plan) referenced() []model.Ref {
	steps := p.mountReferences()
	for _, c := range p.containers {
		steps = append(steps, c.envReferences()...)
	}
	refs := make([]model.Ref, len(steps))
	for i, step := range steps {
		refs[i] = step.Need.Target
	}
	return refs
}

// dropGuessesAgainstItself removes the guessed needs for what the pod itself provides.
func (p *Plan) dropGuessesAgainstItself() {
	var own []Milestone
	for _, c := range p.containers {
		own = append(own, slices.DeleteFunc(slices.Clone(c.steps), func(step Milestone) bool { return step.Gives == nil })...)
	}
	for _, c := range p.containers {
		c.steps = slices.DeleteFunc(c.steps, func(step Milestone) bool {
			return step.Need != nil && !step.Need.Evidence.Certain() && providedBy(own, step.Need)
		})
	}
}

func providedBy(steps []Milestone, need *Need) bool {
	return slices.ContainsFunc(steps, func(step Milestone) bool { return step.Gives != nil && step.Gives.meets(need) })
}
