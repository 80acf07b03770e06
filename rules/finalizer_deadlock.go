package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func finalizerDeadlock() model.Rule {
	return model.Rule{
		Name: "finalizer-deadlock",
		Summary: "a deletion waits for a finalizer whose controller is already gone, " +
			"or for a claim that a pod still mounts",
		Check: deletionStalls.check,
	}
}

var deletionStalls = &stallRule{
	takes:   endsAt(model.ForFinalizer, model.ForDeletion),
	explain: explainStuckDeletion,
}

func explainStuckDeletion(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	keeper := stall.Provider
	fault := traced(run, stall)
	stuck := root.Target
	if stuck.Name == "" { // the claims that a command selects
		stuck = root.Waiter.Object.Ref
	}
	// A finished pod can be tidied away before anybody uninstalls, and a clean-up that nobody waits for fails nothing.
	isUnawaitedCleanup := stall.Awaited == nil && stall.Deletion != nil && stall.Deletion.By == model.ByPolicy
	if (run.Action == model.Uninstall || isUnawaitedCleanup) && fault.Severity == model.Error {
		fault.Severity = model.Warning
	}
	fault.Objects = append([]model.Ref{stuck}, fault.Objects...)
	fault.Symptom = terminating(stuck, stall)
	if deletion := stall.Deletion; deletion != nil && deletion.By != model.ByUninstall {
		fault.Links = append(
			[]model.Link{link(deletion.At, "%s %s", hookSite(stall).Object, removedHow(run, deletion))},
			fault.Links...)
	}
	result := outcome(run, stall)
	if stall.Awaited == nil {
		result = fmt.Sprintf("%s%s leaves %s Terminating", occasion(run), run.Command, stuck)
	}
	if stall.Cause == model.Held {
		fault.Causes = []model.Ref{stuck}
		fault.At = stall.Provision.At
		fault.Message = fmt.Sprintf("%s: the deleted claim stays Terminating while %s %s",
			result, keeper.Object, stall.Provision.Message)
		fault.Remedies = releaseClaim(stall)
		if keeper.Hook {
			fault.Causes = append(fault.Causes, keeper.Object.Ref) // one leftover may hold many claims
			fault.Links = append(fault.Links,
				link(keeper.At, "%s is %s, which %s leaves in place, with its pod", keeper.Object, keeper.Role, run.Deployer))
		}
		return fault
	}
	// The cause is the controller, however many objects it leaves behind.
	fault.Message = fmt.Sprintf("%s: %s, which would clear the finalizer of %s, is gone by then", result, keeper.Object, stuck)
	fault.Links = append(fault.Links,
		link(stall.Removal.At, "its controller, %s, %s", keeper.Object, removedHow(run, stall.Removal)))
	fault.Remedies = []model.Remedy{
		remedy(model.CleanupHook, root.Waiter.Object.At("kind"), nil,
			"delete %s in a pre-delete hook, which waits while its controller still runs", stuck),
		advice("install %s as a release of its own", keeper.Object),
	}
	return fault
}

func terminating(stuck model.Ref, stall *model.Stall) model.Symptom {
	if stall.Cause == model.Held {
		return model.Symptom{
			Cluster:    "the claim stays Terminating",
			Workaround: fmt.Sprintf("remove the pods of %s", stall.Provider.Object),
		}
	}
	return model.Symptom{
		Cluster:    stuck.String() + " stays Terminating",
		Workaround: "remove its finalizer by hand, which skips the controller's clean-up",
	}
}

func releaseClaim(stall *model.Stall) []model.Remedy {
	keeper := stall.Provider
	switch deletion := stall.Deletion; {
	case deletion == nil || deletion.By == model.ByCommand:
		return []model.Remedy{
			advice("scale %s to zero before the claim is deleted, and wait until the claim is gone", keeper.Object),
		}
	case deletion.By == model.ByUninstall && keeper.Hook:
		return []model.Remedy{
			remedy(model.RemoveLeftover, keeper.At, nil, "add hook-succeeded to the delete policy of %s", keeper.Object),
			advice("keep the claim with helm.sh/resource-policy: keep"),
		}
	case deletion.By == model.ByUninstall:
		return []model.Remedy{
			advice("keep the claim too with helm.sh/resource-policy: keep, or delete %s first", keeper.Object),
		}
	}
	return []model.Remedy{
		remedy(model.HookToRegular, hookSite(stall), nil,
			"make the claim a regular object, or only a pre-install hook"),
	}
}

// hookSite returns where the deleted object is made a hook, or else where its deletion is asked for.
func hookSite(stall *model.Stall) model.Site {
	if stall.Awaited != nil {
		return stall.Awaited.At
	}
	return stall.Deletion.At
}
