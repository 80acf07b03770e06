// Package guess holds the heuristics: what a container probably does inside its image, going by
// its words and its settings. Each has a name and a level, and none can be certain.
package guess

import "github.com/waitlint/waitlint/analyzer/model"

// Heuristic names a way of guessing. docs/contributing/heuristics.md says what each assumes.
type Heuristic string

// Heuristics that read one call of an unknown program.
const (
	// RetriedAddress takes a program that is retried with an address to wait for it.
	RetriedAddress Heuristic = "retried-address"
	// GivenAddress takes a program to dial the URL or host:port that it is given.
	GivenAddress Heuristic = "given-address"
	// SchemaWords reads a subcommand such as migrate or wait-for-migrations.
	SchemaWords Heuristic = "schema-words"
	// CreateStatement finds SQL that creates something among a program's arguments or in its code.
	CreateStatement Heuristic = "create-statement"
	// InlineProgram reads the connections of a program in Python, Node, Ruby or PHP.
	InlineProgram Heuristic = "inline-program"
)

// Heuristics that read one container's settings.
const (
	// DatabaseSetting takes a Job to connect to the release's store that its settings name.
	DatabaseSetting Heuristic = "database-setting"
	// MigrationSetting reads a variable that switches migrations on, or an image named for them.
	MigrationSetting Heuristic = "migration-setting"
	// OwnProgramGate takes an init container that retries the application's own program to wait for the schema.
	OwnProgramGate Heuristic = "own-program-gate"
	// UnknownProgram allows that a program of which nothing is known sets a store up, or creates an object.
	UnknownProgram Heuristic = "unknown-program"
	// OwnRole takes a Job with an account and roles of its own to use them.
	OwnRole Heuristic = "own-role"
	// NamedRead takes a container to read the object that both its arguments and its Role name.
	NamedRead Heuristic = "named-read"
	// NamedObject takes a Job to create or delete the object that its settings or its Role name, if it may.
	NamedObject Heuristic = "named-object"
	// OnlyCreator takes the Job that may create Secrets to create one that is named after the release, and not rendered.
	OnlyCreator Heuristic = "only-creator"
	// Sidecar takes a probed server beside a Job's container, or an injected proxy, never to exit.
	Sidecar Heuristic = "sidecar"
	// LeaderProbe takes a probe that asks for leadership to pass in one pod only.
	LeaderProbe Heuristic = "leader-probe"
)

// Heuristics that link a server to a Job.
const (
	// SharedImage allows that a server needs the migration whose image and database it shares.
	SharedImage Heuristic = "shared-image"
	// StrictServer is that with a sign: a framework that does not start without its schema,
	// self-migration switched off, or a probe that asks for the schema.
	StrictServer Heuristic = "strict-server"
	// WaitingMode takes a pod that calls a program to wait to need the migration for which a Job calls that program.
	WaitingMode Heuristic = "waiting-mode"
	// SiblingImage allows that a server needs a Job of its product with the same settings.
	SiblingImage Heuristic = "sibling-image"
	// Upstream allows that a gateway is ready only once the application behind it has its schema.
	Upstream Heuristic = "upstream"
	// NamedStore takes a server to need the database, user or bucket that its settings name and a Job creates.
	NamedStore Heuristic = "named-store"
	// KindInstaller takes an operator to need the definitions that a Job of its own image may create.
	KindInstaller Heuristic = "kind-installer"
	// SelfSetup takes a store to create what its own settings name.
	SelfSetup Heuristic = "self-setup"
)

// Heuristics that take an absent object for one that the chart meant to provide.
const (
	// NearName finds an object whose name is a slip away.
	NearName Heuristic = "near-name"
	// OwnName finds a name that is built from the release's or the chart's.
	OwnName Heuristic = "own-name"
	// OwnSecretName is that for a Secret, which users often create by hand under such a name.
	OwnSecretName Heuristic = "own-secret-name"
	// DisabledSubchart finds the name of a subchart that is switched off.
	DisabledSubchart Heuristic = "disabled-subchart"
	// AbsentJob holds that nobody else runs the Job that a chart waits for.
	AbsentJob Heuristic = "absent-job"
	// UnusedAccount finds an account that nothing uses, beside a pod whose own is absent.
	UnusedAccount Heuristic = "unused-account"
	// UnusedObject finds an object that nothing uses, with a name like the absent one's or the keys that are asked of it.
	UnusedObject Heuristic = "unused-object"
	// SwitchedOff finds a template that renders the absent object under other values.
	SwitchedOff Heuristic = "switched-off"
	// NamedAfter takes the operator of a custom resource to make what is named after that.
	NamedAfter Heuristic = "named-after"
	// Elsewhere is any of these where the values, an umbrella chart or another release name may put it right.
	Elsewhere Heuristic = "elsewhere"
	// OnlyProvider takes the one unknown Job that could meet a known need for the one that is meant to.
	OnlyProvider Heuristic = "only-provider"
	// NoProvider allows that a store which is known to be needed is set up by nothing.
	NoProvider Heuristic = "no-provider"
)

// Evidence is Indicated where healthy charts do not show the heuristic's sign, and otherwise Possible.
func (h Heuristic) Evidence() model.Evidence {
	switch h {
	case RetriedAddress,
		GivenAddress,
		SchemaWords,
		CreateStatement,
		InlineProgram,
		DatabaseSetting,
		MigrationSetting,
		OwnProgramGate,
		OwnRole,
		NamedRead,
		NamedObject,
		OnlyCreator,
		Sidecar,
		StrictServer,
		WaitingMode,
		NamedStore,
		KindInstaller,
		SelfSetup,
		NearName,
		OwnName,
		DisabledSubchart,
		AbsentJob,
		UnusedAccount,
		UnusedObject,
		SwitchedOff,
		NamedAfter,
		OnlyProvider:
		return model.Indicated
	}
	return model.Possible
}
