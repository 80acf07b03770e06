package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

func releaseCycle() model.Rule {
	return model.Rule{
		Name:    "release-cycle",
		Summary: "releases wait for each other, through their declared order or the waits of their pods",
		CheckCluster: func(cluster *model.Cluster) []model.Fault {
			var faults []model.Fault
			for _, deadlock := range cluster.Deadlocks {
				faults = append(faults, explainReleaseCycle(deadlock))
			}
			return faults
		},
	}
}

func explainReleaseCycle(deadlock model.Deadlock) model.Fault {
	links := throughGates(deadlock.Links)
	fault := model.Fault{Severity: model.Warning, Cycle: true, At: links[0].From.Object.At()}
	if at := slices.IndexFunc(
		links,
		func(l model.ReleaseEdge) bool { return l.Order != nil && l.Order.Kind <= model.Needs },
	); at >= 0 {
		fault.At = links[at].At
	}
	var names []string
	var objects []model.Ref
	for _, l := range links {
		if !slices.Contains(fault.Causes, l.From.Ref) {
			fault.Causes = append(fault.Causes, l.From.Ref)
			names = append(names, l.From.String())
		}
		if l.Order == nil {
			objects = append(objects, l.Provider.Ref, l.Wait.Waiter.Object.Ref)
			fault.Links = append(fault.Links, crossingLinks(l)...)
			fault.Remedies = append(fault.Remedies, orderRemedy(l))
			continue
		}
		if l.From.Ref != l.To.Ref || len(links) == 1 {
			fault.Links = append(fault.Links, orderLink(l))
		}
		if l.Order.Kind <= model.Needs {
			fault.Remedies = append(fault.Remedies,
				remedy(model.Reorder, l.At, l.To.Object, "take %s out of the %s of %s", l.To, orderField(l.From), l.From))
		}
	}
	fault.Objects = slices.Concat(fault.Causes, objects)
	fault.Symptom = cycleSymptom(links)
	never := "may never be ready"
	if deadlock.Certain {
		fault.Severity = model.Error
		never = "can never be ready"
	}
	fault.Message = fmt.Sprintf("%s waits for itself, and so %s", names[0], never)
	if len(names) > 1 {
		const most = 4
		fault.Message = fmt.Sprintf("%s wait for each other, and so %s", model.InWords(names, most), never)
	}
	if !slices.ContainsFunc(links, func(l model.ReleaseEdge) bool { return l.Order != nil }) {
		fault.Remedies = []model.Remedy{advice("drop one of the waits, or let it time out and continue")}
	}
	return fault
}

// cycleSymptom tells of the first release that never begins, or else of the first object that hangs.
func cycleSymptom(links []model.ReleaseEdge) model.Symptom {
	var symptom model.Symptom
	for _, l := range slices.Backward(links) {
		switch {
		case l.Order == nil:
			symptom.Workaround = fmt.Sprintf("apply the manifests of %s by hand", l.To)
			symptom.Cluster = cmp.Or(symptom.Cluster, fmt.Sprintf("%s never becomes ready", l.Wait.Waiter.Object))
			if l.Wait.Kind == model.ForDefinition {
				symptom.Cluster = fmt.Sprintf("%s fails, as the cluster does not know the kind %s",
					l.From, l.Wait.Waiter.Object.Kind)
			}
		case l.Order.Kind == model.DependsOn:
			symptom.Cluster = fmt.Sprintf(`flux get shows "dependency '%s/%s' is not ready" for %s`,
				l.To.Namespace, l.To.Name, l.From)
		case l.From.Kind == "Release":
			symptom.Cluster = fmt.Sprintf("helmfile sync fails, and never gets to %s", l.From)
		case l.Order.Kind == model.EarlierWave || l.Order.Kind == model.EarlierStep:
			symptom.Cluster = fmt.Sprintf("%s does not become healthy, and %s is never synced", l.To, l.From)
		}
	}
	return symptom
}

// throughGates joins a wait for a gate with the gate's wait for the release that holds it up.
func throughGates(links []model.ReleaseEdge) []model.ReleaseEdge {
	var joined []model.ReleaseEdge
	for i, l := range links {
		if l.From.Kind == "" {
			continue
		}
		for next := i + 1; l.To.Kind == ""; next++ {
			l.To = links[next%len(links)].To
		}
		joined = append(joined, l)
	}
	if len(joined) == 0 {
		return links
	}
	return joined
}

// orderSentences take the release that waits, and the one that it waits for.
var orderSentences = map[model.OrderKind]string{
	model.DependsOn:    "%s depends on %s, and starts only once that is ready",
	model.Needs:        "%s needs %s, and starts only once Helm has installed that",
	model.AppliedBy:    "%s is applied by %s, which applies all of its objects or none",
	model.HealthCheck:  "%s is ready only once %s is",
	model.Gathers:      "%s is ready only once %s is",
	model.EarlierWave:  "%s is in a later sync wave than %s, and starts only once that is healthy",
	model.EarlierStep:  "%s is in a later step than %s, and starts only once that is healthy",
	model.EarlierGroup: "%s is in a later group than %s, and helmfile waits for a whole group",
	model.EarlierFile:  "%s is in a later helmfile than %s, and starts only once Helm has installed that",
}

func orderLink(l model.ReleaseEdge) model.Link {
	if l.Order.Kind == model.TakesFrom {
		return link(l.At, "%s cannot start without %s, which %s applies", l.From, l.Order.Name, l.To)
	}
	return link(l.At, orderSentences[l.Order.Kind], l.From, l.To)
}

// crossingLinks leads from a release, through one of its objects, to the release that this needs.
func crossingLinks(l model.ReleaseEdge) []model.Link {
	waiter := l.Wait.Waiter.Object
	need := waitLink(*l.Wait, waiter)
	if l.Wait.Kind == model.ForAdmission {
		need = link(waiter.At("kind"), "it %s", l.Wait.What)
	}
	makes := "is part of"
	if l.Wait.Kind != model.ForAdmission && l.Provider.Kind != l.Wait.Target.Kind {
		makes = "provides that, and is part of"
	}
	return []model.Link{
		link(l.From.Object.At(), "%s applies %s", l.From, waiter), need,
		link(l.To.Object.At(), "%s %s %s", l.Provider, makes, l.To),
	}
}

func orderField(member *model.Member) string {
	if member.Kind == "Release" {
		return "needs"
	}
	return "dependsOn"
}

// orderRemedy puts the release that needs something after the one that makes it.
func orderRemedy(l model.ReleaseEdge) model.Remedy {
	reorder := func(format string, args ...any) model.Remedy {
		return remedy(model.Reorder, l.From.Object.At(), l.To.Object, format, args...)
	}
	switch l.From.Kind {
	case "Application":
		const inWaves = "put %s in a later sync wave than %s, under one parent"
		if l.From.Wave != nil && l.From.Wave.ChecksHealth {
			return reorder(inWaves, l.From, l.To)
		}
		return reorder(inWaves+", and give Applications a health check in argocd-cm", l.From, l.To)
	case l.To.Kind:
		return reorder("add %s to the %s of %s", l.To, orderField(l.From), l.From)
	case "Kustomization":
		return reorder("apply %s from a Kustomization that depends on the one of %s, and give that one wait: true",
			l.Wait.Waiter.Object, l.To)
	}
	return reorder("have the Kustomization of %s depend on %s", l.From, l.To)
}
