package rules

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

func hookBeforeDependency() model.Rule {
	return model.Rule{
		Name:    "hook-before-dependency",
		Summary: "a hook needs a regular object that is not created yet, or is already removed",
		Check:   earlyHookStalls.check,
	}
}

var earlyHookStalls = &stallRule{
	takes: func(stall *model.Stall) bool {
		return mistimedHook(stall) && !stall.Provider.Hook
	},
	explain: explainHookBeforeDependency,
}

func explainHookBeforeDependency(run *model.Run, stall *model.Stall) model.Fault {
	hook := stuckHook(stall)
	needed := stall.Provider.Object
	fault := traced(run, stall)
	// Whatever else the hook lacks has the same cause: the hook's place.
	fault.At = hook.At
	fault.Causes = append(fault.Causes, hook.Object.Ref)
	if stall.Cause == model.Removed {
		state := "is gone by then"
		if stall.Removal.By == model.ByFailure {
			state = "was never created"
		}
		fault.Message = fmt.Sprintf("%s: %s needs %s, which %s", outcome(run, stall), hook.Object, needed, state)
		fault.Links = append(fault.Links, removalLink(run, stall))
		fault.Remedies = []model.Remedy{
			hookCopy(needed, hook.Object),
			remedy(model.EarlierHook, hook.At, needed, "run %s earlier, as a pre-delete or pre-upgrade hook", hook.Object),
		}
		if stall.Removal.By == model.ByPruning {
			keep := advice("render %s in this revision too, or have %s no longer refer to it", needed, hook.Object)
			fault.Remedies = slices.Insert(fault.Remedies, 0, keep)
		}
		return fault
	}
	fault.Cycle = true
	problem := "exists, but needs it"
	verb := "creates"
	if stall.Outdated {
		problem = "is updated, but needs what the new revision adds"
		verb = "updates"
	}
	fault.Message = fmt.Sprintf("%s: %s runs before %s %s", outcome(run, stall), hook.Object, needed, problem)
	fault.Links = append(fault.Links,
		placementLink(stall.Provider),
		link(hook.At, "%s %s that only after %s", run.Deployer, verb, hook.Phase))
	fault.Remedies = []model.Remedy{tryOnly(model.UseValue, hook.At, nil)}
	if needed.Kind != "Service" && needed.Kind != "PersistentVolumeClaim" {
		fault.Remedies = append(fault.Remedies, hookCopy(needed, hook.Object))
	}
	fault.Remedies = append(
		fault.Remedies,
		remedy(model.HookToRegular, hook.At, needed,
			"make %s a regular object on install, and have the pods that need its work wait for it", hook.Object),
		remedy(model.InitContainer, hook.At, nil, "do the work of %s in an init container of the pods that need it", hook.Object),
		tryOnly(model.LaterHook, hook.At, needed),
		tryOnly(model.ChangeReference, stall.Root().At, nil),
	)
	return fault
}

// hookCopy leaves the regular object as it is, since Helm deletes one that leaves the manifest to become a hook.
func hookCopy(needed, hook *model.Object) model.Remedy {
	return remedy(model.RegularToHook, needed.At("kind"), hook,
		"give %s a copy of %s under another name, as a hook of the same event with a lower weight", hook, needed)
}
