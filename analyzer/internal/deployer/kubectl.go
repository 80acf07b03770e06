package deployer

import (
	"slices"

	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/waitlint/waitlint/analyzer/internal/crd"
)

// Kubectl applies finished manifests, in which a hook is an ordinary object. It stands for whatever
// applies kustomize's output, and waits as a Flux Kustomization does. It runs no chart, so it is not in All.
func Kubectl() *Deployer {
	apply := []stage{resolveForeign, applyRegular, awaitRegular}
	return &Deployer{
		Name: "kubectl", Title: "kubectl", RendersAsInstall: true, AppliesOver: true, TakesOwnership: true,
		commands:   [4]string{"the first apply", "the next apply", "", ""},
		operations: [4][]stage{Install: apply, Upgrade: apply},
		readRole:   func(r *roleReader) role { return role{object: r.object} },
		readiness:  fluxReadiness, waitsForJobs: true, kindOrder: kindOrder(releaseutil.InstallOrder), crdsAreRegular: true,
	}
}

// resolveForeign looks up the kinds that the manifests do not define themselves, since definitions go first.
func resolveForeign(s *script) {
	defined := s.target.kinds()
	s.resolve(slices.DeleteFunc(slices.Clone(s.target.regular), func(r role) bool { return defined[crd.KindOf(r.object).String()] }))
}
