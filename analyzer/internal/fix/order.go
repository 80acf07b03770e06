package fix

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/remedy"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// keepsFirst objects to a Job that was done before its dependents changed, and that they no longer wait for.
func (c comparison) keepsFirst() {
	firstWorkload := slices.IndexFunc(c.after.applies, func(e model.Event) bool { return c.after.IsWorkload(e.Object) })
	lastWorkload := -1
	for i, event := range c.before.applies {
		if c.before.IsWorkload(event.Object) {
			lastWorkload = i
		}
	}
	for _, event := range c.before.applies {
		job := event.Object
		ref := c.names.Of(event.Object.Ref)
		if !view.RunsOnce(job) || !c.before.doneBefore(ref, lastWorkload) || firstWorkload < 0 ||
			c.after.doneBefore(ref, firstWorkload) {
			continue
		}
		isOwnServer := func(o *model.Object) bool {
			return view.SharesImage(o, job) && !view.IsStore(o) && c.overtakes(o, job)
		}
		if own := lists.Filter(c.before.Servers(job), isOwnServer); len(own) > 0 {
			c.remark(ref, question, "%s can start before %s is done, which needs its pods", c.before.List(own...), ref)
		}
		overtaking := lists.Filter(c.before.Dependents(job), func(workload *model.Object) bool {
			return c.overtakes(workload, job)
		})
		_, stays := c.after.applied[ref]
		switch {
		case len(overtaking) == 0:
		case c.before.Action == model.Install && len(c.before.Servers(job)) > 0:
			// It never could come first: its server is created with these pods. They have no users and no data yet.
			if stays {
				c.remark(ref, question, "on install, %s can start before %s is done", c.before.List(overtaking...), ref)
			}
		default:
			c.object(objection{final: true, dropped: ref}, ref, "on %s, %s would no longer be done before %s starts",
				c.before.Action, ref, c.before.List(overtaking[0]))
		}
	}
}

// doneBefore reports whether a Job is complete before the deployer gets to one of its applies.
func (l runSummary) doneBefore(job model.Ref, apply int) bool {
	over, awaited := l.over[job]
	if !awaited || over > apply {
		return false
	}
	// The deployer may wait for a Job only through the pods that do.
	return l.completes[job] || slices.ContainsFunc(l.waits, func(wait model.Wait) bool {
		return slices.Contains(l.Refs(wait.On), job)
	})
}

func (c comparison) overtakes(workload, job *model.Object) bool {
	ref := c.names.Of(job.Ref)
	was, wasApplied := c.before.applied[c.names.Of(workload.Ref)]
	is, isApplied := c.after.applied[c.names.Of(workload.Ref)]
	if !wasApplied || !isApplied || !c.before.doneBefore(ref, was) || c.after.doneBefore(ref, is) {
		return false
	}
	now := c.after.applies[is].Object
	return !c.takesOver(now, job) && !c.after.waitsFor(now, ref)
}

// waitsFor reports whether a workload waits for a Job, itself or through others. What a Job has merely created is
// there already in an upgrade.
func (l runSummary) waitsFor(workload *model.Object, job model.Ref) bool {
	waiters := []*model.Object{workload}
	for i := 0; i < len(waiters); i++ {
		for _, wait := range l.waits {
			if wait.Waiter.Object != waiters[i] {
				continue
			}
			if l.Action == model.Install {
				waiters = l.Join(waiters, wait.On...)
			}
			if slices.Contains(l.Refs(wait.On), job) &&
				(l.Action == model.Install || wait.Explicit && wait.Kind != model.ForObject) {
				return true
			}
		}
	}
	return false
}

// keepsSequence looks at the hooks that ran one after the other: any two whose weights said so, and two that
// initialise one store.
func (c comparison) keepsSequence() {
	var hooks []move
	for _, was := range c.before.applies {
		if is, applied := c.apply(c.after, was.Object); applied && was.Hook && !view.IsPassive(was.Object) {
			hooks = append(hooks, move{was, is})
		}
	}
	for i, first := range hooks {
		for _, second := range hooks[i+1:] {
			if view.RunsOnce(first.was.Object) && (first.moved() || second.moved()) {
				c.keepsPair(first, second)
			}
		}
	}
}

// move is the place of a hook before and after an edit.
type move struct{ was, is model.Event }

func (m move) moved() bool {
	return !m.is.Hook || m.is.Phase != m.was.Phase || m.is.Weight != m.was.Weight
}

// keepsPair objects to a Job that overtakes one which it followed. Where the two now merely run side by
// side and share no store, their weights may have meant nothing, so that is a question.
func (c comparison) keepsPair(a, b move) {
	first := c.names.Of(a.was.Object.Ref)
	second := c.names.Of(b.was.Object.Ref)
	firstNeedsSecond := c.before.Contains(c.before.Needed([]*model.Object{a.was.Object}, view.AnyObject), b.was.Object)
	weighed := a.was.Phase == b.was.Phase && a.was.Weight < b.was.Weight && !firstNeedsSecond
	gated := weighed && c.before.SameChart(a.was.Object, b.was.Object)
	samePhase := a.is.Hook && b.is.Hook && a.is.Phase == b.is.Phase
	bothRegular := !a.is.Hook && !b.is.Hook
	j := objection{about: []model.Ref{first, second},
		reason: fmt.Sprintf("%s would no longer run after %s", second, first)}
	switch {
	case view.RunsOnce(b.was.Object) && weighed && samePhase && a.is.Weight >= b.is.Weight:
		j.final = true
	case c.follows(b.is, a.is):
		c.askAboutUnfinished(a.is, b.is)
		return
	case view.RunsOnce(b.was.Object) && c.before.ShareStore(a.was.Object, b.was.Object):
		j.pair = &remedy.JobPair{First: a.is.Object, Second: b.is.Object, View: c.after.View}
	case !gated:
		return
	case bothRegular || !view.RunsOnce(b.was.Object):
		c.remarks = append(c.remarks,
			remark{about: j.about, weight: question, text: fmt.Sprintf("%s need not come after %s", second, first)})
		return
	default:
		j.final = true
	}
	c.objections = append(c.objections, j)
}

// askAboutUnfinished asks about a hook that goes on from the work of a Job which is now regular. Unless it is told to,
// Helm starts the hook without waiting for that Job. Under a switch of the chart, its authors have chosen that order.
func (c comparison) askAboutUnfinished(first, second model.Event) {
	ref := c.names.Of(first.Object.Ref)
	hookAfterRegular := !first.Hook && second.Hook && view.RunsOnce(second.Object)
	if !hookAfterRegular || c.after.completes[ref] || c.bySwitch {
		return
	}
	related := c.after.ShareStore(first.Object, second.Object) || view.SharesImage(first.Object, second.Object)
	waits := slices.ContainsFunc(c.after.waits, func(wait model.Wait) bool {
		return wait.Waiter.Object == second.Object && wait.Explicit && slices.Contains(c.after.Refs(wait.On), ref)
	})
	if related && !waits {
		c.remark(ref, question, "%s can start before %s is done", c.after.List(second.Object), ref)
	}
}

func (c comparison) follows(second, first model.Event) bool {
	if first.Hook && second.Hook && first.Phase != second.Phase || first.Hook != second.Hook ||
		view.IsHook(first.Object) {
		return c.after.applied[c.names.Of(first.Object.Ref)] < c.after.applied[c.names.Of(second.Object.Ref)]
	}
	return slices.ContainsFunc(c.after.waits, func(wait model.Wait) bool {
		return wait.Waiter.Object == second.Object && slices.ContainsFunc(wait.On, func(on *model.Object) bool {
			return on.Ref == first.Object.Ref
		})
	})
}
