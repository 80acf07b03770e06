package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func hookOrder() model.Rule {
	return model.Rule{
		Name:    "hook-order",
		Summary: "a hook needs a hook that runs later, or has been deleted",
		Check:   hookOrderStalls.check,
	}
}

var hookOrderStalls = &stallRule{
	takes: func(stall *model.Stall) bool {
		return (mistimedHook(stall) || referencesOtherEvent(stall)) && stall.Provider.Hook
	},
	explain: explainHookOrder,
}

// referencesOtherEvent reports whether a hook's pod uses an object that is a hook for other events only.
func referencesOtherEvent(stall *model.Stall) bool {
	root := stall.Root()
	return stall.Cause == model.Missing && stall.Provider != nil && stall.Provider.Hook && root.Waiter.Hook &&
		(!root.Explicit || root.Kind == model.ForPermission)
}

func explainHookOrder(run *model.Run, stall *model.Stall) model.Fault {
	hook := stuckHook(stall)
	needed := stall.Provider
	fault := traced(run, stall)
	fault.At = hook.At
	fault.Causes = append(fault.Causes, hook.Object.Ref)
	fault.Remedies = []model.Remedy{
		remedy(model.ChangeEvents, needed.At, hook.Object,
			"run %s in the same event as %s, with a lower weight", needed.Object, hook.Object),
	}
	why := "runs later"
	switch {
	case stall.Cause == model.Removed:
		why = "has been deleted"
		fault.Links = append(fault.Links, placementLink(needed), removalLink(run, stall))
		fault.Remedies = append(fault.Remedies, tryOnly(model.KeepTarget, stall.Removal.At, nil))
	case stall.Cause == model.Missing:
		why = thisAction(run) + " does not create"
		fault.Links = append(fault.Links, placementLink(needed))
	case needed.Phase != hook.Phase:
		fault.Cycle = true
		fault.Links = append(fault.Links,
			placementLink(needed),
			link(hook.At, "%s gets to %s only after %s", run.Deployer, needed.Phase, hook.Phase))
	default:
		fault.Cycle = true
		fault.Links = append(fault.Links,
			weightLink(hook, needed),
			link(hook.At, "%s runs hooks one at a time: by weight, then by name", run.Deployer))
		fault.Remedies = []model.Remedy{
			remedy(model.Reorder, needed.At, hook.Object, "give %s a hook weight above %d", hook.Object, needed.Weight),
		}
	}
	fault.Message = fmt.Sprintf("%s: %s needs %s, a hook that %s", outcome(run, stall), hook.Object, needed.Object, why)
	return fault
}

func weightLink(hook model.Placement, needed *model.Placement) model.Link {
	at := needed.Object.AtAnnotation("helm.sh/hook-weight")
	if needed.Weight == hook.Weight {
		return link(at, "%s has the same hook weight, %d, and its name sorts after %s",
			needed.Object, needed.Weight, hook.Object)
	}
	return link(at, "%s has the hook weight %d, and %s has %d", needed.Object, needed.Weight, hook.Object, hook.Weight)
}
