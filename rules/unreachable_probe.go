package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func unreachableProbe() model.Rule {
	return model.Rule{
		Name:    "unreachable-probe",
		Summary: "a readiness or startup probe names a port that its container lacks",
		Check:   probePortStalls.check,
	}
}

var probePortStalls = &stallRule{
	takes:   endsAt(model.ForProbePort),
	explain: explainUnreachableProbe,
}

func explainUnreachableProbe(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	waiter := root.Waiter.Object
	fault := traced(run, stall)
	fault.Causes = []model.Ref{waiter.Ref}
	fault.Objects = append([]model.Ref{waiter.Ref}, fault.Objects...)
	fault.Message = fmt.Sprintf("%s: a probe of %s %s, but %s", outcome(run, stall), waiter, root.What, stall.Reason)
	ports := model.Site{Object: waiter, Path: root.Container.Key("ports")}
	fault.Links = append(fault.Links, link(ports, "%s, so the kubelet cannot run the probe", stall.Reason))
	fault.Symptom.Cluster = fmt.Sprintf("the pods of %s run, and never become ready", waiter)
	fault.Symptom.Workaround = fmt.Sprintf("give the probe of %s the port number by hand", waiter)
	fault.Remedies = []model.Remedy{
		remedy(model.ChangeWait, root.At, nil,
			"give the probe the port number, or a name from the ports of its own container: %s", stall.Reason),
	}
	return fault
}
