package remedy

import (
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	replacing      = "before-hook-creation"
	deleting       = "hook-succeeded"
	resourcePolicy = deployer.HelmResourcePolicy
	ttlField       = "ttlSecondsAfterFinished"
)

// removeLeftover has a hook deleted before it is created again, or else once it has succeeded, so that its pod lets
// go of a claim.
func removeLeftover(f *Fault, rs requests) []*Proposal {
	policy := replacing
	if stall := rs[0].occurrence.Stall; stall != nil && stall.Cause == model.Held {
		policy = deleting
	}
	hooks := lists.Filter(f.subjects(rs), func(o *model.Object) bool {
		return view.IsHook(o) && !slices.Contains(items(o, edit.Policy), policy)
	})
	if len(hooks) == 0 {
		return nil
	}
	p := f.propose("add %s to the delete policy of %s", policy, f.List(hooks...))
	if policy == deleting {
		p.Costs = []string{"the hook's logs are deleted when it succeeds"}
	}
	for _, hook := range hooks {
		if !view.IsPassive(hook) && !view.RunsOnce(hook) {
			p.Ask("each run may delete %s and its data", hook)
		}
		p.Annotate(hook, listed(hook, edit.Policy, append([]string{replacing, policy}, items(hook, edit.Policy)...)))
	}
	return p.Only()
}

// keepTarget leaves an object in place for those who need it later.
func keepTarget(f *Fault, rs requests) []*Proposal {
	byTTL := func(r request) bool { return slices.Contains(r.Subject.Path, ttlField) }
	if jobs := f.subjects(lists.Filter(rs, byTTL)); len(jobs) > 0 {
		// A Job that only has to outlast the deployer's wait needs no more than time.
		if rs[0].occurrence.Stall == nil {
			return append(f.raiseTTL(jobs), asLastResort(f.dropTTL(jobs))...)
		}
		return f.dropTTL(jobs)
	}
	hooks := f.subjects(rs)
	if stall := rs[0].occurrence.Stall; stall != nil && stall.Root().Target.Kind == "Job" {
		// A selector may match several Jobs, and keeping one would not do.
		hooks = f.Join(hooks, stall.Root().On...)
	}
	hooks = lists.Filter(hooks, func(o *model.Object) bool {
		return slices.Contains(items(o, edit.Policy), deleting) ||
			slices.Contains(items(o, deployer.ArgoPolicy), "hooksucceeded")
	})
	if len(hooks) == 0 {
		return nil
	}
	p := f.propose("keep %s after it has succeeded", f.List(hooks...))
	// A hook that another hook needs is better moved than left behind.
	p.LastResort = rs[0].occurrence.Stall != nil && rs[0].occurrence.Stall.Root().Waiter.Hook
	p.Costs = f.costUnder("", "helm uninstall leaves "+f.List(hooks...)+" behind, as it does any hook")
	if stall := rs[0].occurrence.Stall; stall != nil && lists.All(hooks, view.IsPassive) {
		if waiter := stall.Root().Waiter; view.RunsOnce(waiter.Object) && !waiter.Hook {
			p.Ask("%s is not meant to be a hook, as what it uses is", waiter.Object)
		}
	}
	for _, hook := range hooks {
		if policies := items(hook, edit.Policy); slices.Contains(policies, deleting) {
			p.Title = "take " + deleting + " out of the delete policy of " + f.List(hooks...)
			p.Annotate(hook,
				listed(hook, edit.Policy, append([]string{replacing}, lists.Without(policies, []string{deleting})...)))
		}
		if slices.Contains(items(hook, deployer.ArgoPolicy), "hooksucceeded") {
			p.Annotate(hook, edit.Annotation{Key: deployer.ArgoPolicy, Value: "BeforeHookCreation"})
		}
	}
	return p.Only()
}

// raiseTTL has finished Jobs stay for longer than a deployer waits. Other Jobs that share the value stay longer too.
// A Job that stays is in the way of the next upgrade's, unless that has another name.
func (f *Fault) raiseTTL(jobs []*model.Object) []*Proposal {
	const seconds = "600" // twice Helm's default timeout
	raise := func() *Proposal {
		p := f.propose("raise %s of %s to %s", ttlField, f.List(jobs...), seconds)
		p.Costs = []string{"a wait with a timeout of over 10 minutes can still miss the Job"}
		p.Declare(model.Site{Path: model.Path{"spec", ttlField}})
		for _, job := range jobs {
			if api, ok := job.API.(*batchv1.Job); ok && api.Spec.TTLSecondsAfterFinished != nil {
				p.Set(job.At("spec", ttlField), fmt.Sprint(*api.Spec.TTLSecondsAfterFinished), seconds)
			}
		}
		return p
	}
	plain := raise()
	inTheWay := f.inTheWay(jobs)
	if len(inTheWay) == 0 {
		return plain.Only()
	}
	plain.Costs = append(plain.Costs, "an upgrade within those 10 minutes does not run "+f.List(inTheWay...)+
		" again, and fails if it changes the pod template")
	if f.onlyUnderArgo() {
		return plain.Only() // its revision is always 1
	}
	return f.withNewNames(raise(), plain, inTheWay)
}

// inTheWay returns the regular Jobs that an upgrade would have to change, if they were still there.
func (f *Fault) inTheWay(jobs []*model.Object) []*model.Object {
	return lists.Filter(f.fixedNames(jobs), func(job *model.Object) bool {
		return !view.IsHook(job) && !view.HasArgoHook(job) && len(f.Revisions(job.Ref)) > 1 && !endsInHash(job.Name)
	})
}

// withNewNames adds names per revision to the first of two equal proposals, and makes the other a last resort.
func (f *Fault) withNewNames(renewed, plain *Proposal, jobs []*model.Object) []*Proposal {
	renewed.Title += ", with a name per revision"
	f.nameByRevision(renewed, jobs)
	plain.LastResort = true
	return []*Proposal{renewed, plain}
}

func asLastResort(proposals []*Proposal) []*Proposal {
	for _, p := range proposals {
		p.LastResort = true
	}
	return proposals
}

// dropTTL keeps finished Jobs. One that stays is in the way of the next upgrade's, unless that has another name.
// Where the TTL is a value that other Jobs share, it is the line in the template that has to go.
func (f *Fault) dropTTL(jobs []*model.Object) []*Proposal {
	proposals := f.dropTTLIn(jobs, true)
	hasValue := func(job *model.Object) bool { return f.propose("").Unset(job.At("spec", ttlField)) }
	if slices.ContainsFunc(jobs, hasValue) {
		proposals = append(proposals, asLastResort(f.dropTTLIn(jobs, false))...)
	}
	return proposals
}

func (f *Fault) dropTTLIn(jobs []*model.Object, inValues bool) []*Proposal {
	drop := func() *Proposal {
		p := f.propose("drop %s from %s", ttlField, f.List(jobs...))
		p.Costs = f.costUnder(everySync, "")
		for _, job := range jobs {
			if inValues && p.Unset(job.At("spec", ttlField)) {
				p.Title = "unset the value that sets " + ttlField + " of " + f.List(jobs...)
			} else {
				p.Remove(job.At("spec"), ttlField)
			}
			if !view.IsHook(job) && !endsInHash(job.Name) {
				p.Try(func(d *edit.Draft) { d.Annotate(job, f.forArgo(job)...) })
			}
		}
		return p
	}
	if inTheWay := f.inTheWay(jobs); len(inTheWay) > 0 {
		return f.withNewNames(drop(), drop(), inTheWay)
	}
	return drop().Only()
}

func endsInHash(name string) bool { return model.LooksLikeHash(name[strings.LastIndex(name, "-")+1:]) }
