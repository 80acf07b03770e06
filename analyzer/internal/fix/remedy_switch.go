package fix

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/model"
)

// chartSwitch sets a value with which the chart already does the same work in another way.
func chartSwitch(f *fault) []*proposal {
	var site model.Site
	if hooks := slices.Concat(f.lateHooks(), f.stuckHooks("hook-before-dependency")); len(hooks) > 0 {
		site = hooks[0].AtAnnotation(edit.Hook)
	} else if jobs := slices.Concat(f.subjects("immutable-job"), f.awaitedJobs()); len(jobs) > 0 {
		site = jobs[0].At("kind")
	} else {
		return nil
	}
	const most = 3
	switches := f.propose("").Switches(site)
	var proposals []*proposal
	for i, s := range switches[:min(len(switches), most)] {
		p := f.propose("set %s to %s", s.Value, s.To)
		p.SetValue(s.Value, s.To)
		// Only the switch nearest to a hook tempts anyone.
		p.longShot, p.quiet = true, i > 0 || !isHook(site.Object)
		proposals = append(proposals, p)
	}
	return proposals
}
