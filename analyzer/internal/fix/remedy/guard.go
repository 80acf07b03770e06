package remedy

import (
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// guardWait skips the wait for a Job once the Job is gone. It needs a container that is known to have a shell and
// kubectl.
func guardWait(f *Fault, rs requests) []*Proposal {
	jobs := f.peers(rs)
	propose := func() *Proposal {
		p := f.propose("skip the wait for %s when the Job is gone", f.List(jobs...))
		p.Catches = []string{
			fmt.Sprintf("a pod that finds no Job for %d seconds starts, whether or not its work is done",
				edit.GuardGrace),
		}
		if renewed := lists.Filter(jobs, f.isCreatedInUpgrades); len(renewed) > 0 {
			p.Ask("a pod may take the absence of %s for its success, though each upgrade creates it after the pods",
				f.List(renewed...))
		}
		return p
	}
	var lasting, brief []view.Use
	for _, job := range jobs {
		for _, wait := range f.Uses(f.ReleaseOf(job), job.Ref) {
			if !wait.SkippedIfAbsent && f.IsWorkload(wait.By) {
				lasting = append(lasting, wait)
			} else if !wait.SkippedIfAbsent {
				brief = append(brief, wait)
			}
		}
	}
	// A Job's own wait needs no guard, since it starts together with the Job that it waits for. It gets one if it
	// shares the line.
	inPlace := propose()
	sharing := lists.Filter(brief, func(b view.Use) bool {
		return slices.ContainsFunc(lasting, func(l view.Use) bool { return inPlace.SameLine(b.At, l.At) })
	})
	guardAll(inPlace.Draft, slices.Concat(lasting, sharing))
	if len(sharing) == 0 {
		return inPlace.Only()
	}
	// The pod template of a regular Job cannot change, so the workloads may need a helper of their own.
	forked := propose()
	forked.LastResort = true
	var sites []model.Site
	for _, wait := range lasting {
		sites = append(sites, wait.At)
	}
	forked.Fork(sites, "IfPresent", func(d *edit.Draft) { guardAll(d, lasting) })
	return []*Proposal{inPlace, forked}
}

// isCreatedInUpgrades reports whether a regular Job is new in an upgrade, by its name or because a TTL has removed it.
func (f *Fault) isCreatedInUpgrades(job *model.Object) bool {
	api, ok := job.API.(*batchv1.Job)
	hasTTL := ok && api.Spec.TTLSecondsAfterFinished != nil
	return !view.IsHook(job) && (hasTTL || len(f.fixedNames([]*model.Object{job})) == 0)
}

func guardAll(d *edit.Draft, waits []view.Use) {
	for _, wait := range waits {
		guard(d, wait.At, wait.Target.Name)
	}
}

func guard(p *edit.Draft, wait model.Site, job string) {
	c, ok := view.ContainerAt(wait)
	switch {
	case ok && strings.Contains(c.Image, "k8s-wait-for") && len(c.Command) == 0 && len(c.Args) == 2 && c.Args[1] == job:
		// The image's entry point is wait_for.sh, and the arguments stay as they are.
		script := edit.GuardLines("kubectl", `"$2"`)
		script[len(script)-1] += ` exec wait_for.sh "$@"; fi`
		command := slices.Concat([]string{"command:", "  - sh", "  - -c", "  - |"}, edit.Indented(4, script...))
		p.AddBefore(c.Site.Key("args"), append(command, "  - sh")...)
	case !ok || slices.ContainsFunc(slices.Concat(c.Command, c.Args), isScriptFlag):
		p.Guard(wait, job)
	default:
		p.Refuse("the image of container %q may have no shell", c.Name)
	}
}

func isScriptFlag(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "c")
}
