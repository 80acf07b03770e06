package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func hookAfterWait() model.Rule {
	return model.Rule{
		Name: "hook-after-wait",
		Summary: "a regular object cannot become ready until a post-install or post-upgrade hook, " +
			"or a later sync wave, has run",
		Check: both(lateProviderStalls.check, checkSkippedWaits),
	}
}

var lateProviderStalls = &stallRule{
	takes: func(stall *model.Stall) bool {
		return stall.Cause == model.Later && !holdsUpHook(stall)
	},
	explain: explainHookAfterWait,
}

func explainHookAfterWait(run *model.Run, stall *model.Stall) model.Fault {
	provider := stall.Provider
	fault := traced(run, stall)
	fault.At = provider.At
	fault.Cycle = true
	fault.Message = fmt.Sprintf("%s: %s needs %s, which is %s",
		outcome(run, stall), waiters(stall), provider.Object, provider.Role)
	fault.Links = append(fault.Links,
		placementLink(provider),
		link(provider.At, "%s gets to %s only after the wait", run.Deployer, provider.Phase))
	fault.Remedies = lateProviderRemedies(provider, stall.Root().Waiter.Object)
	return fault
}

func lateProviderRemedies(provider *model.Placement, waiter *model.Object) []model.Remedy {
	late := provider.Object
	switch {
	case !provider.Hook:
		return []model.Remedy{
			remedy(model.Reorder, provider.At, waiter, "put %s in the same wave as %s, or in an earlier one", late, waiter),
		}
	case late.Kind == "Job":
		return []model.Remedy{
			tryOnly(model.UseValue, provider.At, nil),
			remedy(model.HookToRegular, provider.At, waiter,
				"make %s a regular object, with .Release.Revision in its name", late),
			remedy(model.EarlierHook, provider.At, waiter,
				"make %s a pre-install hook, if it needs nothing that the release creates", late),
			remedy(model.InitContainer, provider.At, waiter, "do the work of %s in an init container of %s", late, waiter),
		}
	}
	return []model.Remedy{
		tryOnly(model.UseValue, provider.At, nil),
		remedy(model.HookToRegular, provider.At, waiter, "make %s a regular object", late),
		remedy(model.EarlierHook, provider.At, waiter, "make %s a pre-install hook", late),
	}
}
