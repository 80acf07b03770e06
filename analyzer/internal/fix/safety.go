package fix

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// This file holds the questions that the verifier asks of every edit. A fix that raises none is safe.

// askAboutRepeats asks about each Job that runs in an action in which it did not.
func (c comparison) askAboutRepeats(ctx context.Context) {
	for _, now := range c.after.applies {
		ref := c.names.Of(now.Object.Ref)
		isNew := len(c.before.Revisions(ref)) == 0
		if !view.RunsOnce(now.Object) || now.Kind == model.Updated || isNew {
			continue
		}
		if was, applied := c.apply(c.before, now.Object); applied && was.Kind != model.Updated && !hadLongTTL(was) {
			continue
		}
		if c.before.runsOnUpgrade(ref) {
			continue
		}
		harmless := c.after.ReleaseOf(now.Object).Repeatable(now.Object) && !c.before.mayDoMore(ref)
		if !harmless && !c.before.isNamedPerRevision(ctx, ref) {
			c.remarks = append(c.remarks, remark{about: []model.Ref{ref}, weight: question, rerunOn: c.before.Action})
		}
	}
}

// hadLongTTL reports whether a regular Job is created again only because a long TTL has run out. Upgrades that
// come sooner do not run it.
func hadLongTTL(event model.Event) bool {
	const hour = 3600
	if event.Kind != model.Created || event.Hook || event.Previous == nil {
		return false
	}
	job, isJob := event.Previous.Object.API.(*batchv1.Job)
	return isJob && ptr.Deref(job.Spec.TTLSecondsAfterFinished, 0) > hour
}

// idleLine matches a line of a command that starts no program of its own.
var idleLine = regexp.MustCompile(`^(- +)?["']?(-|\W*$|(echo|export|set|sleep|cd|fi|done|else)\b|\w+=\S*$)`)

// mayDoMore reports whether other values give a Job commands that the render does not show.
func (l runSummary) mayDoMore(job model.Ref) bool {
	doesWork := func(line edit.DormantLine) bool {
		return guess.EffectOf(line.Text) >= guess.Removes || line.Inside && !idleLine.MatchString(line.Text)
	}
	first := l.Revisions(job)[0]
	scripts := lists.Filter(l.Dependencies(first), func(o *model.Object) bool { return o.Kind == "ConfigMap" })
	return slices.ContainsFunc(append(scripts, first), func(object *model.Object) bool {
		var manifests strings.Builder
		for _, revision := range l.Revisions(object.Ref) {
			manifests.WriteString(l.Case.Manifest(revision))
		}
		return slices.ContainsFunc(l.Editable().DormantCommands(object, manifests.String()), doesWork)
	})
}

// askAboutFailure asks about a hook that has become a regular Job, if an install would hide that it failed: no pod
// needs its work, or it starts beside its server and may give up before that is ready.
func (c comparison) askAboutFailure(hook, job *model.Object) {
	if c.before.Action != model.Install || c.bySwitch {
		return
	}
	ref := c.names.Of(job.Ref)
	isAwaited := slices.ContainsFunc(c.after.waits, func(wait model.Wait) bool {
		return c.after.HasPods(wait.Waiter.Object) && slices.Contains(c.after.Refs(wait.On), ref)
	})
	// A hook that ran first was the one that hung, so no install has ever reported its failure.
	ranFirst := view.HookedOn(hook, "pre-install")
	if !isAwaited && !ranFirst {
		c.remark(ref, question, "it is fine that an install succeeds when %s fails, as no pod is known to wait for it", ref)
	}
	const defaultRetries = 6 // which take about 10 minutes
	api, _ := job.API.(*batchv1.Job)
	hasWait := slices.ContainsFunc(c.after.waits, func(wait model.Wait) bool {
		return wait.Waiter.Object == job && wait.Explicit
	})
	if api == nil || hasWait || len(api.Spec.Template.Spec.InitContainers) > 0 || !ranFirst {
		return
	}
	hasServer := len(c.after.Servers(job)) > 0 || slices.ContainsFunc(c.after.Dependencies(job), view.HoldsData)
	if retries := ptr.Deref(api.Spec.BackoffLimit, defaultRetries); hasServer && retries < defaultRetries {
		c.remark(ref, question, "the server of %s is ready before its %d retries are spent", ref, retries)
	}
}

// askAboutRevived asks about the delete hooks that never got to run, since one of them could not start.
func (c comparison) askAboutRevived() {
	for _, stall := range c.before.Stalls {
		if stall.Awaited == nil || !view.RunsOnce(stall.Awaited.Object) {
			continue
		}
		stuck := c.names.Of(stall.Awaited.Object.Ref)
		stillStuck := slices.ContainsFunc(c.after.Stalls, func(s model.Stall) bool {
			return s.Awaited != nil && c.names.Of(s.Awaited.Object.Ref) == stuck
		})
		if stillStuck {
			continue
		}
		for _, event := range c.before.applies[c.before.applied[stuck]:] {
			_, runs := c.apply(c.after, event.Object)
			if runs && view.RunsOnce(event.Object) && c.before.mayRemoveData(event.Object) {
				c.remark(stuck, question, "%s is meant to run on uninstall, which it never has", event.Object)
			}
		}
	}
}

// mayRemoveData reports whether a delete hook may do more than tidy up the cluster's own objects: it has the
// settings or the volume of a store, or it names what holds data.
func (l runSummary) mayRemoveData(hook *model.Object) bool {
	commanding := []*model.Object{hook}
	for _, needed := range l.Dependencies(hook) {
		if holdsOnlyScripts(needed) {
			commanding = append(commanding, needed)
		} else if slices.Contains([]string{"Secret", "ConfigMap", "Service"}, needed.Kind) {
			return true
		}
	}
	commands := view.SettingsOf(commanding)
	return len(view.ClaimsOf(hook)) > 0 || guess.EffectOf(commands) == guess.Destroys || guess.NamesDataHolder(commands)
}

// holdsOnlyScripts reports whether an object is a ConfigMap that gives a pod commands to run, and no settings.
func holdsOnlyScripts(object *model.Object) bool {
	configMap, isConfigMap := object.API.(*corev1.ConfigMap)
	if !isConfigMap {
		return false
	}
	isScript := func(text string) bool { return strings.HasPrefix(text, "#!") }
	return len(configMap.BinaryData) == 0 && lists.All(slices.Collect(maps.Values(configMap.Data)), isScript)
}

// runsOnUpgrade reports whether the deployer starts a Job in each upgrade, which shows that it is meant to be repeated.
func (l runSummary) runsOnUpgrade(job model.Ref) bool {
	upgrades := lists.Filter(l.Case.Runs[l.deployer], func(run *model.Run) bool { return run.Action == model.Upgrade })
	starting := []model.EventKind{model.Created, model.Collided, model.Overwritten}
	return len(upgrades) > 0 && lists.All(upgrades, func(run *model.Run) bool {
		return slices.ContainsFunc(run.Timeline, func(event model.Event) bool {
			return slices.Contains(starting, event.Kind) && !hadLongTTL(event) && l.Names.Of(event.Object.Ref) == job
		})
	})
}

// isNamedPerRevision reports whether a regular Job has another name in another revision. Its chart then means it to
// run in each upgrade, though it does not under Argo CD, where the revision is always 1.
func (l runSummary) isNamedPerRevision(ctx context.Context, job model.Ref) bool {
	first := l.Revisions(job)[0]
	place := slices.Index(l.Case.Install(), first)
	if place < 0 || view.IsHook(first) {
		return false
	}
	second, err := l.Case.Renumbered(ctx)
	return err == nil && len(second) == len(l.Case.Install()) && second[place].Name != first.Name
}

// askAboutData asks about each object with data that an action deletes, and did not delete before.
func (c comparison) askAboutData() {
	deleted := map[model.Ref]bool{}
	for _, event := range c.before.Timeline {
		if event.Kind == model.Deleted {
			deleted[c.names.Of(event.Object.Ref)] = true
		}
	}
	for _, event := range c.after.Timeline {
		ref := c.names.Of(event.Object.Ref)
		if event.Kind == model.Deleted && view.HoldsData(event.Object) && !deleted[ref] {
			c.remark(ref, question, "%s may be deleted on %s, with what it holds", ref, c.before.Action)
		}
	}
}

// askAboutSecrets asks about each Secret that an upgrade left alone, and now fills with other data.
func (c comparison) askAboutSecrets() {
	for _, now := range c.after.applies {
		ref := c.names.Of(now.Object.Ref)
		if now.Object.Kind != "Secret" || len(c.before.Revisions(ref)) == 0 {
			continue
		}
		if was, applied := c.apply(c.before, now.Object); applied && was.Kind != model.Collided {
			continue
		}
		if installed := c.after.Revisions(ref)[0]; !view.SameData(installed, now.Object) {
			c.remark(ref, question, "%s may get new data in each upgrade", ref)
		}
	}
}
