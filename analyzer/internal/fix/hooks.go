package fix

import (
	"slices"
	"strconv"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

// items splits an annotation that is a list.
func items(object *model.Object, key string) []string {
	return strings.FieldsFunc(strings.ToLower(object.Annotations[key]), func(r rune) bool { return r == ',' || r == ' ' })
}

// listed joins a list as the object's annotation does.
func listed(object *model.Object, key string, list []string) edit.Annotation {
	separator := ","
	if strings.Contains(object.Annotations[key], ", ") {
		separator = ", "
	}
	return edit.Annotation{Key: key, Value: strings.Join(appendNew(nil, list...), separator)}
}

func hookEvents(object *model.Object) []string { return items(object, edit.Hook) }

func isHook(object *model.Object) bool { return len(hookEvents(object)) > 0 }

func isJob(object *model.Object) bool { return object.Kind == "Job" }

func hookedOn(object *model.Object, events ...string) bool {
	return slices.ContainsFunc(hookEvents(object), func(event string) bool { return slices.Contains(events, event) })
}

func weightOf(object *model.Object) int {
	weight, _ := strconv.Atoi(object.Annotations[edit.Weight])
	return weight
}

func weighted(weight int) edit.Annotation {
	return edit.Annotation{Key: edit.Weight, Value: strconv.Quote(strconv.Itoa(weight))}
}

// shifted returns an object's events with these actions' moved from one side to the other, as from "post" to "pre".
func shifted(object *model.Object, from, to string, actions ...string) []string {
	events := hookEvents(object)
	for i, event := range events {
		if action, ok := strings.CutPrefix(event, from+"-"); ok && slices.Contains(actions, action) {
			events[i] = to + "-" + action
		}
	}
	return events
}

// lateHooks returns the hooks that regular objects wait for in vain.
func (f *fault) lateHooks() []*model.Object {
	return f.pickOfStalls(func(stall *model.Stall) *model.Object {
		if stall.Cause != model.Later || !isHook(stall.Provider.Object) {
			return nil
		}
		return stall.Provider.Object
	}, "hook-after-wait", "unbound-volume")
}

// stuckHooks returns the hooks that lack something, for the findings of a rule.
func (f *fault) stuckHooks(rule string) []*model.Object { return filter(f.subjects(rule), isHook) }

// dependencies returns the release's objects that an object needs directly. A pod is taken to need all of its account's rights.
func (f *fault) dependencies(object *model.Object) []*model.Object {
	release := releaseOf(f.c, object)
	var found []*model.Object
	for _, need := range release.Plan(object).Needs() {
		for _, provider := range release.Providers(need) {
			if provider.Evidence >= model.Indicated && provider.Object != object && need.Kind != model.ForAdmission {
				found = f.join(found, provider.Via, provider.Object)
			}
		}
		if need.Target.Kind == "ServiceAccount" {
			found = f.join(found, slices.Concat(release.Roles(need.Target), bindings(release, need.Target))...)
		}
	}
	return found
}

func bindings(release *needs.Release, account model.Ref) []*model.Object {
	return filter(release.Objects, func(object *model.Object) bool {
		var subjects []rbacv1.Subject
		switch api := object.API.(type) {
		case *rbacv1.RoleBinding:
			subjects = api.Subjects
		case *rbacv1.ClusterRoleBinding:
			subjects = api.Subjects
		}
		return slices.ContainsFunc(subjects, func(s rbacv1.Subject) bool { return s.Kind == account.Kind && s.Name == account.Name })
	})
}

// needed returns what the objects need, directly or through others, among the objects that fit.
func (f *fault) needed(objects []*model.Object, fits func(*model.Object) bool) []*model.Object {
	found := slices.Clone(objects)
	for i := 0; i < len(found); i++ {
		found = f.join(found, filter(f.dependencies(found[i]), fits)...)
	}
	return found[len(objects):]
}

// usedElsewhere reports whether any object but the given ones needs this one.
func (f *fault) usedElsewhere(object *model.Object, users []*model.Object) bool {
	return slices.ContainsFunc(releaseOf(f.c, object).Objects, func(other *model.Object) bool {
		return !f.among(users, other) && f.among(f.dependencies(other), object)
	})
}

// together returns the hooks with the others of their events that initialise the same stores, in the order in which they run.
func (f *fault) together(hooks []*model.Object) []*model.Object {
	group := slices.Clone(hooks)
	for i := 0; i < len(group); i++ {
		for _, other := range releaseOf(f.c, group[i]).Objects {
			first, second := group[i], other
			if runsBefore(second, first) < 0 {
				first, second = second, first
			}
			if isJob(other) && hookedOn(other, hookEvents(group[i])...) && shareStore(f.c, first, second) {
				group = f.join(group, other)
			}
		}
	}
	slices.SortStableFunc(group, runsBefore)
	return group
}

func runsBefore(a, b *model.Object) int {
	if weightOf(a) != weightOf(b) {
		return weightOf(a) - weightOf(b)
	}
	return strings.Compare(a.Name, b.Name)
}

// passive reports whether an object holds no data and runs nothing, so that a hook may replace it.
func passive(object *model.Object) bool {
	return slices.Contains([]string{"ConfigMap", "Secret", "ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"}, object.Kind)
}
