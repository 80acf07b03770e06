package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func hookAfterWait() model.Rule {
	return model.Rule{
		Name:    "hook-after-wait",
		Summary: "a regular object cannot become ready until a post hook, or a later Argo CD wave, has run",
		Check: onStalls(func(stall *model.Stall) bool {
			return stall.Cause == model.Later && !holdsUpHook(stall) && ordinary(stall)
		}, explainHookAfterWait),
	}
}

func explainHookAfterWait(run *model.Run, stall *model.Stall) model.Fault {
	provider := stall.Provider
	fault := traced(run, stall)
	fault.At, fault.Cycle = provider.At, true
	fault.Message = fmt.Sprintf("%s: %s needs %s, which is %s", symptom(run, stall), waiters(stall), provider.Object, provider.Role)
	fault.Links = append(fault.Links, placementLink(provider), link(provider.At, "%s gets to %s only after the wait", run.Deployer, provider.Phase))
	switch {
	case !provider.Hook:
		fault.Advice = []string{fmt.Sprintf("put %s in the same wave as %s, or in an earlier one", provider.Object, waiters(stall))}
	case provider.Object.Kind == "Job":
		fault.Advice = []string{
			fmt.Sprintf("make %s a regular object, with .Release.Revision in its name", provider.Object),
			"make it a pre-install hook, if it needs nothing that the release creates",
		}
	default:
		fault.Advice = []string{fmt.Sprintf("make %s a regular object, or a pre-install hook", provider.Object)}
	}
	return fault
}
