package remedy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// grant is what an account lacks on one resource.
type grant struct {
	kube.Resource
	verbs []string
}

func (g grant) rule() []string {
	return []string{
		fmt.Sprintf("- apiGroups: [%q]", g.Group),
		fmt.Sprintf("  resources: [%q]", g.Plural),
		fmt.Sprintf(`  verbs: ["%s"]`, strings.Join(g.verbs, `", "`)),
	}
}

// isHarmless reports whether the grant only reads, and reads no Secret.
func (g grant) isHarmless() bool {
	return g.Plural != "secrets" && len(lists.Without(g.verbs, []string{"get", "list", "watch"})) == 0
}

func describeGrants(grants []grant) string {
	var parts []string
	for _, g := range grants {
		parts = append(parts, strings.Join(g.verbs, ", ")+" on "+g.Plural)
	}
	return strings.Join(parts, " and ")
}

// lackingRights returns the pods that run as a wait's account and lack rights, and those rights.
func (f *Fault) lackingRights(root model.Wait) (pods []*model.Object, grants []grant) {
	release := f.ReleaseOf(root.Waiter.Object)
	for _, object := range release.Objects {
		for _, need := range release.Plan(object).Needs() {
			access := need.Access()
			if need.Kind() != model.ForPermission || need.Target != root.Target || need.NeverMissing ||
				access.Verb == "" || len(release.Providers(need)) > 0 {
				continue
			}
			i := slices.IndexFunc(grants, func(g grant) bool { return g.Resource == access.Resource })
			if i < 0 {
				i = len(grants)
				grants = append(grants, grant{Resource: access.Resource})
			}
			pods = f.Join(pods, object)
			grants[i].verbs = lists.AppendNew(grants[i].verbs, access.Verb)
			// A wait that lists goes on to watch, and without that right it only logs errors.
			if access.Verb == "list" {
				grants[i].verbs = lists.AppendNew(grants[i].verbs, "watch")
			}
		}
	}
	return pods, grants
}

func grantAccess(f *Fault, rs requests) []*Proposal {
	root := rs[0].occurrence.Stall.Root()
	pods, grants := f.lackingRights(root)
	if len(grants) == 0 {
		return nil
	}
	proposals := slices.Concat(f.grantVerbs(root.Target, pods, grants), f.ownRole(root.Target, pods, grants))
	if !lists.All(grants, grant.isHarmless) {
		for _, p := range proposals {
			p.Ask("%s may be granted %s", root.Target, describeGrants(grants))
		}
	}
	return proposals
}

// grantVerbs adds what is missing to a role that the account has.
func (f *Fault) grantVerbs(account model.Ref, pods []*model.Object, grants []grant) []*Proposal {
	roles := f.ReleaseOf(pods[0]).Roles(account)
	if len(roles) == 0 {
		return nil
	}
	role := slices.MinFunc(roles, func(a, b *model.Object) int { return misfit(a, grants[0]) - misfit(b, grants[0]) })
	p := f.propose("allow %s in %s", describeGrants(grants), role)
	f.noteReach(p, role, account, grants)
	for _, g := range grants {
		rules := kube.RulesOf(role)
		i := slices.IndexFunc(rules, func(rule rbacv1.PolicyRule) bool {
			return slices.Contains(rule.Resources, g.Plural)
		})
		if i >= 0 && len(rules[i].Resources) == 1 && len(rules[i].ResourceNames) == 0 &&
			(g.Kind == "" || slices.Contains(rules[i].APIGroups, g.Group)) {
			p.Extend(role.At("rules", strconv.Itoa(i), "verbs"), lists.Filter(g.verbs, func(verb string) bool {
				return !slices.Contains(rules[i].Verbs, verb)
			})...)
			continue
		}
		if g.Kind == "" && g.Group == "" {
			if i < 0 || len(rules[i].APIGroups) != 1 {
				p.Refuse("the API group of %s is not known", g.Plural)
				break
			}
			g.Group = rules[i].APIGroups[0]
		}
		p.Add(role.At("rules"), g.rule()...)
	}
	return p.Only()
}

// noteReach says who else gains the new rights, and where. A role that would reach much further than it must is the
// last resort.
func (f *Fault) noteReach(p *Proposal, role *model.Object, account model.Ref, grants []grant) {
	var others []string
	everywhere := false
	for _, binding := range f.ReleaseOf(role).Objects {
		if ref, subjects := bound(binding); ref.Kind == role.Kind && ref.Name == role.Name {
			everywhere = everywhere || binding.Kind == "ClusterRoleBinding"
			isOther := func(s rbacv1.Subject) bool { return s.Name != account.Name }
			for _, subject := range lists.Filter(subjects, isOther) {
				others = lists.AppendNew(others, subject.Kind+"/"+subject.Name)
			}
		}
	}
	if everywhere {
		p.Catches = append(p.Catches,
			fmt.Sprintf("%s is bound for the whole cluster, so this allows %s in every namespace", role,
				describeGrants(grants)))
		p.LastResort = !lists.All(grants, func(g grant) bool { return g.ClusterWide || misfit(role, g) == 0 })
	}
	if p.LastResort {
		p.Ask("%s may do that in every namespace", account)
	}
	if len(others) > 0 {
		p.Catches = append(p.Catches, fmt.Sprintf("%s gains these permissions too", view.InWords(others)))
	}
}

// misfit ranks roles: one that has the resource already, and then one that reaches no further than it must.
func misfit(role *model.Object, g grant) int {
	hasResource := func(rule rbacv1.PolicyRule) bool { return slices.Contains(rule.Resources, g.Plural) }
	switch {
	case slices.ContainsFunc(kube.RulesOf(role), hasResource):
		return 0
	case (role.Kind == "ClusterRole") == g.ClusterWide:
		return 1
	}
	return 2
}

const waiterSuffix = "-waiter"

// ownRole adds a Role and its binding, and an account where the pod has none.
func (f *Fault) ownRole(account model.Ref, pods []*model.Object, grants []grant) []*Proposal {
	if slices.ContainsFunc(grants, func(g grant) bool { return g.ClusterWide || g.Kind == "" && g.Group == "" }) {
		return nil
	}
	p := f.propose("give %s a Role that allows %s", f.List(pods...), describeGrants(grants))
	if stray := f.strayBinding(pods[0], grants[0]); stray != nil {
		p.Ask("%s is not meant for %s; if it is, correct its subject instead, which names no account of the chart",
			stray, account)
	}
	if account.Name != "default" {
		pods = pods[:1]
	}
	// shared is the name of an account that is rendered whatever the values, for the further pods to use.
	var shared string
	for _, pod := range pods {
		_, path := pod.Pod()
		field := pod.At(path.Key("spec", "serviceAccountName")...)
		if shared != "" && f.SameChart(pod, pods[0]) && !view.IsHook(pod) {
			p.Set(field, account.Name, shared)
			continue
		}
		conditions, complete := p.Conditions(pod.At("kind"))
		portable, isPortable := p.Expression(pod.At("metadata", "name"))
		if pod == pods[0] && complete && len(conditions) == 0 && isPortable {
			shared = portable + waiterSuffix
		}
		name := p.Spelling(pod.At("metadata", "name")) + waiterSuffix
		head := func(apiVersion, kind string) []string {
			return append([]string{"apiVersion: " + apiVersion, "kind: " + kind}, companionMetadata(p, pod, name)...)
		}
		var documents [][]string
		subject := name
		if account.Name == "default" {
			documents = append(documents, head("v1", "ServiceAccount"))
			p.Set(field, account.Name, name)
			p.Catches = []string{"the pod loses what the default ServiceAccount has, such as image pull secrets"}
		} else {
			subject = p.Spelling(field)
		}
		role := append(head(rbacv1.SchemeGroupVersion.String(), "Role"), "rules:")
		for _, g := range grants {
			role = append(role, edit.Indented(2, g.rule()...)...)
		}
		p.Prepend(pod, append(documents, role,
			append(head(rbacv1.SchemeGroupVersion.String(), "RoleBinding"),
				bindingFields("Role", name, subject)...))...)
	}
	return p.Only()
}

// strayBinding returns a binding whose role is about the same resource, and none of whose accounts is rendered.
func (f *Fault) strayBinding(pod *model.Object, g grant) *model.Object {
	objects := f.ReleaseOf(pod).Objects
	for _, binding := range objects {
		ref, subjects := bound(binding)
		isItsRole := func(o *model.Object) bool { return o.Kind == ref.Kind && o.Name == ref.Name && misfit(o, g) == 0 }
		isItsAccount := func(o *model.Object) bool {
			return slices.ContainsFunc(subjects, func(s rbacv1.Subject) bool {
				return s.Kind == o.Kind && s.Name == o.Name
			})
		}
		if slices.ContainsFunc(objects, isItsRole) && !slices.ContainsFunc(objects, isItsAccount) {
			return binding
		}
	}
	return nil
}

func bindingFields(kind, role, account string) []string {
	return []string{"roleRef:", "  apiGroup: " + rbacv1.GroupName, "  kind: " + kind, "  name: " + role, "subjects:",
		"  - kind: ServiceAccount", "    name: " + account}
}

// companionMetadata is that of an object which has to be there whenever a pod runs.
func companionMetadata(p *Proposal, pod *model.Object, name string) []string {
	lines := []string{"metadata:", "  name: " + name}
	if namespace := pod.At("metadata", "namespace"); p.Has(namespace) {
		lines = append(lines, "  namespace: "+p.Spelling(namespace))
	}
	if view.HookedOn(pod, "pre-install", "pre-upgrade", "pre-rollback", "post-delete") {
		lines = slices.Concat(lines, []string{"  annotations:"},
			edit.Indented(4, edit.Lines(annotationsBefore(p, []*model.Object{pod})...)...))
	}
	return lines
}
