package fix

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// tolerantWait skips the wait for a Job once the Job is gone. It needs a container that is known to have a shell and kubectl.
func tolerantWait(f *fault) []*proposal {
	jobs := f.awaitedJobs()
	if len(jobs) == 0 {
		return nil
	}
	p := f.propose("skip the wait for %s when the Job is gone", f.list(jobs))
	p.advice, p.costs = "skip the wait", []string{"a pod also skips the wait if it starts before the Job is created, or cannot reach the API"}
	var lasting, brief []jobWait
	for _, job := range jobs {
		release := releaseOf(f.c, job)
		for _, object := range release.Objects {
			for _, need := range release.Plan(object).Needs() {
				if need.Target == job.Ref && !need.Tolerant && release.Plan(object).LongLived {
					lasting = append(lasting, jobWait{need.At, job.Name})
				} else if need.Target == job.Ref && !need.Tolerant {
					brief = append(brief, jobWait{need.At, job.Name})
				}
			}
		}
	}
	// A Job's wait stays as it is, unless it comes from the same line.
	shared := filter(brief, func(b jobWait) bool {
		return slices.ContainsFunc(lasting, func(l jobWait) bool { return p.SameLine(b.at, l.at) })
	})
	for _, wait := range append(lasting, shared...) {
		guard(p, wait.at, wait.job)
	}
	return p.only()
}

// awaitedJobs returns the Jobs that long-lived pods cannot start without.
func (f *fault) awaitedJobs() []*model.Object {
	return f.pick(func(s pipeline.Sighting) *model.Object {
		switch {
		case s.Rule == "job-gated-pod":
			return s.Wait.On[0]
		case s.Rule == "vanishing-target" && s.Stall.Root().Target.Kind == "Job":
			return s.Stall.Provider.Object
		}
		return nil
	})
}

type jobWait struct {
	at  model.Site
	job string
}

func guard(p *proposal, wait model.Site, job string) {
	c, ok := containerAt(wait)
	switch {
	case ok && strings.Contains(c.Image, "k8s-wait-for") && len(c.Command) == 0 && len(c.Args) == 2 && c.Args[1] == job:
		p.AddBefore(c.site.Key("args"), `command: [sh, -c, 'if kubectl get job "$2"; then exec wait_for.sh "$@"; fi', sh]`)
	case !ok || slices.ContainsFunc(slices.Concat(c.Command, c.Args), isScriptFlag):
		p.Guard(wait, job)
	default:
		p.Refuse("the image of container %q may have no shell", c.Name)
	}
}

func isScriptFlag(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "c")
}
