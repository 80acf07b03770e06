package fix

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// tolerantWait skips the wait for a Job once the Job is gone. It needs a container that is known to have a shell and kubectl.
func tolerantWait(f *fault) []*proposal {
	jobs := f.pick(func(s pipeline.Sighting) *model.Object {
		switch {
		case s.Rule == "job-gated-pod":
			return s.Wait.On[0]
		case s.Rule == "vanishing-target" && s.Stall.Root().Target.Kind == "Job":
			return s.Stall.Provider.Object
		}
		return nil
	})
	if len(jobs) == 0 {
		return nil
	}
	p := f.propose("skip the wait for %s when the Job is gone", f.list(jobs))
	p.advice, p.costs = "skip the wait", []string{"a pod also skips the wait if it starts before the Job is created, or cannot reach the API"}
	for _, job := range jobs {
		release := releaseOf(f.c, job)
		for _, object := range release.Objects {
			for _, need := range release.Plan(object).Needs() {
				if need.Target == job.Ref && !need.Tolerant && release.Plan(object).LongLived {
					guard(p, need.At, job.Name)
				}
			}
		}
	}
	return p.only()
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

// rightName has a wait name the object of the release that it nearly names.
func rightName(f *fault) []*proposal {
	stall := f.sightings[0].Stall
	if f.rule != "missing-target" || stall.Provider != nil {
		return nil
	}
	wrong, release := stall.Root().Target, releaseOf(f.c, stall.Root().Waiter.Object)
	// The evidence ends with the object whose name is nearest, if there is one.
	i := slices.IndexFunc(release.Objects, func(o *model.Object) bool {
		return o.Kind == wrong.Kind && strings.HasSuffix(stall.Evidence, " "+o.String())
	})
	if i < 0 || wrong.Name == "" {
		return nil
	}
	meant := release.Objects[i]
	p := f.propose("wait for %s, and not for %s", meant, wrong.Name)
	spelling, ok := p.Expression(meant.At("metadata", "name"))
	if !ok {
		p.Refuse("the name of %s cannot be spelt elsewhere", meant)
	}
	for _, site := range mentions(f.referrers(release, wrong), wrong.Name) {
		p.Respell(site, wrong.Name, spelling)
	}
	return p.only()
}

// keepOrder has a regular Job wait for the one that ran before it as a hook.
func keepOrder(s *state, pair *jobPair) []*proposal {
	f := &fault{state: s, c: pair.c}
	p := f.propose("have %s wait for %s", f.list([]*model.Object{pair.second}), f.list([]*model.Object{pair.first}))
	name, ok := p.Expression(pair.first.At("metadata", "name"))
	if !ok || isHook(pair.first) || isHook(pair.second) {
		return nil
	}
	const image = "registry.k8s.io/kubectl:v1.34.0"
	lines := []string{
		"- name: wait-for-earlier-job",
		"  image: " + image,
		"  command: [kubectl, wait, --for=condition=complete, --timeout=1h]",
		"  args:",
		"    - job/" + name,
	}
	if !f.renamedEachRevision(pair.first) || isHook(f.lastRevisionOf(pair.first)) {
		lines = slices.Concat([]string{"{{- if " + edit.Root + ".Release.IsInstall }}"}, lines, []string{"{{- end }}"})
	}
	p.Add(pair.second.At("spec", "template", "spec", "initContainers"), lines...)
	p.costs, p.remedy = []string{"the wait between the Jobs pulls " + image}, func(*fault) []*proposal { return nil }
	return p.only()
}

func (f *fault) lastRevisionOf(object *model.Object) *model.Object {
	for _, release := range slices.Backward(f.c.Releases()) {
		if i := slices.IndexFunc(release.Objects, func(o *model.Object) bool { return f.among([]*model.Object{object}, o) }); i >= 0 {
			return release.Objects[i]
		}
	}
	return object
}
