package rules

import (
	"cmp"
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func waitRBAC() model.Rule {
	return model.Rule{
		Name:    "wait-rbac",
		Summary: "a pod's ServiceAccount lacks the permission to read what the pod waits for",
		Check:   permissionStalls.check,
	}
}

var permissionStalls = &stallRule{
	takes:   endsAt(model.ForPermission),
	explain: explainWaitRBAC,
}

func explainWaitRBAC(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	fault := traced(run, stall)
	fault.Message = fmt.Sprintf("%s: %s %s, but RBAC does not allow that",
		outcome(run, stall), waiters(stall), root.What)
	fault.Symptom.Cluster += `, and their logs say "Forbidden"`
	at := root.At
	grant := "give the pod a ServiceAccount of its own, with its token mounted " +
		"and a Role that allows get, list and watch on what it waits for"
	if len(stall.Related) > 0 {
		at = stall.Related[0].At("rules")
		grant = fmt.Sprintf("allow get, list and watch on what the pod waits for, in %s", stall.Related[0])
	}
	fault.Remedies = []model.Remedy{remedy(model.GrantAccess, root.At, nil, "%s", grant)}
	if stall.Provider != nil {
		at = stall.Provider.At
	}
	fault.Links = append(fault.Links,
		link(at, "%s", cmp.Or(stall.Reason, "that permission is not granted during "+thisAction(run))))
	return fault
}
