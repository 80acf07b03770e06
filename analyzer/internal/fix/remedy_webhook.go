package fix

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/waitlint/waitlint/analyzer/model"
)

// exemptOwnPods keeps a webhook away from the pods that serve it.
func exemptOwnPods(f *fault) []*proposal {
	stall := f.sightings[0].Stall
	if f.rule != "webhook-deadlock" || stall == nil || stall.Cause != model.Loop {
		return nil
	}
	admission := stall.Waits[slices.IndexFunc(stall.Waits, func(wait model.Wait) bool { return wait.Kind == model.ForAdmission })]
	server := admission.Waiter.Object
	p := f.propose("exempt the pods of %s from %s", server, admission.Target)
	p.advice = "exempt those pods"
	key, value, ok := f.ownLabel(p, server)
	if !ok {
		return nil
	}
	p.costs = []string{"any pod that has the same " + key + " label passes the webhook unseen"}
	for _, need := range releaseOf(f.c, server).Plan(server).Needs() {
		if need.Kind == model.ForAdmission && need.Webhook.Configuration.Ref == admission.Target && len(need.At.Path) >= 2 {
			p.Add(need.At.Object.At(need.At.Path[:2].Key("objectSelector", "matchExpressions")...),
				"- key: "+key, "  operator: NotIn", "  values:", "    - "+value)
		}
	}
	return p.only()
}

// ownLabel returns a label that no other workload of the release has, with its value as the template spells it.
func (f *fault) ownLabel(p *proposal, workload *model.Object) (key, value string, ok bool) {
	pod, path := workload.Pod()
	for _, key := range appendNew([]string{"app.kubernetes.io/name", "app"}, slices.Sorted(maps.Keys(pod.Labels))...) {
		value, has := pod.Labels[key]
		shared := slices.ContainsFunc(releaseOf(f.c, workload).Objects, func(other *model.Object) bool {
			template, _ := other.Pod()
			return other != workload && template != nil && !runsOnce(other) && labels.Set(template.Labels).Get(key) == value
		})
		// Such labels change with each version, or are on every pod that Helm makes.
		unfit := slices.Contains([]string{"chart", "helm.sh/chart", "heritage", "app.kubernetes.io/managed-by", "app.kubernetes.io/version"}, key)
		if spelling, spelt := p.Expression(workload.At(path.Key("metadata", "labels", key)...)); has && !shared && !unfit && spelt {
			return key, spelling, true
		}
	}
	return "", "", false
}
