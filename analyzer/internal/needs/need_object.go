package needs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/model"
)

// exists needs the target to be in the cluster.
type exists struct{ basic }

func (exists) kind() model.WaitKind { return model.ForObject }

func (exists) traits(need *Need) Traits {
	// A reference that is met at once would only clutter a graph.
	return Traits{
		WaitTraits: model.WaitTraits{
			InSpec:        !need.Explicit && need.Target.Kind != kube.DefinitionKind,
			Drawn:         need.Explicit,
			Counted:       need.Explicit,
			AssumesTarget: true,
		},
		CrossesReleases: true,
	}
}

func (exists) providers(r *Release, need *Need) []Provider {
	providers := r.objectProviders(need, Exists)
	if need.Explicit {
		return providers
	}
	return r.withoutIdleCreators(need, providers)
}

func (exists) absence(r *Release, need *Need) *Absence {
	inPodSpec := need.Who != "" && !need.Explicit && need.Evidence.Certain()
	if inPodSpec {
		return r.missingReference(need)
	}
	return r.missingTarget(need)
}

func (exists) describe(need *Need) string { return "waits for " + need.targets() + " to exist" }

// referencedKinds are those of which a chart commonly renders what its pods refer to.
var referencedKinds = []string{"ConfigMap", "Secret", kube.ClaimKind, "ServiceAccount"}

func (r *Release) missingReference(need *Need) *Absence {
	if account := r.meantAccount(need); account != nil {
		why := fmt.Sprintf("the release has no such ServiceAccount, but it has %s, which nothing uses", account)
		return bySign(guess.Sign{By: guess.UnusedAccount, Why: why, Nearest: account})
	}
	madeByController := need.Target.Kind == kube.ClaimKind && r.isFromTemplate(need.Target.Name)
	if !r.isAtHome(need.Target) || !slices.Contains(referencedKinds, need.Target.Kind) || madeByController {
		return nil
	}
	return r.meant(need)
}

// isFromTemplate reports whether a claim is one that a StatefulSet makes.
func (r *Release) isFromTemplate(claim string) bool {
	return slices.ContainsFunc(r.byKind["StatefulSet"], func(set *model.Object) bool {
		return strings.Contains(claim, "-"+set.Name+"-")
	})
}

// meantAccount returns the unused account that a pod was meant to run as, where it names one that the release lacks.
// The two names are a slip apart, or the release gives its roles to only one of the two.
func (r *Release) meantAccount(need *Need) *model.Object {
	if need.Target.Kind != "ServiceAccount" {
		return nil
	}
	for _, account := range r.byKind["ServiceAccount"] {
		runsAsIt := func(p *Plan) bool { return kube.Account(p.Object) == account.Ref }
		if account.Namespace != need.Target.Namespace || slices.ContainsFunc(r.pods, runsAsIt) {
			continue
		}
		hasRoles := len(r.bindings[account.Ref]) > 0
		absentHasRoles := len(r.bindings[need.Target]) > 0
		lostRoles := !hasRoles && absentHasRoles
		// An account with roles and no pods may be for those of an operator, unless the workload is named after it.
		lostPods := hasRoles && !absentHasRoles && strings.HasPrefix(need.At.Object.Name+"-", account.Name+"-")
		if (lostRoles || lostPods) && !r.isNamedByResource(account) || r.origin.SlipFor(need.Target, account.Ref) {
			return account
		}
	}
	return nil
}
