package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func vanishingTarget() model.Rule {
	return model.Rule{
		Name:    "vanishing-target",
		Summary: "a long-lived pod needs something that a TTL, a delete policy or the upgrade removes",
		Check: onStalls(func(stall *model.Stall) bool {
			return stall.Cause == model.Removed && !mistimedHook(stall) && ordinary(stall)
		}, explainVanishingTarget),
	}
}

func explainVanishingTarget(run *model.Run, stall *model.Stall) model.Fault {
	gone := stall.Provider.Object
	fault := traced(run, stall)
	fault.At = stall.Removal.At
	fault.Message = fmt.Sprintf("%s: %s needs %s, which is gone by then", outcome(run, stall), waiters(stall), gone)
	fault.Links = append(fault.Links, removalLink(run, stall))
	switch stall.Removal.By {
	case model.ByTTL:
		fault.Remedies = []model.Remedy{remedy(model.KeepTarget, fault.At, nil, "drop ttlSecondsAfterFinished from %s", gone)}
	case model.ByPolicy:
		fault.Remedies = []model.Remedy{remedy(model.KeepTarget, fault.At, nil, "make before-hook-creation the only delete policy of %s", gone)}
	case model.ByCommand:
		fault.Remedies = []model.Remedy{advice("have the command wait until %s is gone, so that the deployer creates it afresh, or do not delete it", gone)}
	default:
		fault.Remedies = []model.Remedy{advice("render %s in every revision, or keep it with helm.sh/resource-policy: keep", gone)}
	}
	if gone.Kind == "Job" {
		fault.Remedies = append(fault.Remedies, longShot(model.UseValue, gone.At("kind"), nil), guardWait(stall.Root(), gone), awaitResult(stall.Root()))
	}
	return fault
}
