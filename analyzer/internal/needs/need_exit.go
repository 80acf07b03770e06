package needs

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/model"
)

// exits needs a container to exit that never does.
type exits struct {
	basic
	// why completes the sentence about the container.
	why string
}

func (exits) kind() model.WaitKind { return model.ForExit }

func (exits) traits(*Need) Traits {
	return Traits{WaitTraits: model.WaitTraits{Imposed: true, Drawn: true}, WaiterIsCause: true}
}

func (exits) providers(*Release, *Need) []Provider { return nil }
func (exits) absence(*Release, *Need) *Absence     { return because(model.Proved, "") }
func (e exits) describe(*Need) string              { return e.why }

// exitNeeds returns a need that is never met for a run-once pod that cannot end.
func (p *Plan) exitNeeds() []Milestone {
	template, _ := p.Object.Pod()
	sharesProcesses := ptr.Deref(template.Spec.ShareProcessNamespace, false) || template.Spec.HostPID
	if p.LongLived || sharesProcesses || slices.ContainsFunc(p.containers, func(c *container) bool { return c.stopsSidecars }) {
		return nil
	}
	steps := p.endlessContainer()
	if len(steps) > 0 && guess.MayStopSidecars(p.seen) {
		steps[0].Need.lower(model.Possible, "another command or setting of the pod stops it")
	}
	return steps
}

// endlessContainer returns the need of the first container that is known not to end, or else of one that is guessed not to.
func (p *Plan) endlessContainer() []Milestone {
	var guessed []Milestone
	for _, c := range p.containers {
		if c.role == mainContainer && c.endless && c.Spec.LivenessProbe == nil {
			return []Milestone{{Need: &Need{
				condition: exits{why: "runs until it is stopped, and nothing stops it"},
				Evidence:  c.endlessEvidence, Who: c.who(), At: c.at("name"),
			}}}
		}
		guessed = append(guessed, c.exit...)
	}
	return guessed[:min(1, len(guessed))]
}
