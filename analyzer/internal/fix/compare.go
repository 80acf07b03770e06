package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// comparison is one scenario before and after an edit. It adds what it finds to the trial.
type comparison struct {
	*trial
	before, after runSummary
	names         *view.Identities
}

func (c comparison) compare(ctx context.Context) {
	c.keepsWork()
	c.keepsWaits()
	c.addsNoWork()
	c.keepsSequence()
	c.askAboutRepeats(ctx)
	c.askAboutData()
	if c.before.Action == model.Install {
		c.askAboutDefinitions()
	}
	if c.before.Action == model.Uninstall {
		c.askAboutRevived()
	}
	if c.before.Action == model.Upgrade {
		c.askAboutSecrets()
	}
	if c.before.Action == model.Install || c.before.Action == model.Upgrade {
		c.keepsFirst()
		c.voidsNoWait()
		c.remarkOnMoves()
	}
}

func (c comparison) object(j objection, about model.Ref, format string, args ...any) {
	j.about = []model.Ref{about}
	j.reason = withValues(c.before.Case.Values.Name, fmt.Sprintf(format, args...))
	c.objections = append(c.objections, j)
}

func (c comparison) addsNoWork() {
	for _, event := range c.after.applies {
		if _, before := c.apply(c.before, event.Object); view.RunsOnce(event.Object) && !before &&
			c.before.Action != model.Rollback && !c.replaces(event.Object) {
			c.object(objection{final: true, runsMore: true}, c.names.Of(event.Object.Ref), "%s would also run on %s",
				event.Object, c.before.Action)
		}
	}
}

func (c comparison) apply(l runSummary, object *model.Object) (model.Event, bool) {
	if i, ok := l.applied[c.names.Of(object.Ref)]; ok {
		return l.applies[i], true
	}
	return model.Event{}, false
}

// keepsWork objects to a Job that no longer runs, and to any other object that is gone, unless it only served such
// a Job.
func (c comparison) keepsWork() {
	for _, event := range c.before.applies {
		now, applied := c.apply(c.after, event.Object)
		ref := c.names.Of(event.Object.Ref)
		switch {
		case !view.RunsOnce(event.Object) && !applied && !view.IsPassive(event.Object) &&
			len(c.after.Revisions(ref)) == 0:
			c.object(objection{final: true, dropped: ref}, ref, "%s would be gone", ref)
		case !view.RunsOnce(event.Object) || !starts(event) || applied && now.Kind != model.Updated:
		case c.before.Action == model.Rollback && !event.Hook, c.excused(event), c.moved(event.Object):
		default:
			// A Job that is applied again and does not run can still be given a new name.
			c.object(objection{final: !applied, dropped: ref}, ref, "%s would no longer run on %s", ref,
				c.before.Action)
		}
	}
}

// excused lets a hook that also runs in other actions drop out of an uninstall in which it only hangs.
func (c comparison) excused(event model.Event) bool {
	hangs := slices.ContainsFunc(c.before.Stalls, func(s model.Stall) bool {
		return s.Awaited != nil && s.Awaited.Object == event.Object
	})
	return hangs && c.before.Action == model.Uninstall &&
		slices.ContainsFunc(view.HookEvents(event.Object), func(e string) bool {
			return !strings.HasSuffix(e, "-delete")
		})
}

// moved reports whether a pod that did not do a Job's work before does it now.
func (c comparison) moved(job *model.Object) bool {
	return slices.ContainsFunc(c.after.Case.Install(), func(object *model.Object) bool {
		return c.takesOver(object, job)
	})
}

// replaces reports whether a new Job does the work of one that is gone.
func (c comparison) replaces(job *model.Object) bool {
	return slices.ContainsFunc(c.before.applies, func(event model.Event) bool {
		_, stays := c.apply(c.after, event.Object)
		return !stays && view.RunsOnce(event.Object) && c.takesOver(job, event.Object)
	})
}

func (c comparison) takesOver(object, job *model.Object) bool {
	return c.after.DoesWorkOf(object, c.before.View, job) &&
		!slices.ContainsFunc(c.before.Revisions(c.names.Of(object.Ref)), func(old *model.Object) bool {
			return c.before.DoesWorkOf(old, c.before.View, job)
		})
}

// waitKey identifies a wait through an edit, which may rename its target or mend a wrong name.
type waitKey struct {
	waiter, target model.Ref
	kind           model.WaitKind
	// detail tells stores apart, and the waits whose target is not in the release.
	detail string
}

func (c comparison) keys(wait model.Wait) (loose, met waitKey) {
	loose = waitKey{waiter: c.names.Of(wait.Waiter.Object.Ref), kind: wait.Kind, detail: view.ContainerNamed(wait.At)}
	met = waitKey{waiter: loose.waiter, kind: wait.Kind, target: c.names.Of(wait.Target)}
	if wait.Kind == model.ForStore {
		met.detail = wait.Detail
	} else if wait.Target.Kind == "ServiceAccount" {
		met.target.Name = ""
	}
	return loose, met
}

// keepsWaits objects to a wait that is dropped, or that nothing provides for any more.
func (c comparison) keepsWaits() {
	present := map[waitKey]bool{}
	provided := map[waitKey]bool{}
	for _, wait := range c.after.waits {
		loose, met := c.keys(wait)
		present[loose] = true
		provided[met] = provided[met] || len(wait.On) > 0
	}
	for _, wait := range c.before.waits {
		loose, met := c.keys(wait)
		_, stays := c.apply(c.after, wait.Waiter.Object)
		lost := objection{final: true, dropped: c.names.Of(wait.Target)}
		switch {
		case !stays || wait.Traits.Imposed || provided[met] || present[loose] && len(wait.On) == 0:
		case c.providedEarlier(wait), c.doesItself(wait):
		case present[loose]:
			c.object(lost, loose.waiter, "%s %s, which nothing in the release would provide", wait.Waiter.Object,
				wait.What)
		case wait.Explicit ||
			wait.Evidence.Certain() && len(wait.On) > 0: // an inferred wait goes with the Job that it was inferred from
			c.object(lost, loose.waiter, "it would remove a wait instead of satisfying it: %s %s",
				wait.Waiter.Object, wait.What)
		}
	}
}

// voidsNoWait objects to a wait that is now skipped while its Job is absent, if the Job is always absent then.
func (c comparison) voidsNoWait() {
	strict := map[waitKey]bool{}
	for _, wait := range c.before.waits {
		_, met := c.keys(wait)
		strict[met] = strict[met] || !wait.SkippedIfAbsent
	}
	for _, wait := range c.after.waits {
		_, met := c.keys(wait)
		if !wait.SkippedIfAbsent || !strict[met] || wait.Target.Kind != "Job" {
			continue
		}
		created, applied := c.after.applied[met.target]
		over, awaited := c.after.over[met.waiter]
		tooLate := applied && awaited && over <= created
		if tooLate || !applied && c.after.Action == model.Install {
			c.object(objection{final: true}, met.waiter,
				"on %s, %s would always skip its wait, since %s is not there yet",
				c.after.Action, met.waiter, met.target)
		}
	}
}

// providedEarlier reports whether a wait is for the result of Jobs that ran in the install, and not in this action.
func (c comparison) providedEarlier(wait model.Wait) bool {
	return wait.Kind == model.ForStore && c.before.Action != model.Install &&
		lists.All(wait.On, func(job *model.Object) bool {
			_, applied := c.apply(c.before, job)
			return view.RunsOnce(job) && !applied
		})
}

// doesItself reports whether the wait is one of a container that waited for a Job, whose work the pod now does.
func (c comparison) doesItself(wait model.Wait) bool {
	now, _ := c.apply(c.after, wait.Waiter.Object)
	return slices.ContainsFunc(c.before.waits, func(other model.Wait) bool {
		return other.Waiter.Object == wait.Waiter.Object &&
			view.ContainerNamed(other.At) == view.ContainerNamed(wait.At) &&
			slices.ContainsFunc(other.On, func(job *model.Object) bool {
				return view.RunsOnce(job) && c.takesOver(now.Object, job)
			})
	})
}
