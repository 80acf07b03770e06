package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// comparison is one scenario before and after an edit.
type comparison struct {
	before, after ledger
	names         *identities
}

// loss says what work the edited chart no longer does in this scenario, if any.
func (c comparison) loss(mayRunMore bool) string {
	loss := cmp.Or(c.lostPods(), c.lostWaits())
	if loss != "" || mayRunMore || c.before.Action == model.Rollback {
		return loss
	}
	for _, event := range c.after.applies {
		if _, before := c.apply(c.before, event.Object); runsOnce(event.Object) && !before && !c.replaces(event.Object) {
			return fmt.Sprintf("%s would also run on %s", event.Object, c.before.Action)
		}
	}
	return ""
}

func (c comparison) apply(l ledger, object *model.Object) (model.Event, bool) {
	if i, ok := l.applied[c.names.of(object.Ref)]; ok {
		return l.applies[i], true
	}
	return model.Event{}, false
}

func (c comparison) lostPods() string {
	for _, event := range c.before.applies {
		now, applied := c.apply(c.after, event.Object)
		switch pod, _ := event.Object.Pod(); {
		case pod == nil:
		case !runsOnce(event.Object) && !applied:
			return fmt.Sprintf("%s would be gone", event.Object)
		case !runsOnce(event.Object) || !starts(event) || applied && now.Kind != model.Updated:
		case c.before.Action == model.Rollback && !event.Hook, c.excused(event), c.moved(event.Object):
		default:
			return fmt.Sprintf("%s would no longer run on %s", event.Object, c.before.Action)
		}
	}
	return ""
}

// excused lets a hook that also runs in other actions drop out of an uninstall in which it only hangs.
func (c comparison) excused(event model.Event) bool {
	hangs := slices.ContainsFunc(c.before.Stalls, func(s model.Stall) bool { return s.Awaited != nil && s.Awaited.Object == event.Object })
	return hangs && c.before.Action == model.Uninstall && slices.ContainsFunc(hookEvents(event.Object), func(e string) bool { return !strings.HasSuffix(e, "-delete") })
}

// moved reports whether a pod that did not do a Job's work before does it now.
func (c comparison) moved(job *model.Object) bool {
	return slices.ContainsFunc(c.after.c.Install(), func(object *model.Object) bool { return c.takesOver(object, job) })
}

// replaces reports whether a new Job does the work of one that is gone.
func (c comparison) replaces(job *model.Object) bool {
	return slices.ContainsFunc(c.before.applies, func(event model.Event) bool {
		_, stays := c.apply(c.after, event.Object)
		return !stays && runsOnce(event.Object) && c.takesOver(job, event.Object)
	})
}

func (c comparison) takesOver(object, job *model.Object) bool {
	if pod, _ := object.Pod(); pod == nil || !doesWorkOf(c.after.c, object, c.before.c, job) {
		return false
	}
	return !slices.ContainsFunc(c.before.c.Install(), func(old *model.Object) bool {
		return c.names.of(old.Ref) == c.names.of(object.Ref) && doesWorkOf(c.before.c, old, c.before.c, job)
	})
}

// doesWorkOf reports whether an object has all of a Job's provisions, or else runs all of its commands.
func doesWorkOf(c *pipeline.Case, object *model.Object, jobCase *pipeline.Case, job *model.Object) bool {
	own, wanted := provisions(c, object), provisions(jobCase, job)
	if len(wanted) > 0 && all(wanted, func(w *needs.Provision) bool {
		return slices.ContainsFunc(own, func(p *needs.Provision) bool { return p.What == w.What && p.Evidence >= w.Evidence })
	}) {
		return true
	}
	pod, _ := object.Pod()
	jobPod, _ := job.Pod()
	return pod != nil && all(jobPod.Spec.Containers, func(w corev1.Container) bool {
		return slices.ContainsFunc(slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers), func(c corev1.Container) bool {
			return c.Image == w.Image && slices.Equal(slices.Concat(c.Command, c.Args), slices.Concat(w.Command, w.Args))
		})
	})
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// waitKey identifies a wait through an edit, which may rename its target or mend a wrong name.
type waitKey struct {
	waiter, target model.Ref
	kind           model.WaitKind
	// detail tells stores apart, and the waits whose target is not in the release.
	detail string
}

func (c comparison) keys(wait model.Wait) (loose, met waitKey) {
	_, container, _ := strings.Cut(wait.Who, `"`)
	loose = waitKey{waiter: c.names.of(wait.Waiter.Object.Ref), kind: wait.Kind, detail: container}
	met = waitKey{waiter: loose.waiter, kind: wait.Kind, target: c.names.of(wait.Target)}
	if wait.Kind == model.ForStore {
		met.detail = wait.What
	} else if wait.Target.Kind == "ServiceAccount" {
		met.target.Name = ""
	}
	return loose, met
}

func (c comparison) lostWaits() string {
	present, provided := map[waitKey]bool{}, map[waitKey]bool{}
	for _, wait := range c.after.waits {
		loose, met := c.keys(wait)
		present[loose], provided[met] = true, provided[met] || len(wait.On) > 0
	}
	for _, wait := range c.before.waits {
		loose, met := c.keys(wait)
		_, stays := c.apply(c.after, wait.Waiter.Object)
		// These come from how pods are set up, and are no part of the chart's work.
		imposed := slices.Contains([]model.WaitKind{model.ForExit, model.ForOrder, model.ForAdmission}, wait.Kind)
		switch {
		case !stays || imposed || provided[met] || present[loose] && len(wait.On) == 0:
		case c.doesItself(wait):
		case present[loose]:
			return fmt.Sprintf("%s %s, which nothing in the release would provide", wait.Waiter.Object, wait.What)
		case wait.Explicit || wait.Certain && len(wait.On) > 0: // an inferred wait goes with the Job that it was inferred from
			return fmt.Sprintf("the wait is dropped, and not met: %s %s", wait.Waiter.Object, wait.What)
		}
	}
	return ""
}

// doesItself reports whether the wait is one of a container that waited for a Job, whose work the pod now does.
func (c comparison) doesItself(wait model.Wait) bool {
	now, _ := c.apply(c.after, wait.Waiter.Object)
	return slices.ContainsFunc(c.before.waits, func(other model.Wait) bool {
		return other.Waiter.Object == wait.Waiter.Object && other.Who == wait.Who &&
			slices.ContainsFunc(other.On, func(job *model.Object) bool { return runsOnce(job) && c.takesOver(now.Object, job) })
	})
}

// jobPair is two Jobs that have to run in this order.
type jobPair struct {
	first, second *model.Object
	c             *pipeline.Case
}

// unordered returns two initialisers of a store that ran one after the other, and no longer do.
func (c comparison) unordered() *jobPair {
	hooks := slices.DeleteFunc(slices.Clone(c.before.applies), func(e model.Event) bool { return !e.Hook || !runsOnce(e.Object) })
	for i, a := range hooks {
		for _, b := range hooks[i+1:] {
			first, hasFirst := c.apply(c.after, a.Object)
			second, hasSecond := c.apply(c.after, b.Object)
			if hasFirst && hasSecond && !c.follows(second, first) && shareStore(c.before.c, a.Object, b.Object) {
				return &jobPair{first.Object, second.Object, c.after.c}
			}
		}
	}
	return nil
}

func (c comparison) follows(second, first model.Event) bool {
	if first.Hook || second.Hook {
		return c.after.applied[c.names.of(first.Object.Ref)] < c.after.applied[c.names.of(second.Object.Ref)]
	}
	return slices.ContainsFunc(c.after.waits, func(wait model.Wait) bool {
		return wait.Waiter.Object == second.Object && slices.ContainsFunc(wait.On, func(on *model.Object) bool { return on.Ref == first.Object.Ref })
	})
}
