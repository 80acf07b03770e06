package fix

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
)

// chartSwitch sets a value with which the chart already does the same work in another way.
func chartSwitch(f *fault) []*proposal {
	hooks := slices.Concat(f.lateHooks(), f.stuckHooks("hook-before-dependency"))
	site := f.sightings[0].At
	if len(hooks) > 0 {
		site = hooks[0].AtAnnotation(edit.Hook)
	} else if f.rule != "immutable-job" && f.rule != "vanishing-target" && f.rule != "job-gated-pod" {
		return nil
	}
	const most = 3
	var proposals []*proposal
	for _, s := range f.propose("").Switches(site) {
		if len(proposals) < most {
			p := f.propose("set %s to %s", s.Value, s.To)
			p.SetValue(s.Value, s.To)
			proposals = append(proposals, p)
		}
	}
	return proposals
}
