package fix

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/model"
)

// preHook runs post hooks before the regular objects, with the hooks that they need.
func preHook(f *fault) []*proposal {
	hooks := f.together(f.lateHooks())
	if len(hooks) == 0 || f.rule != "hook-after-wait" {
		return nil
	}
	event := "pre-upgrade"
	if onInstall(hooks[0]) {
		event = "pre-install"
	}
	p := f.propose("make %s %s", f.list(hooks), aOrMany(hooks, event+" hook"))
	p.advice, p.doubt, p.longShot = "make it a pre-install hook", f.hiddenServer(hooks), true
	moving := append(slices.Clone(hooks), f.needed(hooks, isHook)...)
	for _, hook := range moving {
		events := shifted(hook, "post", "pre", "install", "upgrade", "rollback")
		if passive(hook) && !f.among(hooks, hook) && f.usedElsewhere(hook, moving) {
			events = append(events, hookEvents(hook)...)
		}
		p.Annotate(hook, listed(hook, edit.Hook, events))
	}
	return p.only()
}

// postHook runs a pre hook after the regular objects that it needs.
func postHook(f *fault) []*proposal {
	hooks := f.together(filter(f.stuckHooks("hook-before-dependency"), func(o *model.Object) bool { return hookedOn(o, "pre-install") }))
	if len(hooks) == 0 {
		return nil
	}
	p := f.propose("make %s %s", f.list(hooks), aOrMany(hooks, "post-install hook"))
	p.harms = []string{"with --wait, the install hangs if a pod cannot become ready without the hook's work"}
	for _, hook := range hooks {
		p.Annotate(hook, listed(hook, edit.Hook, shifted(hook, "pre", "post", "install")))
	}
	return p.only()
}

// preDeleteHook runs a post-delete hook while the regular objects are still there.
func preDeleteHook(f *fault) []*proposal {
	hooks := filter(f.stuckHooks("hook-before-dependency"), func(o *model.Object) bool { return hookedOn(o, "post-delete") })
	if len(hooks) == 0 {
		return nil
	}
	p := f.propose("make %s %s", f.list(hooks), aOrMany(hooks, "pre-delete hook"))
	p.advice, p.harms = "as a pre-delete", []string{"the release's pods still run then, and may make again what the hook removes"}
	for _, hook := range append(hooks, f.needed(hooks, func(o *model.Object) bool { return hookedOn(o, "post-delete") })...) {
		p.Annotate(hook, listed(hook, edit.Hook, shifted(hook, "post", "pre", "delete")))
	}
	return p.only()
}

// installToo runs a hook in the action in which pods wait for it, and that it was left out of.
func installToo(f *fault) []*proposal {
	hooks := f.pickOfStalls(func(stall *model.Stall) *model.Object {
		if stall.Provider == nil || !onUpgrade(stall.Provider.Object) || onInstall(stall.Provider.Object) {
			return nil
		}
		return stall.Provider.Object
	}, "missing-target")
	if len(hooks) == 0 {
		return nil
	}
	p := f.propose("run %s on install too", f.list(hooks))
	p.advice, p.doubt, p.runsMore = "in this action too", f.hiddenServer(hooks), true
	p.costs = []string{"the hook has to work on a first install, where it has never run"}
	for _, hook := range hooks {
		upgrade := hookEvents(hook)[slices.IndexFunc(hookEvents(hook), func(e string) bool { return strings.HasSuffix(e, "-upgrade") })]
		p.Annotate(hook, listed(hook, edit.Hook, append([]string{strings.Replace(upgrade, "upgrade", "install", 1)}, hookEvents(hook)...)))
	}
	return p.only()
}

// podAsHook takes a run-once Pod out of the wait for readiness.
func podAsHook(f *fault) []*proposal {
	pods := filter(f.subjects("unawaitable-object"), func(o *model.Object) bool { return o.Kind == "Pod" })
	if len(pods) == 0 {
		return nil
	}
	p := f.propose("make %s %s", f.list(pods), aOrMany(pods, "post-install hook"))
	p.costs = []string{"a Pod that an upgrade adds does not run, unless you add post-upgrade"}
	for _, pod := range pods {
		p.Annotate(pod, edit.Annotation{Key: edit.Hook, Value: "post-install"})
	}
	return p.only()
}
