package needs

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/model"
)

// exitNeeds returns a need that is never met for a run-once pod that cannot end.
func (p *Plan) exitNeeds() []Milestone {
	template, _ := p.Object.Pod()
	if p.LongLived || ptr.Deref(template.Spec.ShareProcessNamespace, false) || guess.MayStopSidecars(p.seen) ||
		slices.ContainsFunc(p.containers, func(c *container) bool { return c.stopsSidecars }) {
		return nil
	}
	var guessed []Milestone
	for _, c := range p.containers {
		if c.role == mainContainer && c.endless && c.spec.LivenessProbe == nil {
			return []Milestone{{Need: &Need{
				Kind: model.ForExit, Evidence: c.endlessEvidence, Who: c.who(), What: "runs until it is stopped, and nothing stops it", At: c.at("name"),
			}}}
		}
		guessed = append(guessed, c.exit...)
	}
	return guessed[:min(1, len(guessed))]
}
