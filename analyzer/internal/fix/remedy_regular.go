package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/model"
)

// regularObject takes the hook annotations off an object that runs nothing once.
func regularObject(f *fault) []*proposal {
	objects := filter(f.lateHooks(), func(o *model.Object) bool { return !runsOnce(o) })
	if len(objects) == 0 {
		return nil
	}
	objects = append(objects, f.postHooksNeeded(objects)...)
	p := f.propose("make %s %s", f.list(objects), aOrMany(objects, "regular object"))
	p.advice = "a regular object"
	for _, object := range objects {
		p.Unhook(object)
	}
	return p.only()
}

// regularJob makes hook Jobs regular ones, which run in the same actions.
func regularJob(f *fault) []*proposal {
	jobs, support := f.misplacedJobs()
	if len(jobs) == 0 {
		return nil
	}
	p := f.propose("make %s %s", f.list(jobs), aOrMany(jobs, "regular Job"))
	p.advice = "a regular object"
	var repeated []*model.Object
	for _, job := range jobs {
		if !onInstall(job) {
			renderOnlyIf(p, job, "IsUpgrade", "install")
		}
		if onUpgrade(job) {
			repeated = append(repeated, job)
		} else {
			renderOnlyIf(p, job, "IsInstall", "upgrade")
		}
	}
	switch len(repeated) {
	case 0:
		p.title += ", rendered on install only"
	case len(jobs):
		p.title += ", named per revision"
	default:
		p.title += fmt.Sprintf(", with %s named per revision", f.list(repeated))
	}
	f.nameByRevision(p, repeated)
	for _, object := range slices.Concat(jobs, support) {
		p.Unhook(object)
	}
	p.costs = append(p.costs, "a rollback runs the regular Job of that revision again")
	return p.only()
}

// regularOnInstall makes hook Jobs regular ones in the install alone, and leaves upgrades as they are.
func regularOnInstall(f *fault) []*proposal {
	jobs, support := f.misplacedJobs()
	repeated := filter(jobs, onUpgrade)
	if len(repeated) == 0 || !all(jobs, onInstall) {
		return nil
	}
	p := f.propose("make %s %s on install, and keep the hook for upgrades", f.list(jobs), aOrMany(jobs, "regular Job"))
	for _, job := range jobs {
		if onUpgrade(job) {
			later := filter(hookEvents(job), func(event string) bool { return !strings.HasSuffix(event, "-install") })
			p.HookOnUpgrade(job, listed(job, edit.Hook, later).Value)
		} else {
			renderOnlyIf(p, job, "IsInstall", "upgrade")
			p.Unhook(job)
		}
	}
	// Under one name, Helm would delete the upgrade's hook as the install's Job, and a rollback would find the hook in its way.
	const suffix = "-install"
	f.rename(p, edit.Suffix{Text: "{{ if " + edit.Root + ".Release.IsInstall }}" + suffix + "{{ end }}", Length: len(suffix)}, f.fixedNames(repeated))
	for _, object := range support {
		p.Unhook(object)
	}
	p.costs = append(p.costs, "a rollback to revision 1 runs the install's regular Job again")
	return p.only()
}

// misplacedJobs returns the hook Jobs that have to run beside the regular objects, and the hooks that they need then.
func (f *fault) misplacedJobs() (jobs, support []*model.Object) {
	jobs = filter(slices.Concat(f.lateHooks(), f.stuckHooks("hook-before-dependency")), func(o *model.Object) bool {
		return isJob(o) && (onInstall(o) || onUpgrade(o))
	})
	jobs = f.together(jobs)
	for _, object := range f.postHooksNeeded(jobs) {
		if isJob(object) {
			jobs = append(jobs, object)
		} else {
			support = append(support, object)
		}
	}
	return jobs, support
}

// postHooksNeeded returns the hooks that objects need, and would not find if they were regular.
func (f *fault) postHooksNeeded(objects []*model.Object) []*model.Object {
	return f.needed(objects, func(o *model.Object) bool {
		stays := hookedOn(o, "pre-install") && (isJob(o) || !slices.Contains(items(o, edit.Policy), "hook-succeeded"))
		return isHook(o) && !stays
	})
}

func onInstall(hook *model.Object) bool { return hookedOn(hook, "pre-install", "post-install") }
func onUpgrade(hook *model.Object) bool { return hookedOn(hook, "pre-upgrade", "post-upgrade") }

// renderOnlyIf keeps a Job out of the action in which it never ran.
func renderOnlyIf(p *proposal, job *model.Object, field, otherAction string) {
	for _, events := range p.OtherHooks(job) {
		if strings.Contains(events, otherAction) || strings.Contains(events, "delete") || strings.Contains(events, "{{") {
			p.Refuse("with other values, %s runs in other actions", job)
		}
	}
	p.RenderIf(job, field)
}
