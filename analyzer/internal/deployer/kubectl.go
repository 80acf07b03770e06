package deployer

import "helm.sh/helm/v3/pkg/releaseutil"

// Kubectl applies finished manifests, in which a hook is an ordinary object. It stands for whatever
// applies kustomize's output, and waits as a Flux Kustomization does. It runs no chart, so it is not in All.
func Kubectl() *Deployer {
	return &Deployer{
		Name: "kubectl", Title: "kubectl", RendersAsInstall: true, AppliesOver: true, TakesOwnership: true,
		commands:   [4]string{"the first apply", "the next apply", "", ""},
		operations: [4][]stage{Install: {applyRegular, awaitRegular}, Upgrade: {applyRegular, awaitRegular}},
		readRole:   func(r *roleReader) role { return role{object: r.object} },
		readiness:  fluxReadiness, waitsForJobs: true, kindOrder: kindOrder(releaseutil.InstallOrder), crdsAreRegular: true,
	}
}
