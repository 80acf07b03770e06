package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func blockedByPolicy() model.Rule {
	return model.Rule{
		Name:    "blocked-by-policy",
		Summary: "the release's own NetworkPolicy blocks a connection that a pod waits for",
		Check:   policyStalls.check,
	}
}

// A policy that would admit the wait, and comes too late or goes too early, is left to the rules for those causes.
var policyStalls = &stallRule{
	takes: func(stall *model.Stall) bool {
		return stall.Provider == nil && endsAt(model.ForDNS, model.ForEgress, model.ForIngress)(stall)
	},
	explain: explainBlockedByPolicy,
}

func explainBlockedByPolicy(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	policy := root.Target
	fault := traced(run, stall)
	fault.Message = fmt.Sprintf("%s: %s %s, and %s blocks that", outcome(run, stall), waiters(stall), root.What, policy)
	if len(stall.Related) > 0 {
		section := "egress"
		if root.Kind == model.ForIngress {
			section = "ingress"
		}
		fault.At = stall.Related[0].At("spec", section)
	}
	fault.Links = append(fault.Links, link(fault.At, "%s", stall.Reason))
	fault.Symptom.Workaround = fmt.Sprintf("add the missing rule to %s by hand", policy)
	fault.Remedies = []model.Remedy{advice("%s", policyAdvice(stall))}
	return fault
}

func policyAdvice(stall *model.Stall) string {
	root := stall.Root()
	port := ""
	if root.Port != 0 {
		port = fmt.Sprintf(", on port %d", root.Port)
	}
	switch root.Kind {
	case model.ForIngress:
		return fmt.Sprintf("give %s an ingress rule for the pods of %s%s", root.Target, waiters(stall), port)
	case model.ForEgress:
		return fmt.Sprintf("give %s an egress rule for the pods of %s%s", root.Target, stall.Nearest, port)
	}
	return fmt.Sprintf("give %s an egress rule for port 53, over both UDP and TCP", root.Target)
}
