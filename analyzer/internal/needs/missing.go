package needs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Missing judges a need that has no provider. Absence alone proves nothing, so it returns
// false, and the need counts as met from outside, unless the chart shows that it was meant to meet it.
func (r *Release) Missing(need *Need) (sign string, evidence model.Evidence, missing bool) {
	if account := r.meantAccount(need); account != nil {
		return fmt.Sprintf("the release has no such account, while nothing uses its %s", account), model.Indicated, true
	}
	if need.Incidental || r.origin.Incomplete && need.Kind != model.ForExit {
		return "", model.Possible, false
	}
	switch need.Kind {
	case model.ForExit:
		return "", model.Proved, true
	case model.ForConsumer:
		return "no pod of the release mounts it", model.Indicated, true
	case model.ForPermission:
		return r.missingPermission(need)
	}
	sign = r.meantToExist(need)
	return sign, model.Indicated, sign != ""
}

func (r *Release) missingPermission(need *Need) (string, model.Evidence, bool) {
	created, bound := r.Find(need.Target) != nil, len(r.bindings[need.Target]) > 0
	switch {
	case need.Tokenless:
		return "automountServiceAccountToken is false, so the pod has no token", model.Indicated, true
	case bound:
		return "no role that the release binds to it allows that", certainUnless(!created), true
	case created || need.Target.Name == "default":
		// With no RBAC at all, the user may be expected to bring it.
		return "the release binds no role to it", model.Indicated, true
	}
	return "", model.Possible, false
}

// suspicious reports whether a need is a wait inside the release's own namespace.
func (r *Release) suspicious(need *Need) bool {
	return !need.Incidental && need.Explicit && need.Target.Namespace == r.origin.Namespace
}

func (r *Release) meantToExist(need *Need) string {
	kind, name := need.Target.Kind, need.Target.Name
	if !r.suspicious(need) || !slices.Contains([]string{"Job", "Service", "Pod", "Deployment", "StatefulSet", "DaemonSet"}, kind) {
		return ""
	}
	if service := r.Find(need.Target); service != nil && r.lacksPort(service, need) {
		return fmt.Sprintf("that Service has no port %d", need.Port)
	} else if service != nil {
		return "that Service selects no pod of the release"
	}
	if need.Selector != nil {
		name = need.Selector.String()
	}
	if r.operatorMayMake(name) {
		return ""
	}
	if nearest := r.Nearest(need); nearest != nil {
		return fmt.Sprintf("the release has no such %s, but it has %s", kind, nearest)
	}
	words := nameWords(name)
	switch {
	case hasWords(words, nameWords(r.origin.Release)) || len(words) > 1 && strings.HasPrefix(name, r.origin.Chart+"-"):
		return fmt.Sprintf("it is named like a part of this release, which has no such %s", kind)
	case kind == "Job" && len(r.byKind["CronJob"]) == 0:
		return "the release has no such Job"
	}
	return ""
}

// lacksPort reports whether a wait dials a port that a cluster IP does not forward. A headless name leads to the pods themselves.
func (r *Release) lacksPort(service *model.Object, need *Need) bool {
	api, ok := service.API.(*corev1.Service)
	return ok && need.Kind == model.ForAnswer && need.Port != 0 && need.Pod == "" && r.suspicious(need) && len(api.Spec.Ports) > 0 &&
		api.Spec.ClusterIP != corev1.ClusterIPNone && api.Spec.Type != corev1.ServiceTypeExternalName &&
		!slices.ContainsFunc(api.Spec.Ports, func(port corev1.ServicePort) bool { return int(port.Port) == need.Port })
}

// meantAccount returns the account that a pod was meant to run as: the pod names one that the
// release lacks, and this one has a name like it, no pods and no roles.
func (r *Release) meantAccount(need *Need) *model.Object {
	if need.Kind != model.ForObject || need.Target.Kind != "ServiceAccount" || need.Explicit || r.origin.Incomplete {
		return nil
	}
	for _, account := range r.byKind["ServiceAccount"] {
		alike := hasWords(nameWords(account.Name), nameWords(need.Target.Name)) || hasWords(nameWords(need.Target.Name), nameWords(account.Name))
		unbound := len(r.bindings[account.Ref]) == 0
		sign := unbound && alike && len(r.bindings[need.Target]) > 0 || r.slipFor(need.Target, account)
		if sign && account.Namespace == need.Target.Namespace && !slices.ContainsFunc(r.pods, func(p *Plan) bool { return p.account() == account.Ref }) {
			return account
		}
	}
	return nil
}

// Nearest returns the object whose name a need seems to have missed, or nil.
func (r *Release) Nearest(need *Need) *model.Object {
	if account := r.meantAccount(need); account != nil || r.Find(need.Target) != nil {
		return account
	}
	for _, object := range r.byKind[need.Target.Kind] {
		if r.slipFor(need.Target, object) {
			return object
		}
	}
	return nil
}

// slipFor reports whether a name looks like a slip for that of another object: a letter or two
// apart, or with the release's or the chart's name left out or put in.
func (r *Release) slipFor(ref model.Ref, object *model.Object) bool {
	bare := func(name string) []string {
		own := nameWords(r.origin.Release + "-" + r.origin.Chart)
		return slices.DeleteFunc(nameWords(name), func(word string) bool { return slices.Contains(own, word) })
	}
	wanted := bare(ref.Name)
	prefixed := len(wanted) > 0 && slices.Equal(bare(object.Name), wanted)
	return object.Ref != ref && (prefixed || len(ref.Name) >= 8 && levenshtein.ComputeDistance(object.Name, ref.Name) <= 2)
}

func nameWords(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-.,=/", r) })
}

func hasWords(words, run []string) bool {
	return strings.Contains("-"+strings.Join(words, "-")+"-", "-"+strings.Join(run, "-")+"-")
}

// operatorMayMake knows that operators name what they make after their custom resource.
func (r *Release) operatorMayMake(name string) bool {
	return slices.ContainsFunc(r.operated, func(resource *model.Object) bool { return hasWords(nameWords(name), nameWords(resource.Name)) })
}

// isOperated is true of custom resources, but for the common ones that make no workloads.
func isOperated(object *model.Object) bool {
	passive := containsAny(object.Group, ".k8s.io", "cert-manager.io", "istio.io", "traefik", "external-secrets.io", "keda.sh", "cilium.io", "openshift.io") ||
		containsAny(object.Kind, "Monitor", "Rule", "Secret", "Dashboard", "Config")
	return strings.Contains(object.Group, ".") && !passive
}

// selectsNothing reports whether a Service's selector matches no pod, and no operator could make one.
func (r *Release) selectsNothing(service *model.Object) bool {
	api, ok := service.API.(*corev1.Service)
	if !ok || len(api.Spec.Selector) == 0 || len(r.operated) > 0 || api.Spec.Type == corev1.ServiceTypeExternalName || len(r.backends(service, "")) > 0 {
		return false
	}
	selector := labels.SelectorFromValidatedSet(api.Spec.Selector)
	return !slices.ContainsFunc(r.pods, func(plan *Plan) bool { return selector.Matches(plan.pod) })
}
