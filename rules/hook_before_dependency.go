package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func hookBeforeDependency() model.Rule {
	return model.Rule{
		Name:    "hook-before-dependency",
		Summary: "a hook needs a regular object that is not created yet, or is already removed",
		Check: onStalls(func(stall *model.Stall) bool {
			return mistimedHook(stall) && !stall.Provider.Hook && ordinary(stall)
		}, explainHookBeforeDependency),
	}
}

func explainHookBeforeDependency(run *model.Run, stall *model.Stall) model.Fault {
	hook, needed := stuckHook(stall), stall.Provider.Object
	fault := traced(run, stall)
	// Whatever else the hook lacks has the same cause: the hook's place.
	fault.At, fault.Causes = hook.At, append(fault.Causes, hook.Object.Ref)
	if stall.Cause == model.Removed {
		fault.Message = fmt.Sprintf("%s: %s needs %s, which is gone by then", symptom(run, stall), hook.Object, needed)
		fault.Links = append(fault.Links, removalLink(run, stall))
		fault.Advice = []string{
			fmt.Sprintf("give the hook its own %s, as a hook of the same event with a lower weight", needed.Kind),
			fmt.Sprintf("run %s earlier, as a pre-delete or pre-upgrade hook", hook.Object),
		}
		return fault
	}
	fault.Cycle = true
	fault.Message = fmt.Sprintf("%s: %s runs before %s exists, and needs it", symptom(run, stall), hook.Object, needed)
	fault.Links = append(fault.Links, placementLink(stall.Provider), link(hook.At, "%s creates that only after %s", run.Deployer, hook.Phase))
	fault.Advice = []string{fmt.Sprintf("make %s a regular object, with .Release.Revision in its name, or a post-install hook", hook.Object)}
	if needed.Kind != "Service" {
		fault.Advice = append([]string{fmt.Sprintf("make %s a hook of the same event, with a lower weight", needed)}, fault.Advice...)
	}
	return fault
}
