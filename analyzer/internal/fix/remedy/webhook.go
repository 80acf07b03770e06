package remedy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// exemptWebhook keeps a webhook away from the pods that serve it, and from the release's own objects that it cannot
// answer for.
func exemptWebhook(f *Fault, rs requests) []*Proposal {
	configuration := rs[0].Subject.Object
	rs = lists.Filter(rs, func(r request) bool {
		return r.Subject.Object.Ref == configuration.Ref && r.Peer != nil && len(r.Subject.Path) >= 2
	})
	workloads := f.peers(lists.Filter(rs, func(r request) bool { return r.occurrence.Stall != nil }))
	objects := f.peers(lists.Filter(rs, func(r request) bool { return r.occurrence.Stall == nil }))
	p := f.propose("exempt %s from %s", f.List(objects...), configuration)
	var keys, expressions []string
	exempt := func(key, value string, ok bool) {
		if !ok {
			p.Refuse("no label sets these objects apart from others")
			return
		}
		expression := fmt.Sprintf("- key: %s\n  operator: NotIn\n  values:\n    - %s", key, value)
		if !slices.Contains(expressions, expression) {
			keys = lists.AppendNew(keys, key)
			expressions = append(expressions, expression)
		}
	}
	if len(objects) > 0 {
		exempt(f.sharedLabel(p, objects, "app.kubernetes.io/instance", "release", "app.kubernetes.io/name", "app"))
	}
	var webhooks []string
	for _, r := range rs {
		webhooks = lists.AppendNew(webhooks, r.Subject.Path[1])
	}
	for _, workload := range workloads {
		p.Title = "exempt the pods of " + f.List(workloads...) + " from " + configuration.String()
		exempt(f.ownLabel(p, workload))
		for _, need := range f.Plan(workload).Needs() {
			if need.Kind() == model.ForAdmission && need.While[0].Ref == configuration.Ref && len(need.At.Path) >= 2 {
				webhooks = lists.AppendNew(webhooks, need.At.Path[1])
			}
		}
	}
	loophole := "anything with the same value of the label " + strings.Join(keys, " or ")
	// A mutating webhook enforces nothing, and its own pods can never have been through it.
	if configuration.Kind == "MutatingWebhookConfiguration" && len(objects) == 0 {
		p.Catches = []string{loophole + " bypasses the webhook"}
	} else {
		p.Ask("%s may bypass the webhook", loophole)
	}
	lines := strings.Split(strings.Join(expressions, "\n"), "\n")
	for _, index := range webhooks {
		if selector := configuration.At("webhooks", index, "objectSelector"); p.Has(selector) {
			p.Add(selector.Key("matchExpressions"), lines...)
		} else {
			p.AddFallback(selector, append([]string{"matchExpressions:"}, edit.Indented(2, lines...)...)...)
		}
	}
	return p.Only()
}

// sourceText returns a field as another template can have it. Where a helper or a file hides its spelling, its
// value has to do.
func (f *Fault) sourceText(p *Proposal, site model.Site, value string) (string, bool) {
	if spelling, ok := p.Expression(site); ok {
		return spelling, true
	}
	if value == f.ReleaseName {
		return "{{ " + edit.Root + ".Release.Name }}", true
	}
	return value, !strings.Contains(value, f.ReleaseName)
}

// sharedLabel returns the first of these labels that all objects have alike, with its value as a template spells it.
func (f *Fault) sharedLabel(p *Proposal, objects []*model.Object, keys ...string) (key, value string, ok bool) {
	for _, key := range keys {
		value, has := objects[0].Labels[key]
		if !has || !lists.All(objects, func(o *model.Object) bool { return o.Labels[key] == value }) {
			continue
		}
		if spelling, spelt := f.sourceText(p, objects[0].At("metadata", "labels", key), value); spelt {
			return key, spelling, true
		}
	}
	return "", "", false
}

// ownLabel returns a label that no other workload of the release has, with its value as the template spells it.
func (f *Fault) ownLabel(p *Proposal, workload *model.Object) (key, value string, ok bool) {
	pod, path := workload.Pod()
	usual := []string{"app.kubernetes.io/name", "app"}
	for _, key := range lists.AppendNew(usual, slices.Sorted(maps.Keys(pod.Labels))...) {
		value, has := pod.Labels[key]
		shared := slices.ContainsFunc(f.ReleaseOf(workload).Objects, func(other *model.Object) bool {
			template, _ := other.Pod()
			return other != workload && template != nil && !view.RunsOnce(other) &&
				labels.Set(template.Labels).Get(key) == value
		})
		// Such labels change with each version, or are on every pod that Helm makes.
		unfit := slices.Contains([]string{"chart", "helm.sh/chart", "heritage", "app.kubernetes.io/managed-by",
			"app.kubernetes.io/version"}, key)
		if spelling, spelt := p.Expression(workload.At(path.Key("metadata", "labels", key)...)); has && !shared &&
			!unfit && spelt {
			return key, spelling, true
		}
	}
	return "", "", false
}
