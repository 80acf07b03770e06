package rules

import (
	"fmt"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

func missingTarget() model.Rule {
	return model.Rule{
		Name:    "missing-target",
		Summary: "a pod waits for, or refers to, something that the release does not create",
		Check:   remainingStalls.check,
	}
}

var remainingStalls = &stallRule{
	takes:   func(*model.Stall) bool { return true },
	explain: explainMissingTarget,
}

func explainMissingTarget(run *model.Run, stall *model.Stall) model.Fault {
	if stall.Provider != nil {
		return explainOtherAction(run, stall)
	}
	root := stall.Root()
	if root.Kind == model.ForAddress {
		return explainBrokenAddress(run, stall)
	}
	if target := run.Find(root.Target); target != nil {
		return explainUnfitTarget(run, stall, target)
	}
	fault := traced(run, stall)
	fault.Message = fmt.Sprintf("%s: %s %s, but the release does not create that",
		outcome(run, stall), waiters(stall), root.What)
	fault.Links = append(fault.Links, link(root.At, "%s", stall.Reason))
	kind := model.ChangeReference
	noun := "reference"
	if root.Explicit {
		kind = model.ChangeWait
		noun = "wait"
	}
	correction := fmt.Sprintf(
		"build the name in the %s from the helper that names its target, or render it only where the target is rendered",
		noun,
	)
	if stall.Nearest != nil {
		correction = fmt.Sprintf("use %s in the %s, and build the name with the same helper as its own template",
			stall.Nearest, noun)
	}
	if len(stall.Switches) > 0 {
		correction = fmt.Sprintf("make the %s depend on %s, as the template of %s does",
			noun, strings.Join(stall.Switches, " and "), root.Target)
	}
	fault.Remedies = []model.Remedy{
		remedy(kind, root.At, stall.Nearest, "%s", correction),
		advice("if something else creates it, list it under `existing` in .waitlint.yaml"),
	}
	return fault
}

// explainBrokenAddress explains a wait that has no host, or no port.
func explainBrokenAddress(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	fault := traced(run, stall)
	fault.Causes = []model.Ref{root.Waiter.Object.Ref}
	fault.Message = fmt.Sprintf("%s: %s %s, but %s", outcome(run, stall), waiters(stall), root.What, stall.Reason)
	fault.Links = append(fault.Links, link(root.At, "%s", stall.Reason))
	fault.Remedies = []model.Remedy{
		remedy(model.ChangeWait, root.At, nil,
			"give the wait a host and a port number, or render it only if the values set both"),
	}
	return fault
}

// explainOtherAction explains a provider that the chart renders, but not for this action.
func explainOtherAction(run *model.Run, stall *model.Stall) model.Fault {
	provider := stall.Provider
	verb := "create"
	if stall.Outdated {
		verb = "update"
	}
	fault := traced(run, stall)
	fault.Message = fmt.Sprintf("%s: %s needs %s, which %s does not %s",
		outcome(run, stall), waiters(stall), provider.Object, thisAction(run), verb)
	fault.Links = append(fault.Links,
		link(provider.At, "%s is %s, so %s does not apply it", provider.Object, provider.Role, thisAction(run)))
	fault.Remedies = []model.Remedy{
		remedy(model.ChangeEvents, provider.At, stall.Root().Waiter.Object,
			"%s %s in %s too, or leave the wait out when it is absent", verb, provider.Object, thisAction(run)),
	}
	return fault
}

// explainUnfitTarget explains a target that the release has, and that lacks what is needed of it.
func explainUnfitTarget(run *model.Run, stall *model.Stall, target *model.Object) model.Fault {
	root := stall.Root()
	fault := traced(run, stall)
	fault.Message = fmt.Sprintf("%s: %s %s, but %s", outcome(run, stall), waiters(stall), root.What, stall.Reason)
	fault.Symptom.Workaround = fmt.Sprintf("edit %s or %s by hand, so that they agree", root.Waiter.Object, target)
	at := target.At("metadata", "name")
	mend := remedy(model.ChangeReference, root.At, nil, "add what is missing to %s, or correct the reference in %s",
		target, waiters(stall))
	if target.Kind == "Service" {
		at = target.At("spec")
		mend = remedy(model.ChangeWait, root.At, nil, "%s", serviceAdvice(run, target, root.Port))
	}
	fault.Links = append(fault.Links, link(at, "%s", stall.Reason))
	fault.Remedies = []model.Remedy{mend}
	return fault
}
