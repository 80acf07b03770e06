package simulate

import (
	"iter"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

func (w *world) enqueue(p *pod) {
	if !p.queued {
		w.queue = append(w.queue, p)
		p.queued = true
	}
}

// wake lets the pods that wait for an object look again.
func (w *world) wake(id model.Ref) {
	for _, p := range w.watchers[id] {
		w.enqueue(p)
	}
	delete(w.watchers, id)
}

func (p *pod) exists() bool {
	owner := p.owner
	return !owner.gone && p.ordinal < len(owner.pods) && owner.pods[p.ordinal] == p
}

// settle lets everything happen that can. A pod is looked at again only when something that it
// waits for has changed, so the time is linear in the graph.
func (w *world) settle() {
	for i := 0; i < len(w.queue); i++ { //nolint:intrange // the queue grows
		p := w.queue[i]
		p.queued = false
		if p.exists() && w.advance(p) {
			w.wake(p.owner.Object.Ref)
		}
	}
	w.queue = w.queue[:0]
}

func (w *world) advance(p *pod) (moved bool) {
	for i, milestone := range p.plan.Milestones {
		if p.reached[i] || !p.due(i) {
			continue
		}
		if need := p.needAt(i); need != nil && !w.met(p, need) {
			w.watch(p, need)
			continue
		}
		p.reached[i] = true
		moved = true
		if provision := milestone.Gives; provision != nil {
			w.give(p, provision)
		}
	}
	return moved
}

func (w *world) give(p *pod, provision *needs.Provision) {
	w.given[provision] = w.turn
	for _, waiter := range w.waitingOnAny {
		w.enqueue(waiter)
	}
	w.waitingOnAny = nil
	w.command(p, provision)
}

// due reports whether all that comes before a milestone has happened.
func (p *pod) due(milestone int) bool {
	for _, before := range p.plan.Milestones[milestone].After {
		if !p.reached[before] {
			return false
		}
	}
	return true
}

func (p *pod) needAt(milestone int) *needs.Need {
	if p.after != nil && milestone == p.plan.Milestone(needs.Exists) {
		return p.plan.Order
	}
	return p.plan.Milestones[milestone].Need
}

func (w *world) watch(p *pod, need *needs.Need) {
	watch := func(objects ...*model.Object) {
		for _, object := range objects {
			w.watchers[object.Ref] = append(w.watchers[object.Ref], p)
		}
	}
	if need == p.plan.Order {
		watch(p.owner.Object)
		return
	}
	watch(need.While...)
	anyWillDo := false
	for provider := range w.providers(need) {
		if provider.Speculative {
			anyWillDo = anyWillDo || w.trusts(provider, need)
		} else {
			watch(provider.Object)
			watch(provider.Via...)
		}
	}
	if anyWillDo {
		w.waitingOnAny = append(w.waitingOnAny, p)
	}
}

// providers yields the ways to meet a need in every render so far, the current one first. Below
// a certain floor no speculative one is trusted, so the first of them stands for the rest.
func (w *world) providers(need *needs.Need) iter.Seq[needs.Provider] {
	return func(yield func(needs.Provider) bool) {
		for _, release := range w.releases {
			for _, provider := range release.Providers(need) {
				if w.predates(release, provider, need) {
					continue
				}
				if !yield(provider) {
					return
				}
				if provider.Speculative && !w.Floor.Certain() {
					break
				}
			}
		}
	}
}

// predates reports whether a pod of an earlier render, which is free to create any object of a kind, had no reason
// to create a need's target: nothing needed that then, and now the chart has a template for it.
func (w *world) predates(release *needs.Release, provider needs.Provider, need *needs.Need) bool {
	if release == w.releases[0] || provider.Gives == nil {
		return false
	}
	createsAny := provider.Gives.Creates.Kind != "" && provider.Gives.Creates.Name == ""
	return createsAny && w.releases[0].Has(need.Target) && !release.IsNeeded(need.Target)
}

// trusts reports whether a provider is good enough to meet a need.
func (w *world) trusts(provider needs.Provider, need *needs.Need) bool {
	if w.Floor.Certain() || provider.Evidence >= model.Indicated {
		return true
	}
	return !provider.Speculative && (!need.Evidence.Certain() || w.Floor == model.Possible)
}

// met reports whether a pod may pass a need now.
func (w *world) met(p *pod, need *needs.Need) bool {
	switch {
	case w.assumed[need], need.Traits().OnlyAtRestart && !w.restarting:
		return true
	case w.runner.answers(need):
		return w.runner.met(p, need)
	case need == p.plan.Order:
		return p.after.at(needs.Ready)
	case need.Traits().MetByRemoval:
		return w.Floor.Certain() && !need.Evidence.Certain() || w.holding(p, need) == nil
	case need.Evidence < w.Floor || w.hasAnyway(need.Target):
		return true
	case !w.applies(need, p):
		return true
	}
	stale := w.needsThisRevision(need)
	provided := false
	expected := false
	present := false
	for provider := range w.providers(need) {
		if w.trusts(provider, need) && w.satisfies(provider, p, need, stale) {
			return true
		}
		provided = true
		expected = expected || w.expects(provider, need)
		present = present || !provider.Speculative && w.live[provider.Object.Ref] != nil
	}
	if need.SkippedIfAbsent && !present {
		return true
	}
	if provided {
		return !expected
	}
	absence, missing := p.owner.release.Missing(need)
	return !missing || absence.Evidence < w.Floor
}

// applies reports whether a pod has a need at all. One that other objects impose applies only while one of them exists.
func (w *world) applies(need *needs.Need, p *pod) bool {
	if len(need.While) == 0 {
		return true
	}
	// A race that the pod may win is no ground for an error.
	mustBeOlder := w.Floor.Certain() && need.Traits().RacesWhile
	return slices.ContainsFunc(need.While, func(object *model.Object) bool {
		live := w.live[object.Ref]
		return live != nil && (!mustBeOlder || live.since < p.born)
	})
}

// expects reports whether the chart plainly means this provider to meet the need. If none is
// expected to, the need is met from outside.
func (w *world) expects(provider needs.Provider, need *needs.Need) bool {
	if provider.Evidence < w.Floor || provider.Speculative {
		return false
	}
	id := provider.Object.Ref
	takesPart := w.live[id] != nil || len(w.pending[provider.Object]) > 0
	if !provider.Outlasts() {
		return takesPart || w.removed[id] != nil || need.Evidence.Certain() || need.Explicit
	}
	// Where a migration runs on upgrades only, the application often sets itself up on install.
	byItself := w.releases[0].MayBeMetUnseen(need)
	return takesPart || !w.Floor.Certain() && !byItself && provider.Evidence >= model.Indicated
}

// needsThisRevision reports whether the work of an earlier revision no longer meets a need. A check for pending
// migrations fails again in an upgrade that has a migration still to come.
func (w *world) needsThisRevision(need *needs.Need) bool {
	if w.operation != deployer.Upgrade || w.Floor.Certain() || !need.Traits().PerRevision {
		return false
	}
	return slices.ContainsFunc(w.releases[0].Providers(need), func(provider needs.Provider) bool {
		return provider.Evidence >= model.Indicated && len(w.pending[provider.Object]) > 0
	})
}

func (w *world) satisfies(provider needs.Provider, waiter *pod, need *needs.Need, stale bool) bool {
	if provider.Gives != nil {
		turn, given := w.given[provider.Gives]
		return given && (!stale || turn == w.turn) && (provider.Outlasts() || w.live[provider.Object.Ref] != nil)
	}
	owner := w.liveProvider(provider, need)
	switch {
	case owner == nil:
		return false
	case provider.Stage == needs.Exists && provider.Ordinal == needs.AnyPod || len(owner.pods) == 0:
		return true
	}
	return slices.ContainsFunc(owner.pods, func(p *pod) bool {
		return (provider.Ordinal == needs.AnyPod || provider.Ordinal == p.ordinal) && p.visiblyAt(stageFor(provider, p, waiter))
	})
}

// liveProvider returns the provider's object in the cluster, if it is there in a revision that can meet the need.
func (w *world) liveProvider(provider needs.Provider, need *needs.Need) *instance {
	owner := w.live[provider.Object.Ref]
	isAbsent := func(via *model.Object) bool { return w.live[via.Ref] == nil }
	if owner == nil || slices.ContainsFunc(provider.Via, isAbsent) || !provider.AnyRevision && !owner.meets(need) {
		return nil
	}
	return owner
}

// stageFor returns the stage that one of a provider's pods has to reach for a waiter.
func stageFor(provider needs.Provider, p, waiter *pod) needs.Stage {
	if p == waiter && provider.OwnStage != needs.Exists {
		return provider.OwnStage
	}
	return provider.Stage
}
