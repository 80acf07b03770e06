package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func missingTarget() model.Rule {
	return model.Rule{
		Name:    "missing-target",
		Summary: "a wait names a Job, Service or selector that this action never creates",
		Check: onStalls(func(stall *model.Stall) bool {
			return stall.Cause == model.Missing && stall.Root().Kind != model.ForPermission && !referencesOtherEvent(stall) && ordinary(stall)
		}, explainMissingTarget),
	}
}

func explainMissingTarget(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	fault := traced(run, stall)
	if provider := stall.Provider; provider != nil {
		fault.Message = fmt.Sprintf("%s: %s needs %s, which this action does not create", outcome(run, stall), waiters(stall), provider.Object)
		fault.Links = append(fault.Links, link(provider.At, "%s is %s, and takes no part in this action", provider.Object, provider.Role))
		fault.Remedies = []model.Remedy{
			remedy(model.ChangeEvents, provider.At, root.Waiter.Object, "create %s in this action too, or leave the wait out where it is absent", provider.Object),
		}
		return fault
	}
	fault.Message = fmt.Sprintf("%s: %s %s, and the release does not provide that", outcome(run, stall), waiters(stall), root.What)
	fault.Links = append(fault.Links, link(root.At, "%s", stall.Evidence))
	kind, noun := model.ChangeReference, "reference"
	if root.Explicit {
		kind, noun = model.ChangeWait, "wait"
	}
	fault.Remedies = []model.Remedy{
		remedy(kind, root.At, stall.Nearest, "build the name in the %s from the helper that names its target, or render it only where the target is rendered", noun),
		advice("if something else creates the target, list it among the objects known to exist in .waitlint.yaml"),
	}
	return fault
}
