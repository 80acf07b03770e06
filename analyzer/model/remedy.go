package model

// FixKind names the main edit of a remedy or a fix.
type FixKind string

// The kinds of edit. Where a remedy of that kind has a Peer, the comment says what it is.
const (
	// UseValue sets a value with which the chart already renders the subject in another way.
	UseValue FixKind = "use-value"
	// HookToRegular makes a hook a regular object, on install only or always.
	HookToRegular FixKind = "hook-to-regular"
	// RegularToHook makes a regular object a hook, or adds a hook copy of it. The peer is the hook that needs it.
	RegularToHook FixKind = "regular-to-hook"
	// EarlierHook gives a hook an earlier event, as from post-install to pre-install.
	EarlierHook FixKind = "earlier-hook"
	// LaterHook gives a hook a later event, as from PreSync to Sync. The peer is what it needs.
	LaterHook FixKind = "later-hook"
	// ChangeEvents adds an event to a hook or takes one away. The peer is what needs the hook.
	ChangeEvents FixKind = "change-events"
	// Reorder changes a weight or a sync wave. The peer needs the subject, and so may not come before it.
	Reorder FixKind = "reorder"
	// InitContainer moves a Job's work into the pods that need it.
	InitContainer FixKind = "init-container"
	// RenameJob names a Job per revision.
	RenameJob FixKind = "rename-job"
	// KeepTarget drops the TTL or the delete policy that removes something too soon. The subject is that field.
	KeepTarget FixKind = "keep-target"
	// RemoveLeftover adds a delete policy or a sync option, so that the old object goes.
	RemoveLeftover FixKind = "remove-leftover"
	// ChangeWait corrects, retargets or drops a wait or a probe. The peer is the target that was meant.
	ChangeWait FixKind = "change-wait"
	// GuardWait skips a wait when its target, the peer, is gone.
	GuardWait FixKind = "guard-wait"
	// ChangeReference drops or corrects a reference. The peer is the object that was meant.
	ChangeReference FixKind = "change-reference"
	// GrantAccess adds RBAC rights or an account.
	GrantAccess FixKind = "grant-access"
	// RolloutStrategy changes a workload's update strategy.
	RolloutStrategy FixKind = "rollout-strategy"
	// EndSidecar makes a proxy a native sidecar.
	EndSidecar FixKind = "end-sidecar"
	// PublishPeers sets publishNotReadyAddresses in a Service, or podManagementPolicy: Parallel in a StatefulSet.
	PublishPeers FixKind = "publish-peers"
	// ExemptWebhook narrows a webhook, the subject, so that it lets the peer pass.
	ExemptWebhook FixKind = "exempt-webhook"
	// MoveCRD moves a definition to crds/. The peer is an object of its kind.
	MoveCRD FixKind = "move-crd"
	// CleanupHook adds a pre-delete hook that deletes the subject while the rest of the release still runs.
	CleanupHook FixKind = "cleanup-hook"
	// CorrectAnnotation corrects the spelling or the quotes of an annotation.
	CorrectAnnotation FixKind = "correct-annotation"
	// AdoptHook gives a hook the metadata with which Helm takes it over as a regular object.
	AdoptHook FixKind = "adopt-hook"
)

// Remedy is one way to mend a fault. The analysis turns it into an edit where it can, and tries that.
type Remedy struct {
	// Kind is empty for advice that is none of the kinds.
	Kind FixKind
	// Subject is the object, or the field of it, that has to change.
	Subject Site
	// Peer is a second object, which some kinds have.
	Peer *Object
	// Advice says the remedy in words, and is shown if no edit passes. A remedy without it is
	// worth trying, but too doubtful to recommend unseen.
	Advice string
}
