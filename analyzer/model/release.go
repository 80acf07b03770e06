package model

// Release is something that a GitOps tool puts into a cluster: a Helm release, a set of plain
// manifests, or a mere gate in the order. A release begins once its order is met and the API
// accepts its kinds. It is done once its deployer has finished, and all that it awaits is done.
type Release struct {
	// Ref is what declares it, such as HelmRelease/web. A gate has no kind.
	Ref
	At Location
	// Destination tells the clusters of one order apart. Releases meet only each other's needs within one.
	Destination string
	// Parts holds the indexes of the releases that are applied in one go with this one.
	Parts []int
	// After has to be met before the release begins, and Awaits before it is done.
	After, Awaits []Order
	// Wave is set for an Application that is applied together with others.
	Wave *SyncWave
	// UnknownKind and Refusal say what follows when a kind is not defined yet, and when a webhook does not answer.
	UnknownKind, Refusal Recovery
	// SkipsDryRun says that an unknown kind fails only when its object's turn comes.
	SkipsDryRun bool
	// DoneWhenHealthy says that those who wait for it look only at the regular objects that exist, as in Argo CD.
	DoneWhenHealthy bool
	// Unsure says that it was rendered without some of its values, so that no error may rest on its objects.
	Unsure bool
	// Manual says that a person starts it, and so chooses the order.
	Manual bool
	// NeedsNamespace is its namespace if the deployer does not create that, and MakesNamespace if it does.
	NeedsNamespace, MakesNamespace string
	// Bootstrap says what of it is in the cluster before the tool starts.
	Bootstrap Bootstrap
	// OnlyProvides says that the tool does not deploy it at all, so that only what it gives to others counts.
	OnlyProvides bool
}

// SyncWave is an Application's place among those that one parent applies.
type SyncWave struct {
	// Group is the same for all Applications of that parent.
	Group, Number int
	// ChecksHealth says that Applications have a health check, without which no wave waits for them.
	ChecksHealth bool
}

// Bootstrap says how much of a release a script or the nodes have installed.
type Bootstrap int

// The degrees, from none to all.
const (
	NotInstalled Bootstrap = iota
	DefinitionsInstalled
	Installed
)

// Order is one release's wait for another.
type Order struct {
	Kind OrderKind
	// On is the other's index among the cluster's releases. It is NoRelease if nothing has the Name.
	On   int
	Name string
	At   Location
	// Unconfirmed says that the files do not show whether the order is in force.
	Unconfirmed bool

	// The other fields are for a name that nothing has. Target is what it stands for, and Nearest what may be meant.
	Target, Nearest Ref
	// Absence says how sure it is that nothing has the name.
	Absence Evidence
	// WasRemoved says that something had the name at the base of a comparison.
	WasRemoved bool
}

// NoRelease is the index of a release that is not there.
const NoRelease = -1

// OrderKind says how an order is declared.
type OrderKind int

const (
	// DependsOn is Flux's field of that name.
	DependsOn OrderKind = iota
	// Needs is helmfile's field of that name.
	Needs
	// AppliedBy says that the other release creates this one, and so has to have begun.
	AppliedBy
	// HealthCheck is a wait for a release that this one applies or names.
	HealthCheck
	// EarlierWave is Argo CD's wait between sync waves.
	EarlierWave
	// EarlierStep is its wait between the steps of a RollingSync, or a ResourceSet's between its own.
	EarlierStep
	// EarlierGroup is helmfile's wait between groups.
	EarlierGroup
	// EarlierFile is its wait between files.
	EarlierFile
	// Gathers is a gate's wait for one of the releases behind it.
	Gathers
	// TakesFrom is a wait for the release that applies this one's source, or the holder of its values. Name is that object.
	TakesFrom
)

// AwaitsDone reports whether the other release has to be done. Otherwise it only has to have begun.
func (k OrderKind) AwaitsDone() bool { return k != AppliedBy && k != TakesFrom }

// Recovery says what a tool does after a failed run.
type Recovery int

const (
	// StaysFailed means that nothing runs it again.
	StaysFailed Recovery = iota
	// RetriedBriefly means that it stays failed after a few more tries.
	RetriedBriefly
	// Heals means that it is tried until it works.
	Heals
)
