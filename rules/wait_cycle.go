package rules

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/model"
)

func waitCycle() model.Rule {
	return model.Rule{
		Name:    "wait-cycle",
		Summary: "workloads wait for each other, or one depends on itself",
		Check:   loopStalls.check,
	}
}

var loopStalls = &stallRule{
	takes: func(stall *model.Stall) bool {
		return stall.Cause == model.Loop
	},
	explain: explainWaitCycle,
}

func explainWaitCycle(run *model.Run, stall *model.Stall) model.Fault {
	fault := traced(run, stall)
	fault.Cycle = true
	fault.Causes = nil
	var members []string
	first := stall.Waits[slices.IndexFunc(stall.Waits, func(wait model.Wait) bool { return wait.Kind != model.ForOrder })]
	for _, wait := range stall.Waits {
		if ref := wait.Waiter.Object.Ref; !slices.Contains(fault.Causes, ref) {
			fault.Causes = append(fault.Causes, ref)
			members = append(members, ref.String())
		}
		if wait.Target.Name != "" {
			fault.Objects = append(fault.Objects, wait.Target)
		}
	}
	fault.At = first.At
	if len(members) > 1 {
		fault.Message = fmt.Sprintf("%s: %s and %s%s wait for each other",
			outcome(run, stall), members[0], members[1], andMore(len(members)-2))
		fault.Remedies = []model.Remedy{
			remedy(model.ChangeWait, first.At, nil, "drop one of the waits, or let it time out and continue"),
		}
		if i := slices.IndexFunc(stall.Waits, func(wait model.Wait) bool { return wait.Kind == model.ForFreeClaim }); i >= 0 {
			claim := stall.Waits[i]
			holder := stall.Waits[(i+1)%len(stall.Waits)].Waiter.Object
			fault.Message += fmt.Sprintf(", once a pod of %s has mounted %s", holder, claim.Target)
			fault.Remedies = []model.Remedy{
				remedy(model.InitContainer, claim.Waiter.At, holder,
					"do the work of %s in an init container of %s", claim.Waiter.Object, holder),
				advice("give %s the access mode ReadWriteMany, or leave it out of %s", claim.Target, claim.Waiter.Object),
			}
		}
		return fault
	}
	fault.Message = fmt.Sprintf("%s: %s waits for itself", outcome(run, stall), members[0])
	if slices.ContainsFunc(stall.Waits, func(wait model.Wait) bool { return wait.Kind == model.ForOrder }) {
		fault.Remedies = []model.Remedy{
			remedy(model.PublishPeers, first.Waiter.At, nil,
				"set podManagementPolicy: Parallel, and publishNotReadyAddresses: true on the headless Service"),
		}
	} else if last := stall.Root(); last.Target.Kind == "Service" && dialsBeforeAnyServer(last) {
		fault.Links = append(fault.Links,
			link(serviceSite(run, last), "%s leads to the pods of %s, whose servers start only after that wait",
				last.Target, members[0]))
		fault.Remedies = []model.Remedy{remedy(model.ChangeWait, last.At, nil, "drop the wait, or move it to a post-install hook")}
	} else if last.Target.Kind == "Service" {
		fault.Links = append(fault.Links,
			link(serviceSite(run, last), "%s has no endpoints until the pods of %s are past that wait",
				last.Target, members[0]))
		fault.Remedies = []model.Remedy{
			remedy(model.PublishPeers, serviceSite(run, last), nil,
				"set publishNotReadyAddresses: true on %s, "+
					"or reach the pod's peers through another Service that has it", last.Target),
			remedy(model.ChangeWait, last.At, nil, "reach the pod itself at 127.0.0.1"),
		}
	} else {
		fault.Remedies = []model.Remedy{
			remedy(model.ChangeWait, last.At, nil, "drop the wait, or move it after the work that it waits for"),
		}
	}
	return fault
}

// dialsBeforeAnyServer reports whether an init container waits for an answer, in a pod without a sidecar to give one.
func dialsBeforeAnyServer(wait model.Wait) bool {
	template, _ := wait.Waiter.Object.Pod()
	isSidecar := func(container corev1.Container) bool { return container.RestartPolicy != nil }
	inInit := slices.Contains(wait.Container, "initContainers")
	return wait.Kind == model.ForAnswer && inInit && !slices.ContainsFunc(template.Spec.InitContainers, isSidecar)
}

func serviceSite(run *model.Run, wait model.Wait) model.Site {
	if service := run.Find(wait.Target); service != nil {
		return service.At("spec", "selector")
	}
	return wait.At
}
