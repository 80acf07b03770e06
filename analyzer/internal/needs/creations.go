package needs

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// inferCreations finds Jobs that may create Secrets or ConfigMaps, and name one that the release uses and does not render.
func (r *Release) inferCreations() {
	var absent []model.Ref
	for _, plan := range r.pods {
		for _, ref := range plan.referenced() {
			if r.Find(ref) == nil && !slices.Contains(absent, ref) {
				absent = append(absent, ref)
			}
		}
	}
	for _, plan := range r.pods {
		if plan.LongLived || len(plan.containers) == 0 || len(absent) == 0 {
			continue
		}
		c, reads := plan.containers[len(plan.containers)-1], plan.referenced()
		for _, ref := range absent {
			named := c.configures(ref.Name, "") || slices.Contains(strings.FieldsFunc(c.commands, isSeparator), ref.Name)
			if c.opaque && named && !slices.Contains(reads, ref) && r.mayCreate(plan, ref.Kind) {
				c.steps = append(c.steps, Milestone{Gives: &Provision{
					Creates: ref, Evidence: model.Indicated, At: model.Site{Object: plan.Object, Path: c.path, Text: ref.Name},
					What: "names " + ref.String() + " and may create it",
				}})
			}
		}
	}
}

func isSeparator(r rune) bool { return strings.ContainsRune(" \n=,/", r) }

// referenced lists the Secrets and ConfigMaps without which the pod cannot run.
func (p *Plan) referenced() []model.Ref {
	_, steps := p.volumeReferences()
	for _, c := range p.containers {
		steps = append(steps, c.envReferences()...)
	}
	refs := make([]model.Ref, len(steps))
	for i, step := range steps {
		refs[i] = step.Need.Target
	}
	return refs
}

// possibleCreations covers a program that makes Secrets or ConfigMaps without naming them.
func (r *Release) possibleCreations(p *Plan) []Milestone {
	var steps []Milestone
	for _, kind := range []string{"Secret", "ConfigMap"} {
		if slices.ContainsFunc(p.containers, func(c *container) bool { return c.opaque }) && r.mayCreate(p, kind) {
			steps = append(steps, Milestone{Gives: &Provision{Creates: model.Ref{Kind: kind, Namespace: p.Object.Namespace}, Remote: true}})
		}
	}
	return steps
}
