package generate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	beforeCreation = "before-hook-creation"
	onSuccess      = "hook-succeeded"

	isInstall = ".Release.IsInstall"
	isUpgrade = ".Release.IsUpgrade"
)

// object is a manifest to be. A workload comes with a Service of its name.
type object struct {
	Kind, Name string
	// OnlyIf is a condition for rendering it, and HookOnlyIf one for its being a hook.
	OnlyIf, HookOnlyIf string

	Events         []string
	Weight, Policy string

	// Rolls says that the image follows the appVersion.
	Rolls   bool
	Account *object
	Needs   []need

	TTL, PerRevision bool

	Replicas                            int
	Strategy                            string
	Parallel, Headless, PublishNotReady bool

	// Rules, on a ServiceAccount, add a Role and its binding.
	Rules []rule

	// Wave is Argo CD's sync wave, on a regular object.
	Wave string
	// Custom is the kind that the object defines, or is of. InCRDs puts a definition in crds/.
	Custom *customKind
	InCRDs bool
	// Controls and Deletes say what the main container does to the objects of a kind.
	Controls, Deletes *customKind
	Webhook           *webhook
}

// need is a way in which a pod depends on an object.
type need struct {
	On    *object
	Idiom string
}

// The idioms, as the manifest's template knows them.
const (
	envFrom     = "envFrom"
	envKey      = "envKey"
	volume      = "volume"
	projected   = "projected"
	optional    = "optional"
	k8sWaitFor  = "k8s-wait-for"
	kubectlWait = "kubectl"
	netcat      = "nc"
	nslookup    = "nslookup"
)

// IsHook reports whether the object is a hook, at least at times.
func (o *object) IsHook() bool { return len(o.Events) > 0 }

// IsWorkload reports whether the object has long-lived pods.
func (o *object) IsWorkload() bool { return o.Replicas > 0 }

// IsCustom reports whether the object is of a kind that the release defines.
func (o *object) IsCustom() bool { return o.Custom != nil && o.Custom.Kind == o.Kind }

// Using returns the needs that have one of some idioms.
func (o *object) Using(idioms ...string) []need {
	return slices.DeleteFunc(slices.Clone(o.Needs), func(n need) bool { return !slices.Contains(idioms, n.Idiom) })
}

// Waits returns the needs that take an init container each.
func (o *object) Waits() []need { return o.Using(k8sWaitFor, kubectlWait, netcat, nslookup) }

// NameAt returns the object's name, given how to spell the revision.
func (o *object) NameAt(revision string) string {
	switch {
	case o.PerRevision:
		return o.Name + "-" + revision
	case o.Kind == "CustomResourceDefinition":
		return o.Custom.Plural + "." + o.Custom.Group
	case o.Webhook != nil:
		return "{{ .Release.Name }}-" + o.Name
	}
	return o.Name
}

func (o *object) hasPods() bool { return o.IsWorkload() || o.Kind == "Job" || o.Kind == "Pod" }

func (o *object) deletedOnSuccess() bool { return strings.Contains(o.Policy, onSuccess) }

func (o *object) hasEvent(prefix string) bool {
	return slices.ContainsFunc(o.Events, func(event string) bool { return strings.HasPrefix(event, prefix) })
}

// mayNeed keeps out what would make no sense, and the races that docs/contributing/conformance.md lists.
func (o *object) mayNeed(provider *object) bool {
	switch {
	case provider.Kind == "Pod", slices.ContainsFunc(o.Needs, func(n need) bool { return n.On == provider }):
		return false
	case provider.Kind == "ServiceAccount" && o.Account != nil:
		return false
	case provider.Kind == "Job" && o.Account != nil && o.Account.Rules == nil:
		return false // An account without any Role may have been given one from outside.
	case provider.OnlyIf == isUpgrade && o.OnlyIf != isUpgrade &&
		(!o.IsHook() || o.HookOnlyIf != "" || !o.runsOnlyAt("pre-upgrade", "post-upgrade")):
		return false // An install that does not render it may get it from outside.
	case provider.hasEvent("post-") && provider.deletedOnSuccess():
		return o.IsHook() && o.HookOnlyIf == "" // A regular pod would race the deletion.
	}
	return true
}

func (o *object) runsOnlyAt(events ...string) bool {
	return !slices.ContainsFunc(o.Events, func(event string) bool { return !slices.Contains(events, event) })
}

// seemsToFollow guesses that a provider is there in time on install. The guess only steers
// the mix of releases, and is never a verdict.
func (o *object) seemsToFollow(provider *object, listedEarlier bool) bool {
	switch {
	case o.IsHook() && slices.Equal(o.Events, provider.Events):
		return cmp.Or(cmp.Compare(provider.weight(), o.weight()), cmp.Compare(provider.Name, o.Name)) < 0
	case provider.deletedOnSuccess() || o.hasEvent("pre-install"):
		return false
	case provider.IsHook():
		return provider.hasEvent("pre-install")
	case o.IsHook():
		return !o.hasEvent("post-delete")
	default:
		return listedEarlier || !provider.hasPods()
	}
}

// lasts reports whether nothing but a delete policy removes the object.
func (o *object) lasts() bool { return !o.TTL && o.OnlyIf == "" && o.HookOnlyIf == "" }

func (o *object) weight() int {
	weight, _ := strconv.Atoi(o.Weight) // None is 0.
	return weight
}
