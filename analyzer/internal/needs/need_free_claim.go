package needs

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/model"
)

// claimFree needs other pods to let go of the target, which is a claim.
type claimFree struct {
	basic
	// onePod says that only one pod can have the claim. Otherwise only one node can.
	onePod bool
}

func (claimFree) kind() model.WaitKind { return model.ForFreeClaim }

func (claimFree) traits(*Need) Traits {
	return Traits{WaitTraits: model.WaitTraits{Drawn: true}, MetByRemoval: true}
}

func (claimFree) providers(*Release, *Need) []Provider { return nil }
func (claimFree) absence(*Release, *Need) *Absence     { return nil }

func (c claimFree) describe(need *Need) string {
	if c.onePod {
		return "mounts " + need.Target.String() + ", which only one pod can mount at a time"
	}
	return "mounts " + need.Target.String() + ", which only one node can mount at a time"
}

// exclusiveClaims returns the claims that a run-once pod cannot have while a server's pod does.
func (r *Release) exclusiveClaims(p *Plan) []Milestone {
	template, _ := p.Object.Pod()
	affinity := ptr.Deref(ptr.Deref(template.Spec.Affinity, corev1.Affinity{}).PodAffinity, corev1.PodAffinity{})
	choosesNode := len(affinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0 || template.Spec.NodeName != ""
	var steps []Milestone
	for mount, claim := range r.runOnceClaims(p) {
		need := &Need{Target: mount.Claim, NeverMissing: true, Who: "pod", At: mount.At}
		switch modes := claim.Spec.AccessModes; {
		case slices.Contains(modes, corev1.ReadWriteOncePod):
			need.condition = claimFree{onePod: true}
			need.Evidence = model.Proved
		case len(modes) == 1 && modes[0] == corev1.ReadWriteOnce && !choosesNode:
			need.condition = claimFree{}
			need.Evidence = model.Possible // the scheduler may well pick the same node
		default:
			continue
		}
		steps = append(steps, Milestone{Need: need})
	}
	return steps
}
