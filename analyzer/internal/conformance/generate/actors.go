package generate

import (
	"slices"
	"strconv"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

// customKind is a kind that a release defines, with the image of its operator.
type customKind struct{ Kind, Plural, Group, Version, Image string }

// Resource spells the kind as a trial's truth does.
func (k *customKind) Resource() string { return k.Plural + "." + k.Version + "." + k.Group }

// webhook is what a webhook configuration holds.
type webhook struct {
	Server          *object
	Group, Resource string
	Operations      []string
	FailurePolicy   string
	// SparesServer exempts the server's own pods.
	SparesServer bool
}

// rule is a Role's grant.
type rule struct{ Group, Resources, Verbs string }

// addActors adds what the cluster's other actors work on. Each of them keeps out the races
// that docs/contributing/conformance.md lists.
func (g *generator) addActors(deployer string) {
	var kind *customKind
	if g.percent(70) {
		kind = g.addDefinition(deployer)
	}
	if kind != nil && g.percent(65) {
		g.addOperator(kind)
	}
	if kind == nil && g.percent(80) || g.percent(30) {
		g.addWebhook(kind)
	}
	if g.percent(25) {
		g.addClaim()
	}
}

// addDefinition adds a definition, and objects of its kind.
func (g *generator) addDefinition(deployer string) *customKind {
	kind := &customKind{"Widget", "widgets", "forest.test", "v1", "registry.example.com/widget-operator:1.0.0"}
	// The sync engine lacks Argo CD's health check for this kind.
	if deployer != trial.ArgoCD && g.percent(35) {
		kind = &customKind{"ScaledJob", "scaledjobs", "keda.sh", "v1alpha1", "ghcr.io/kedacore/keda:2.17.2"}
	}
	definition := g.add("CustomResourceDefinition")
	definition.Custom = kind
	definition.InCRDs = g.percent(55)
	if !definition.InCRDs && g.percent(30) {
		definition.Events = []string{"pre-install"}
		definition.Weight = "20" // It is the last hook, so none races it.
	}
	for range pick(g, 1, 1, 2) {
		o := g.add(kind.Kind)
		o.Custom = kind
		switch roll := g.IntN(100); {
		case roll < 30:
			g.place(o, 100)
		case roll < 45:
			o.OnlyIf = isUpgrade
		case roll < 65:
			o.OnlyIf = `.Capabilities.APIVersions.Has "` + kind.Group + "/" + kind.Version + `"`
		}
		if o.IsHook() && !definition.InCRDs || definition.InCRDs && deployer == trial.Helm4 {
			g.insistOnWait()
		}
	}
	return kind
}

func (g *generator) insistOnWait() {
	if g.mode == trial.NoWait {
		g.mode = trial.Wait
	}
}

// addOperator adds the controller of a kind, and now and then a hook that deletes its objects.
func (g *generator) addOperator(kind *customKind) {
	operator := g.addServer()
	operator.Controls = kind
	operator.Account = g.add("ServiceAccount")
	operator.Account.Rules = []rule{
		{kind.Group, kind.Plural, "get, list, watch, update, patch"},
		{kind.Group, kind.Plural + "/finalizers", "update"},
	}
	if !g.percent(45) {
		return
	}
	job := g.add("Job")
	account := g.add("ServiceAccount")
	job.Deletes = kind
	job.Account = account
	job.Events = []string{pick(g, "pre-delete", "pre-delete", "pre-delete", "post-delete")}
	account.Rules = []rule{{kind.Group, kind.Plural, "get, list, watch, delete"}}
	if g.percent(70) {
		account.Events = job.Events
		account.Weight = "-10"
	}
}

// addServer adds a Deployment that keeps a ready pod throughout an upgrade.
func (g *generator) addServer() *object {
	o := g.add("Deployment")
	o.Replicas = 1
	o.Rolls = g.percent(50)
	return o
}

func (g *generator) addWebhook(kind *customKind) {
	w := &webhook{Server: g.addServer(), FailurePolicy: pick(g, "Fail", "Fail", "Fail", "Fail", "", "", "Ignore")}
	configuration := g.add(pick(g, "ValidatingWebhookConfiguration", "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"))
	configuration.Webhook = w
	if g.percent(20) {
		configuration.Events = []string{"pre-install"}
		configuration.Weight = pick(g, "-20", "30")
	}
	w.Operations = pick(g, []string{"CREATE"}, []string{"CREATE", "UPDATE"}, []string{"DELETE"}, []string{"CREATE", "UPDATE", "DELETE"})
	creates := slices.Contains(w.Operations, "CREATE")
	// A regular object of a custom kind may be created a moment after a regular webhook.
	races := creates && !configuration.IsHook() && g.has(func(o *object) bool { return o.IsCustom() && !o.IsHook() })
	switch {
	case configuration.IsHook() && g.percent(50):
		w.Resource = "pods"
		w.Operations = []string{"CREATE"}
		w.SparesServer = g.percent(60)
	case kind != nil && !races:
		w.Group = kind.Group
		w.Resource = kind.Plural
	case g.percent(35):
		w.Group = "batch"
		w.Resource = "jobs"
	default:
		w.Resource = "configmaps"
		covered := g.add("ConfigMap")
		g.place(covered, 50)
	}
	// Without --wait, the webhook's pod may or may not get ready while a hook runs.
	if creates && g.has(func(o *object) bool { return o.hasPods() && o.hasEvent("post-install") }) {
		g.insistOnWait()
	}
}

// addClaim adds a claim, and mounts it in some pods.
func (g *generator) addClaim() {
	users := slices.DeleteFunc(slices.Clone(g.objects), func(o *object) bool { return !o.hasPods() })
	claim := g.add("PersistentVolumeClaim")
	g.Shuffle(len(users), func(i, j int) { users[i], users[j] = users[j], users[i] })
	for _, user := range users[:pick(g, 1, 2, 2)] {
		user.Needs = append(user.Needs, need{claim, volume})
	}
}

// suitArgoCD puts some regular objects in an earlier or a later wave.
func (g *generator) suitArgoCD() {
	g.mode = trial.Wait // It has no other.
	for _, o := range g.objects {
		if o.OnlyIf == isUpgrade {
			o.OnlyIf = "" // It would never be rendered, and so could come from outside.
		}
		if !o.IsHook() && g.percent(20) {
			o.Wave = strconv.Itoa(pick(g, -1, 1))
		}
	}
}

func (g *generator) has(test func(*object) bool) bool { return slices.ContainsFunc(g.objects, test) }
