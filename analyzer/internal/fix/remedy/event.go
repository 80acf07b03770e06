package remedy

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// earlierHook runs post hooks before the regular objects, with the hooks that they need.
// It leaves a post-delete hook alone, which is there to run once the release's pods are gone.
func earlierHook(f *Fault, rs requests) []*Proposal {
	subjects := f.subjects(rs)
	if lists.All(subjects, view.HasArgoHook) && f.onlyUnderArgo() {
		return f.intoSyncPhase(lists.Filter(subjects, deployer.RunsAfterSync), waveOf(rs[0].peerOrSubject()))
	}
	hooks := f.MovingTogether(lists.Filter(subjects, func(o *model.Object) bool {
		return view.HookedOn(o, "post-install", "post-upgrade")
	}))
	if len(hooks) == 0 || rs[0].occurrence.Stall == nil || rs[0].occurrence.Stall.Cause != model.Later {
		return nil
	}
	p := f.moveAhead(hooks, nil)
	renewable := lists.Filter(hooks, f.isRenewable)
	if len(renewable) == 0 || p.RejectReason != "" {
		return p.Only()
	}
	p.LastResort = true
	return []*Proposal{f.moveAhead(hooks, renewable), p}
}

// moveAhead makes pre hooks of post hooks. Those that are to be renewed also get the event pre-upgrade.
func (f *Fault) moveAhead(hooks, renewed []*model.Object) *Proposal {
	moving := append(slices.Clone(hooks), f.Needed(hooks, view.IsHook)...)
	p := f.propose("make %s %s", f.List(hooks...), aOrMany(hooks, "pre-upgrade hook"))
	if slices.ContainsFunc(hooks, onInstall) {
		noun := "pre-install hook"
		if len(renewed) > 0 {
			noun = "pre-install and pre-upgrade hook"
		}
		p = f.propose("make %s %s", f.List(hooks...), aOrMany(hooks, noun))
		p.RejectReason = f.ComesTooLate(moving)
		if p.RejectReason != "" {
			return p
		}
		for _, hook := range moving {
			p.AlsoWith = lists.AppendNew(p.AlsoWith, p.OptionalParts(hook)...)
			f.askAboutOptional(p, hook)
		}
	}
	for _, hook := range moving {
		events := shifted(hook, "post", "pre", "install", "upgrade", "rollback")
		if view.IsPassive(hook) && !f.Contains(hooks, hook) && f.UsedElsewhere(hook, moving) {
			events = append(events, view.HookEvents(hook)...)
		}
		if f.Contains(renewed, hook) {
			events = append(events, "pre-upgrade")
			p.Costs = append(p.Costs, f.costOfRenewing(hook))
		} else if f.isLeftOutOfUpgrades(hook) {
			p.Costs = append(p.Costs, "no upgrade creates "+f.List(hook)+", so a release that lacks it needs it by hand")
		}
		p.Annotate(hook, listed(hook, edit.Hook, events))
	}
	if slices.ContainsFunc(hooks, func(o *model.Object) bool { return view.RunsOnce(o) && onUpgrade(o) }) {
		p.Costs = append(p.Costs, "in an upgrade, the hook now runs while the old pods still serve")
	}
	return p
}

// askAboutOptional asks about the regular objects that a hook refers to and can start without. Ahead of them, it
// would do its work without their settings.
func (f *Fault) askAboutOptional(p *Proposal, hook *model.Object) {
	for _, r := range references(hook) {
		for _, object := range f.ReleaseOf(hook).Objects {
			if r.leadsTo(object.Ref) && !view.IsHook(object) {
				p.Ask("%s works without %s, which does not exist yet on install", f.List(hook), object)
			}
		}
	}
}

func (r request) peerOrSubject() *model.Object {
	if r.Peer != nil {
		return r.Peer
	}
	return r.Subject.Object
}

// laterHook moves a PreSync hook into the Sync phase, and keeps it ahead of its dependents. Helm has no
// such place: a post-install hook would run after the pods that it was meant to precede.
func laterHook(f *Fault, rs requests) []*Proposal {
	jobs := f.MovingTogether(lists.Filter(f.subjects(rs), deployer.RunsBeforeSync))
	if len(jobs) == 0 || !f.onlyUnderArgo() {
		return nil
	}
	wave := 0
	isRegular := func(o *model.Object) bool { return !view.IsHook(o) && !view.HasArgoHook(o) }
	for _, needed := range f.Needed(jobs, isRegular) {
		wave = max(wave, waveOf(needed))
	}
	proposals := f.intoSyncPhase(jobs, wave)
	for _, p := range proposals {
		f.delayDependents(p, jobs, wave+len(jobs)-1)
		p.LastResort = true
	}
	return proposals
}

// intoSyncPhase has Argo CD run hooks among the regular objects, one wave after the other from the given one.
func (f *Fault) intoSyncPhase(hooks []*model.Object, wave int) []*Proposal {
	if len(hooks) == 0 ||
		slices.ContainsFunc(hooks, func(o *model.Object) bool {
			return view.HookedOn(o, "pre-delete", "post-delete")
		}) {
		return nil
	}
	p := f.propose("have Argo CD run %s as %s", f.List(hooks...), aOrMany(hooks, "Sync hook"))
	p.Costs = []string{"the regular objects of its wave are applied even if the hook then fails"}
	for i, hook := range hooks {
		annotations := syncHook()
		if hook.Annotations[deployer.ArgoPolicy] != "" {
			annotations = annotations[:1]
		}
		if waveOf(hook) != wave+i {
			annotations = append(annotations, inWave(wave+i))
		}
		p.Annotate(hook, annotations...)
	}
	return p.Only()
}

func changeEvents(f *Fault, rs requests) []*Proposal {
	subjects := lists.Filter(f.subjects(rs), view.IsHook)
	peers := f.peers(rs)
	if len(subjects) > 0 &&
		lists.All(subjects, func(o *model.Object) bool { return view.RunsOnce(o) && onUpgrade(o) && !onInstall(o) }) {
		return f.installToo(subjects)
	}
	if len(subjects) > 0 && lists.All(subjects, f.isRenewable) && !slices.ContainsFunc(peers, view.IsHook) {
		return f.upgradeToo(subjects)
	}
	return f.sameEvents(lists.Filter(peers, view.IsHook))
}

// installToo runs a hook in the action in which pods wait for it, and that it was left out of.
func (f *Fault) installToo(hooks []*model.Object) []*Proposal {
	p := f.propose("run %s on install too", f.List(hooks...))
	p.RunsMore = true
	p.Ask("%s works on a first install, where it has never run", f.List(hooks...))
	p.RejectReason = f.ComesTooLate(lists.Filter(hooks, func(o *model.Object) bool {
		return view.HookedOn(o, "pre-upgrade")
	}))
	for _, hook := range hooks {
		upgrade := view.HookEvents(hook)[slices.IndexFunc(view.HookEvents(hook), func(e string) bool {
			return strings.HasSuffix(e, "-upgrade")
		})]
		p.Annotate(hook,
			listed(hook, edit.Hook,
				append([]string{strings.Replace(upgrade, "upgrade", "install", 1)}, writtenEvents(hook)...)))
	}
	return p.Only()
}

// sameEvents runs the hooks that a hook needs in that hook's events too.
func (f *Fault) sameEvents(hooks []*model.Object) []*Proposal {
	lacking := f.Needed(hooks, func(o *model.Object) bool {
		return view.IsHook(o) && !view.RunsOnce(o) && slices.ContainsFunc(hooks, func(hook *model.Object) bool {
			return !lists.All(view.HookEvents(hook), func(event string) bool { return view.HookedOn(o, event) })
		})
	})
	if len(lacking) == 0 {
		return nil
	}
	p := f.propose("run %s in the same events as %s", f.List(lacking...), f.List(hooks...))
	for _, object := range lacking {
		var events []string
		if f.UsedElsewhere(object, hooks) {
			events = writtenEvents(object)
		}
		for _, hook := range hooks {
			events = append(events, writtenEvents(hook)...)
		}
		p.Annotate(object, listed(object, edit.Hook, events))
	}
	return p.Only()
}
