package fix

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/model"
)

// earlierDependencies makes the regular objects that a hook needs hooks which run before it.
func earlierDependencies(f *fault) []*proposal {
	hooks := f.stuckHooks("hook-before-dependency")
	regular := f.needed(hooks, func(o *model.Object) bool { return !isHook(o) })
	if len(regular) == 0 || !all(regular, passive) {
		return nil
	}
	p := f.propose("make %s %s", f.list(regular), aOrMany(regular, "hook")+" of a lower weight")
	p.advice = "a hook of the same event"
	if doubt := f.hiddenServer(filter(hooks, func(o *model.Object) bool { return hookedOn(o, "pre-install") })); doubt != "" {
		p.harms = []string{doubt}
	}
	for _, object := range regular {
		users := filter(hooks, func(hook *model.Object) bool { return f.among(f.dependencies(hook), object) })
		if len(users) == 0 {
			users = hooks
		}
		weight := weighted(weightOf(slices.MinFunc(users, runsBefore)) - 1)
		events := hookEvents(users[0])
		if len(users) == 1 && all(events, func(e string) bool { return strings.HasSuffix(e, "-delete") }) && !f.usedElsewhere(object, users) {
			p.Annotate(object, listed(object, edit.Hook, events), weight, edit.Annotation{Key: edit.Policy, Value: "before-hook-creation,hook-succeeded"})
			continue
		}
		// Without the resource policy, the first upgrade would delete the hook as an object that has left the manifest.
		p.Annotate(object, edit.Annotation{Key: edit.Hook, Value: "pre-install,pre-upgrade,pre-rollback"}, weight,
			edit.Annotation{Key: "helm.sh/resource-policy", Value: "keep"})
		if object.Kind == "ServiceAccount" && f.usedElsewhere(object, hooks) {
			p.harms = appendNew(p.harms, "each upgrade replaces "+object.String()+", which voids the tokens of the pods that run as it")
		}
	}
	return p.only()
}

// dependencyEvents runs the hooks that a hook needs in that hook's events too.
func dependencyEvents(f *fault) []*proposal {
	hooks := f.stuckHooks("hook-order")
	lacking := f.needed(hooks, func(o *model.Object) bool {
		return isHook(o) && !runsOnce(o) && slices.ContainsFunc(hooks, func(hook *model.Object) bool {
			return !all(hookEvents(hook), func(event string) bool { return hookedOn(o, event) })
		})
	})
	if len(lacking) == 0 {
		return nil
	}
	p := f.propose("run %s in the same events as %s", f.list(lacking), f.list(hooks))
	p.advice = "in the same event as"
	for _, object := range lacking {
		var events []string
		if f.usedElsewhere(object, hooks) {
			events = hookEvents(object)
		}
		for _, hook := range hooks {
			events = append(events, hookEvents(hook)...)
		}
		p.Annotate(object, listed(object, edit.Hook, events))
	}
	return p.only()
}
