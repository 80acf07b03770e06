// Package deployer describes Helm, Flux, Terraform and Argo CD as data: the steps of each
// operation, how hook annotations are read, and when an object counts as ready.
package deployer

import (
	"slices"

	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/waitlint/waitlint/analyzer/internal/render"
)

// Operation is one run of a deployer.
type Operation int

// The operations.
const (
	Install Operation = iota
	Upgrade
	Rollback
	Uninstall
)

// Deployer is one way to put a chart into a cluster.
type Deployer struct {
	Name string
	// Title is its name in prose.
	Title string
	// Client says which Helm it renders with, and what that learns of the cluster.
	Client render.Client
	// RendersAsInstall says that every render is a first install, with no access to the cluster.
	RendersAsInstall bool
	// OptionalWait says that the wait for regular objects can be switched off.
	OptionalWait bool
	// TakesOwnership says that it adopts objects which lack Helm's ownership metadata.
	TakesOwnership bool
	// AnnotationPrefix starts the annotations that only this deployer reads, if there are any.
	AnnotationPrefix string
	Words            Words

	// commands name the operations in prose, and waitFlag is how they ask for the wait.
	commands     [4]string
	waitFlag     string
	operations   [4][]stage
	readRole     func(*roleReader) role
	readiness    readiness
	waitsForJobs bool
	// appliesOver says that it patches an object which is in the way, where Helm 3 fails.
	appliesOver bool
	// hasStrategies says that it has Helm 4's choices of how to wait and how to apply.
	hasStrategies bool
	// kindOrder and uninstallOrder say how it sorts what it applies and what it deletes.
	kindOrder, uninstallOrder kindOrder
	// crdsAreRegular says that it makes no difference between crds/ and templates/.
	crdsAreRegular bool
	// managesDefinitions says that it applies crds/ on an upgrade too, but only the definitions in it.
	managesDefinitions bool
	// arrange, if set, moves objects from the places that their own annotations give them.
	arrange     func(*Manifest)
	tunings     [4]Tuning
	syncOptions []string
}

// All returns every deployer that runs a chart.
func All() []*Deployer {
	return []*Deployer{helm3(), helm4(), flux(), terraform(), argoCD()}
}

// helm3 follows pkg/action/{install,upgrade,rollback,uninstall}.go.
func helm3() *Deployer {
	return &Deployer{
		Name:         "helm3",
		Title:        "Helm",
		Client:       render.Client{Helm: render.Helm3},
		OptionalWait: true,
		Words: Words{
			onRegular:    "context deadline exceeded",
			onHook:       "timed out waiting for the condition",
			onDeleteHook: "timed out waiting for the condition",
			SkipWait:     "run it without --wait",
			SkipHooks:    "run it with --no-hooks",
		},
		commands: [4]string{"helm install", "helm upgrade", "helm rollback", "helm uninstall"},
		waitFlag: " --wait",
		operations: [4][]stage{
			Install: {
				installCRDs, resolveRegular, hooks("pre-install"), applyRegular, awaitRegular, hooks("post-install"),
			},
			Upgrade: {resolveRegular, hooks("pre-upgrade"), applyRegular, prune, awaitRegular, hooks("post-upgrade")},
			Rollback: {
				resolveRegular, hooks("pre-rollback"), applyRegular, prune, awaitRegular, hooks("post-rollback"),
			},
			Uninstall: {hooks("pre-delete"), removeRegular, awaitRemoved, hooks("post-delete"), watchRemoved},
		},
		readRole:       helmRole,
		readiness:      legacyReadiness,
		kindOrder:      kindOrder(releaseutil.InstallOrder),
		uninstallOrder: kindOrder(releaseutil.UninstallOrder),
	}
}

// helm4 is Helm 4 with its defaults: the watcher for --wait, and server-side apply.
func helm4() *Deployer {
	d := helm3()
	d.Name = "helm4"
	d.Client.Helm = render.Helm4
	d.Words.onHook = d.Words.onRegular
	d.Words.onDeleteHook = d.Words.onRegular
	d.appliesOver = true
	d.hasStrategies = true
	d.readiness = watcherReadiness
	d.kindOrder = slices.Concat(d.kindOrder, webhookKinds)
	d.uninstallOrder = slices.Concat(webhookKinds, d.uninstallOrder)
	return d
}

// flux is helm-controller 1.5 and later, which embeds Helm 4.
func flux() *Deployer {
	d := helm4()
	d.Name = "flux"
	d.Title = "Flux"
	d.TakesOwnership = true
	d.Words = Words{
		onRegular: "timeout waiting for",
		onHook:    "timeout waiting for",
		SkipWait:  "set disableWait: true",
		SkipHooks: "set disableHooks: true",
	}
	d.commands = [4]string{"Flux's install", "Flux's upgrade", "Flux's rollback", "Flux's uninstall"}
	d.waitFlag = ""
	d.waitsForJobs = true
	d.readiness = fluxReadiness
	// internal/action/crds.go, and internal/reconcile/test.go
	d.managesDefinitions = true
	d.operations[Install] = append(d.operations[Install], runTests)
	d.operations[Upgrade] = slices.Concat([]stage{installCRDs}, d.operations[Upgrade], []stage{runTests})
	return d
}

// terraform is the provider's helm_release resource, which embeds Helm 3 and cannot roll back.
func terraform() *Deployer {
	d := helm3()
	d.Name = "terraform"
	d.Title = "Terraform"
	d.Words.SkipWait = "set wait = false"
	d.Words.SkipHooks = "set disable_webhooks = true"
	d.commands = [4]string{"the first terraform apply", "the next terraform apply", "", "terraform destroy"}
	d.waitFlag = ""
	d.operations[Rollback] = nil
	return d
}

// argoCD is Argo CD 3.5, which runs `helm template` of Helm 4: hack/tool-versions.sh and util/helm/cmd.go.
func argoCD() *Deployer {
	sync := []stage{dryRun, waves(preSync), waves(mainSync), waves(postSync), deleteSucceeded, watchRegular}
	deletion := []stage{deleteHooks("PreDelete"), removeWaves, deleteHooks("PostDelete"), deleteSucceeded}
	return &Deployer{
		Name:             "argocd",
		Title:            "Argo CD",
		Client:           render.Client{Helm: render.Helm4, Discovery: render.ToldOfCluster},
		RendersAsInstall: true,
		TakesOwnership:   true,
		AnnotationPrefix: "argocd.argoproj.io/",
		Words: Words{
			onRegular: "waiting for healthy state of",
			onHook:    "waiting for completion of hook",
			SkipHooks: "run a selective sync, which skips hooks",
		},
		commands: [4]string{
			"Argo CD's first sync", "Argo CD's next sync", "Argo CD's rollback", "deleting the Argo CD application",
		},
		operations:     [4][]stage{Install: sync, Upgrade: sync, Rollback: sync, Uninstall: deletion},
		appliesOver:    true,
		readRole:       argoRole,
		readiness:      argoHealth,
		kindOrder:      kindOrder(releaseutil.InstallOrder),
		crdsAreRegular: true,
		arrange:        hoist,
	}
}

var webhookKinds = kindOrder{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}

// Flags are the options of a run.
type Flags struct {
	NoWait, WaitForJobs bool
}

// Can reports whether the deployer has an operation.
func (d *Deployer) Can(operation Operation) bool { return d.operations[operation] != nil }

// Command names an operation as its user would.
func (d *Deployer) Command(operation Operation) string { return d.commands[operation] }

// WaitFlag is what the command needs in order to wait, if it does not do so anyway.
func (d *Deployer) WaitFlag() string { return d.waitFlag }
