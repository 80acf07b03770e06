package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func vanishingTarget() model.Rule {
	return model.Rule{
		Name:    "vanishing-target",
		Summary: "a workload's pods need something that a TTL, a delete policy or the upgrade removes",
		Check:   both(removedProviderStalls.check, onEvents(checkTerminating)),
	}
}

var removedProviderStalls = &stallRule{
	takes: func(stall *model.Stall) bool {
		return stall.Cause == model.Removed
	},
	explain: explainVanishingTarget,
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
		fault.Remedies = []model.Remedy{
			remedy(model.KeepTarget, fault.At, nil, "make before-hook-creation the only delete policy of %s", gone),
		}
	case model.ByCommand:
		fault.Remedies = []model.Remedy{
			advice("have the command wait until %s is gone, so that it is created again, or do not delete it", gone),
		}
	default:
		fault.Remedies = []model.Remedy{
			advice("render %s in every revision, or keep it with helm.sh/resource-policy: keep", gone),
		}
	}
	if gone.Kind == "Service" && stall.Removal.By == model.ByPruning { // it may have a new name
		fault.Remedies = append(fault.Remedies, tryOnly(model.ChangeWait, stall.Root().At, nil))
	}
	if gone.Kind == "Job" {
		fault.Remedies = append(fault.Remedies,
			tryOnly(model.UseValue, gone.At("kind"), nil),
			guardWait(stall.Root(), gone),
			awaitResult(stall.Root()))
	}
	return fault
}

// checkTerminating finds an object that a command deletes, and that is not gone yet when the deployer applies it.
func checkTerminating(run *model.Run, event model.Event) []model.Fault {
	if event.Kind != model.Terminating || event.Stall.Evidence.Certain() { // the command may not always run
		return nil
	}
	stall := *event.Stall
	stall.Awaited = nil
	fault := traced(run, &stall)
	fault.At = stall.Deletion.At
	fault.Symptom = terminating(event.Object.Ref, &stall)
	fault.Causes = []model.Ref{event.Object.Ref, fault.At.Object.Ref}
	fault.Objects = append([]model.Ref{event.Object.Ref}, fault.Objects...)
	fault.Message = fmt.Sprintf("%s%s leaves %s Terminating, and does not create it again",
		occasion(run), run.Command, event.Object)
	fault.Links = append([]model.Link{link(fault.At, "%s %s", event.Object, removedHow(run, stall.Deletion))}, fault.Links...)
	fault.Links = append(fault.Links,
		link(event.At, "%s finds it still there and only updates it, so it is missing once the deletion finishes",
			run.Deployer))
	fault.Remedies = []model.Remedy{advice("have the command wait until %s is gone", event.Object)}
	if stall.Cause == model.Held {
		fault.Remedies = releaseClaim(&stall)
	}
	return []model.Fault{fault}
}
