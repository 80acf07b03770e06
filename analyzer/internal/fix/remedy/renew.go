package remedy

import (
	"maps"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// This file is about the install hooks that long-lived pods need. A release from before the chart had such a hook
// gets it only if it runs on upgrades too.

// isLeftOutOfUpgrades reports whether a workload needs a passive hook that only an install creates.
func (f *Fault) isLeftOutOfUpgrades(hook *model.Object) bool {
	if !view.IsPassive(hook) || !onInstall(hook) || onUpgrade(hook) {
		return false
	}
	return slices.ContainsFunc(f.ReleaseOf(hook).Objects, func(user *model.Object) bool {
		return f.IsWorkload(user) && f.Contains(f.Dependencies(user), hook)
	})
}

// isRenewable reports whether upgrades lack a hook, and could delete it and create it again without harm. That takes
// a Secret or a ConfigMap whose data is the same each time, and has no blank that someone else may fill in.
// A ServiceAccount is never one, since the tokens of running pods end with it.
func (f *Fault) isRenewable(hook *model.Object) bool {
	data, _ := kube.Data(hook)
	isComplete := len(data) > 0 && !slices.Contains(slices.Collect(maps.Values(data)), "")
	isKept := hook.Annotations[resourcePolicy] == "keep"
	if !isComplete || isKept || !f.isLeftOutOfUpgrades(hook) {
		return false
	}
	isSteady := lists.All(f.Revisions(hook.Ref), func(revision *model.Object) bool {
		return view.SameData(hook, revision)
	})
	return isSteady && !f.Editable().NewDraft().Spells(hook, randomCall)
}

func (f *Fault) costOfRenewing(hook *model.Object) string {
	return "each upgrade creates " + f.List(hook) + " anew, which undoes changes made to it in the cluster"
}

// upgradeToo has upgrades create pre-install hooks. A post-install hook has to move first, which earlierHook does.
func (f *Fault) upgradeToo(hooks []*model.Object) []*Proposal {
	p := f.propose("create %s on upgrade too", f.List(hooks...))
	for _, hook := range hooks {
		if !view.HookedOn(hook, "pre-install") {
			return nil
		}
		p.Costs = append(p.Costs, f.costOfRenewing(hook))
		p.Annotate(hook, listed(hook, edit.Hook, append(writtenEvents(hook), "pre-upgrade")))
	}
	return p.Only()
}
