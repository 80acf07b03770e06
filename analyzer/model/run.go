package model

import (
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"
)

// Run is one simulated action of one deployer, as rules read it.
type Run struct {
	Action Action
	// Deployer is the deployer's name in prose, such as "Helm".
	Deployer string
	// Command says what was run, such as "helm install". It is empty for a restart.
	Command string
	// WaitFlag is what has to follow Command for it to wait, such as " --wait".
	WaitFlag string
	// NoWait says that the deployer's wait option is off.
	NoWait bool
	Stalls []Stall
	// Timeline holds what the deployer did, in order.
	Timeline []Event
	// AnnotationMistakes holds the hook annotations that the deployer does not read as they were meant.
	AnnotationMistakes []AnnotationMistake
	// Bump is set where the run upgrades to a made-up next version, and not to one that the user named.
	Bump *Bump
	// LookupIsBlind says that the deployer renders without the cluster.
	LookupIsBlind bool
	// Repeats holds the objects that the deployer fails to create, since it has just created one of their name.
	Repeats []Repeat
	// KeptData holds the databases that an upgrade has given settings which do not fit the data on their volumes.
	KeptData []KeptData

	// Waits returns what the objects that exist after the run wait for, met or not.
	Waits func() []Wait
	// Find returns the release's object of that name, or nil.
	Find func(Ref) *Object
}

// Repeat is a pair of regular objects with one name, in the order in which they are created.
type Repeat struct {
	First, Second *Object
}

// Bump marks an upgrade to a made-up next version, which has a new chart version and a new appVersion.
// It holds the same run for other next versions. They are rendered only for a plain Job's sake, and may be nil.
type Bump struct {
	// SameApplication has only the new chart version. NewImage also has new tags for the images of plain Jobs.
	SameApplication, NewImage *Run
}

// Placement says when a deployer applies an object.
type Placement struct {
	Object *Object
	// Phase names a stretch of the deployer's work, such as "pre-install hooks".
	Phase string
	// Role says what the object is, such as "a pre-install hook of weight 5".
	Role   string
	Hook   bool
	Weight int
	// At is the annotation that puts the object there.
	At Site
}

// EventKind says what happened to an object.
type EventKind int

const (
	// Created is an apply where there was no object.
	Created EventKind = iota
	// Updated is an apply over the release's own regular object.
	Updated
	// Collided is a hook that the API refuses because its name is taken.
	Collided
	// Overwritten is a hook that is applied over an object of its name.
	Overwritten
	// Disowned is a regular object that the deployer refuses, since a hook left one of its name.
	Disowned
	// Intercepted is an apply that a fail-closed webhook must admit while nothing serves it.
	Intercepted
	// Awaited is an object that the deployer waits for.
	Awaited
	// Deleted is an object that is removed.
	Deleted
	// Undeletable is a deletion that a fail-closed webhook must admit while nothing serves it.
	Undeletable
	// Terminating is an apply over an object under deletion, which is not created anew. Stall says what keeps it.
	Terminating
	// Unrecorded is Helm's update of its own Secret, which a fail-closed webhook must admit while nothing serves it.
	// The event's object is the webhook's configuration.
	Unrecorded
)

// Event is an entry of the timeline.
type Event struct {
	Kind EventKind
	Placement
	// Previous is the object that had the name before. After Created, it is a Job that its TTL removed.
	Previous *Placement
	// Until is what an Awaited object has to reach.
	Until Goal
	// MustStay says that the wait fails if the Awaited object goes away.
	MustStay bool
	// Polled says that the wait looks only every few seconds, and can miss a state that is brief.
	Polled   bool
	Lifetime Lifetime
	// Changes holds what the API refuses in an update from Previous. Deleter is set if a hook may have prevented that.
	Changes []Change
	Deleter *Deleter
	// Spared says that the deployer gets past any such refusal, as by making the object anew.
	Spared bool
	// RunsApplication says that a Job with a Previous seems to run the application's image, and no tool's.
	RunsApplication bool
	// Webhook is the wait for admission of an Intercepted, Undeletable or Unrecorded event.
	Webhook *Wait
	Stall   *Stall
}

// ReappliesJob reports whether a plain Job is applied over one of its name, or would be if a TTL had not yet removed that.
func (e Event) ReappliesJob() bool {
	_, isJob := e.Object.API.(*batchv1.Job)
	if !isJob || e.Hook || e.Previous == nil || e.Spared {
		return false
	}
	before, wasJob := e.Previous.Object.API.(*batchv1.Job)
	return wasJob && (e.Kind == Updated || e.Kind == Created && ptr.Deref(before.Spec.TTLSecondsAfterFinished, 0) > 0)
}

// Lifetime says whether a pod's commands end.
type Lifetime int

// The lifetimes.
const (
	UnknownLifetime Lifetime = iota
	Finite
	Endless
)

// Goal is a state that a deployer waits for.
type Goal int

// The goals of a deployer's wait.
const (
	// Present asks only that the object is there.
	Present Goal = iota
	Ready
	// ReadyOrDone also accepts a pod that has ended.
	ReadyOrDone
	Complete
	// Bound is a claim that has its volume.
	Bound
	// Resumed is a Job or a Deployment that is no longer suspended or paused.
	Resumed
	// Replaced is a workload whose pods someone has to delete before they are updated.
	Replaced
	// Readable is an object whose status the deployer has to read, and cannot once its controller has written it.
	Readable
)

// Mistake is a way in which a hook's annotations go wrong.
type Mistake int

const (
	// UnknownEvent drops the object from the release.
	UnknownEvent Mistake = iota
	// UnreadableWeight counts as 0.
	UnreadableWeight
	// UnquotedValue is an annotation that is no string, which the API refuses.
	UnquotedValue
	// UnknownPolicy deletes nothing, and switches the default policy off.
	UnknownPolicy
	// Nameless is a hook with only a generateName, which the deployer has to delete by name.
	Nameless
	// InList is a hook annotation on an item of a List, which Helm does not look at.
	InList
	// SparePolicy is an unknown policy beside before-hook-creation, which still holds.
	SparePolicy
)

// AnnotationMistake is a mistake in one annotation.
type AnnotationMistake struct {
	Mistake Mistake
	At      Site
	// Value is the word that is misread, and Nearest the valid one that is most like it.
	Value, Nearest string
}
