package needs

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// permitted needs RBAC to allow a request of the target, which is a ServiceAccount.
type permitted struct {
	basic
	// access has no verb where any use of the API is meant. alternative is a request that does as well, if it has a verb.
	access, alternative kube.Access
	// tokenless says that the container has no token with which to ask.
	tokenless bool
	// unsure says that a role may allow the request under a name that cannot be told.
	unsure bool
}

func (permitted) kind() model.WaitKind { return model.ForPermission }

// A permission is a part of the wait that needs it, so it is neither counted nor drawn by itself.
func (permitted) traits(*Need) Traits { return Traits{CrossesReleases: true} }

func (p permitted) identity() Identity {
	a := p.access
	return Identity{Part: strings.Join([]string{a.Verb, a.Resource.Group, a.Resource.Plural, a.Namespace, a.Name}, "/")}
}

func (p permitted) providers(r *Release, need *Need) []Provider {
	if p.tokenless {
		return nil
	}
	return p.grants(r, need.Target)
}

// grants returns the bindings that let an account make the request.
func (p permitted) grants(r *Release, account model.Ref) []Provider {
	// An account that the chart does not create may have rights from elsewhere.
	evidence := certainUnless(!r.Has(account))
	namespaceKnown := p.access.Verb != "" && p.access.Resource.Kind != ""
	var providers []Provider
	for _, b := range slices.Concat(r.bindings[account], r.bindings[kube.EveryAccount()]) {
		if namespaceKnown && b.object.Kind == "RoleBinding" && b.object.Namespace != p.access.Namespace {
			continue
		}
		provider := reaching(b.object, Exists)
		provider.Evidence = evidence
		if len(b.roles) == 0 { // one of the cluster's own roles, whose rules cannot be seen
			providers = append(providers, provider)
		}
		for _, role := range b.roles {
			if p.allowedBy(role) {
				provider.Via = []*model.Object{role}
				providers = append(providers, provider)
			}
		}
	}
	return providers
}

func (p permitted) allowedBy(role *model.Object) bool {
	if p.access.Verb == "" || kube.Allows(role, p.access) {
		return true
	}
	return p.alternative.Verb != "" && kube.Allows(role, p.alternative)
}

func (p permitted) absence(r *Release, need *Need) *Absence {
	created := r.Has(need.Target)
	switch {
	case need.NeverMissing:
		return nil
	case p.tokenless:
		return because(model.Indicated, "automountServiceAccountToken is false, so the pod has no token")
	case len(r.bindings[need.Target]) > 0:
		absence := because(certainUnless(!created),
			"no Role or ClusterRole that the release binds to that ServiceAccount allows it")
		absence.Related = r.Roles(need.Target)
		return absence
	case created || need.Target.Name == "default":
		// With no RBAC at all, the user may be expected to bring it.
		return because(model.Indicated, "the release binds no Role or ClusterRole to that ServiceAccount")
	}
	return nil
}

func (p permitted) describe(need *Need) string {
	if p.access.Verb == "" {
		return "calls the Kubernetes API as " + need.Target.String()
	}
	return fmt.Sprintf("uses %s to %s %s", need.Target, p.access.Verb, p.access.Resource.Plural)
}

// permission returns the need's condition, which is the zero value for a need of another kind.
func (n *Need) permission() permitted {
	p, _ := n.condition.(permitted)
	return p
}

// Access returns the request that has to be allowed. It has no verb if the need is not for one particular request.
func (n *Need) Access() kube.Access { return n.permission().access }

// permissionNeed completes a need for a request under the pod's account.
func (r *Release) permissionNeed(c *container, need *Need, named tools.Need) *Need {
	if !shell.Known(named.Object.Resource) || c.secret(named.Object.Resource) {
		return nil
	}
	need.Target = kube.Account(c.plan.Object)
	wanted := permitted{tokenless: r.lacksToken(c)}
	if named.Verb != "" {
		namespace := need.Target.Namespace
		if named.Object.Namespace != "" && shell.Known(named.Object.Namespace) {
			namespace = named.Object.Namespace
		}
		wanted.access = accessOf(named, namespace)
		if named.Or != nil {
			wanted.alternative = accessOf(*named.Or, namespace)
		}
		// A short name of a custom resource cannot be told from a missing rule.
		if wanted.access.Resource.Kind == "" && len(r.bindings[need.Target]) > 0 {
			anyVerb := wanted
			anyVerb.access.Verb = rbacv1.VerbAll
			wanted.unsure = len(anyVerb.providers(r, need)) == 0
		}
	}
	need.condition = wanted
	need.NeverMissing = need.NeverMissing || wanted.unsure
	return need
}

func accessOf(named tools.Need, namespace string) kube.Access {
	return kube.Access{
		Verb:      named.Verb,
		Resource:  kube.ResourceNamed(named.Object.Resource),
		Namespace: namespace,
		Name:      named.Object.Name,
		AnyName:   !shell.Known(named.Object.Name),
	}
}

// lacksToken reports whether a container has no credentials for the API at all.
func (r *Release) lacksToken(c *container) bool {
	template, _ := c.plan.Object.Pod()
	automount := template.Spec.AutomountServiceAccountToken
	if account := r.Find(kube.Account(c.plan.Object)); automount == nil && account != nil {
		if api, ok := account.API.(*corev1.ServiceAccount); ok {
			automount = api.AutomountServiceAccountToken
		}
	}
	return !ptr.Deref(automount, true) && !slices.ContainsFunc(c.Spec.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return strings.Contains(mount.MountPath, "serviceaccount") || strings.Contains(mount.MountPath, "kube")
	})
}
