package rules

import (
	"cmp"
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func unboundVolume() model.Rule {
	return model.Rule{
		Name:    "unbound-volume",
		Summary: "--wait waits for a PersistentVolumeClaim that no pod mounts until later",
		Check:   unboundClaimStalls.check,
	}
}

var unboundClaimStalls = &stallRule{
	takes:   endsAt(model.ForConsumer),
	explain: explainUnboundVolume,
}

func explainUnboundVolume(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	fault := traced(run, stall)
	fault.Causes = []model.Ref{root.Target}
	fault.Objects = append([]model.Ref{root.Target}, fault.Objects...)
	fault.Symptom = model.Symptom{
		Cluster:    `the claim stays Pending, and its events say "waiting for first consumer"`,
		Hang:       fault.Symptom.Hang,
		Workaround: "start any pod that mounts it",
	}
	result := outcome(run, stall)
	if stall.Awaited == nil {
		result = "the release stays unhealthy after " + run.Command
	}
	fault.Message = fmt.Sprintf(
		"%s: no pod mounts %s in time, and most storage classes bind a claim only once a pod does", result, root.Target)
	if stall.Cause == model.Later {
		fault.Cycle = true
		fault.Links = append(fault.Links,
			link(stall.Provider.At, "the first to mount it is %s, which is %s", stall.Provider.Object, stall.Provider.Role),
			link(stall.Provider.At, "%s gets to %s only after the wait", run.Deployer, stall.Provider.Phase))
		hook := stall.Provider
		if root.Waiter.Hook {
			hook = &root.Waiter
		}
		fault.Remedies = []model.Remedy{
			tryOnly(model.UseValue, hook.At, nil),
			remedy(model.HookToRegular, hook.At, nil, "create the claim together with %s", stall.Provider.Object),
		}
	} else {
		reason := cmp.Or(stall.Reason, "no pod that "+thisAction(run)+" creates mounts it")
		fault.Links = append(fault.Links, link(root.At, "%s", reason))
		fault.Remedies = []model.Remedy{advice("render the claim only where a workload that mounts it is rendered")}
	}
	fault.Remedies = append(fault.Remedies, advice("use a storage class with volumeBindingMode: Immediate"))
	return fault
}
