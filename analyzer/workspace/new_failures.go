package workspace

import (
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// refuseNewFailures fails a chart that a change keeps from rendering with a set of values, or for a deployer.
// Without a base that is only a gap, since it may always have been so.
func (w *Workspace) refuseNewFailures(analyses []*job) {
	for _, a := range analyses {
		if a.atBase != nil && a.Declared == nil && a.Gaps().Status().HasVerdict() && a.hasNewFailure() {
			a.Result.Gaps = append(a.Result.Gaps, model.Broken.Gap("the failure to render is new since %s", w.baseName()))
		}
	}
}

func (a *job) hasNewFailure() bool {
	var then model.Result
	if a.Earlier != nil {
		then = a.Earlier.Result
		// The template that fails may not have run there.
		lackedMore := then.Gaps.Has(model.MissingDependency) && !a.Result.Gaps.Has(model.MissingDependency)
		if lackedMore || !a.Earlier.Gaps().Status().HasVerdict() {
			return false
		}
	}
	losesValues := len(lists.Without(a.Result.Unrendered, then.Unrendered)) > 0
	losesDeployer := a.Result.Gaps.Has(model.UncheckedDeployer) && !then.Gaps.Has(model.UncheckedDeployer)
	return losesValues || losesDeployer
}
