package needs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/model"
)

// admitted needs a pod to answer for a fail-closed webhook. The target is the webhook's Service.
type admitted struct {
	basic
	webhook string
}

func (admitted) kind() model.WaitKind { return model.ForAdmission }

func (admitted) traits(*Need) Traits {
	return Traits{WaitTraits: model.WaitTraits{Imposed: true, Drawn: true, AssumesTarget: true}, RacesWhile: true}
}

func (a admitted) identity() Identity { return Identity{Part: a.webhook} }

func (admitted) providers(r *Release, need *Need) []Provider {
	return reachable{level: answered}.providers(r, need)
}

// Another release may serve the webhook.
func (admitted) absence(*Release, *Need) *Absence { return nil }

func (a admitted) describe(need *Need) string {
	return fmt.Sprintf("has to be admitted by the webhook %q (failurePolicy: Fail), behind %s", a.webhook, need.Target)
}

type operation = admissionv1.OperationType

// Webhook is a fail-closed admission webhook that a Service of the cluster serves.
type Webhook struct {
	// Configuration is the object that holds it.
	Configuration *model.Object
	// Need is met while something answers for it.
	Need *Need

	rules               []admissionv1.RuleWithOperations
	namespaces, objects *metav1.LabelSelector
}

func webhooksOf(object *model.Object) []*Webhook {
	var listed []admissionv1.ValidatingWebhook
	switch api := object.API.(type) {
	case *admissionv1.ValidatingWebhookConfiguration:
		listed = api.Webhooks
	case *admissionv1.MutatingWebhookConfiguration:
		for _, w := range api.Webhooks {
			listed = append(listed, admissionv1.ValidatingWebhook{
				Name: w.Name, ClientConfig: w.ClientConfig, Rules: w.Rules, FailurePolicy: w.FailurePolicy,
				NamespaceSelector: w.NamespaceSelector, ObjectSelector: w.ObjectSelector, MatchConditions: w.MatchConditions,
			})
		}
	}
	byDefault := admissionv1.Fail
	if object.Version == "v1beta1" {
		byDefault = admissionv1.Ignore
	}
	var webhooks []*Webhook
	for i, w := range listed {
		// Match conditions are CEL, which may exempt anything.
		if ptr.Deref(w.FailurePolicy, byDefault) != admissionv1.Fail || w.ClientConfig.Service == nil ||
			len(w.MatchConditions) > 0 {
			continue
		}
		service := model.Ref{Kind: "Service", Namespace: w.ClientConfig.Service.Namespace, Name: w.ClientConfig.Service.Name}
		webhook := &Webhook{Configuration: object, rules: w.Rules, namespaces: w.NamespaceSelector, objects: w.ObjectSelector}
		webhook.Need = &Need{
			condition: admitted{webhook: w.Name}, Target: service, While: []*model.Object{object},
			Evidence: model.Proved, NeverMissing: true,
			At: object.At("webhooks", strconv.Itoa(i), "failurePolicy"),
		}
		webhooks = append(webhooks, webhook)
	}
	return webhooks
}

// HasWebhooks reports whether the release has a fail-closed webhook.
func (r *Release) HasWebhooks() bool { return len(r.webhooks) > 0 }

// Intercepting returns the webhooks that have to admit an object's creation.
func (r *Release) Intercepting(object *model.Object) []*Webhook {
	return r.admitting(admissionv1.Create, object)
}

// Guarding returns the webhooks that have to admit an object's deletion.
func (r *Release) Guarding(object *model.Object) []*Webhook {
	return r.admitting(admissionv1.Delete, object)
}

// GuardingRecord returns the webhooks that have to admit an update of the Secret in which Helm stores a revision.
// The labels are those that Helm's pkg/storage/driver/secrets.go sets.
func (r *Release) GuardingRecord() []*Webhook {
	record := labels.Set{"owner": "helm", "name": r.origin.Release, "status": "deployed", "version": "1"}
	return r.matchWebhooks(admissionv1.Update, kube.Resource{Plural: "secrets"}, r.origin.Namespace, record)
}

func (r *Release) admitting(operation operation, object *model.Object) []*Webhook {
	// The API server exempts webhook configurations, so that a broken one can be mended.
	if len(r.webhooks) == 0 || object.Group == admissionv1.GroupName {
		return nil
	}
	if kube.IsNamespace(object) { // a namespace selector sees a Namespace's own labels
		matching := r.matchWebhooks(operation, kube.Resource{Plural: "namespaces"}, "", object.Labels)
		return slices.DeleteFunc(matching, func(webhook *Webhook) bool {
			return !kube.Selects(webhook.namespaces, kube.NamespaceLabels(object.Name, object.Labels))
		})
	}
	return r.matchWebhooks(operation, r.resourceOf(kube.KindOf(object)), object.Namespace, object.Labels)
}

func (r *Release) webhookNeeds(p *Plan) []Milestone {
	var steps []Milestone
	for _, webhook := range r.matchWebhooks(admissionv1.Create, kube.Resource{Plural: "pods"}, p.Object.Namespace, p.pod) {
		need := *webhook.Need
		need.Who = "pod"
		steps = append(steps, Milestone{Need: &need})
	}
	return steps
}

func (r *Release) matchWebhooks(
	operation operation,
	resource kube.Resource,
	namespace string,
	objectLabels labels.Set,
) []*Webhook {
	var matching []*Webhook
	for _, webhook := range r.webhooks {
		namespaceLabels := kube.NamespaceLabels(namespace, nil)
		if rendered := r.Find(kube.Namespace(namespace)); rendered != nil {
			namespaceLabels = kube.NamespaceLabels(namespace, rendered.Labels)
		}
		if kube.Selects(webhook.objects, objectLabels) &&
			(namespace == "" || kube.Selects(webhook.namespaces, namespaceLabels)) &&
			slices.ContainsFunc(webhook.rules, func(rule admissionv1.RuleWithOperations) bool {
				return intercepts(rule, operation, resource, namespace)
			}) {
			matching = append(matching, webhook)
		}
	}
	return matching
}

func intercepts(rule admissionv1.RuleWithOperations, operation operation, resource kube.Resource, namespace string) bool {
	scope := ptr.Deref(rule.Scope, admissionv1.AllScopes)
	return (slices.Contains(rule.Operations, operation) || slices.Contains(rule.Operations, admissionv1.OperationAll)) &&
		(slices.Contains(rule.APIGroups, resource.Group) || slices.Contains(rule.APIGroups, "*")) &&
		(scope == admissionv1.AllScopes || (scope == admissionv1.ClusterScope) == (namespace == "")) &&
		slices.ContainsFunc(rule.Resources, func(listed string) bool {
			listed = strings.TrimSuffix(listed, "/*")
			return listed == "*" || listed == resource.Plural
		})
}
