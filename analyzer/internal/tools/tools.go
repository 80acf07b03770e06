// Package tools says what a call needs, provides and prints, by the entries of the knowledge base.
// It names things as the command line does; the package needs ties them to a release.
package tools

import (
	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Need is a condition that bears on a call. Whether the script can do without it is judged later.
type Need struct {
	Kind model.WaitKind
	// Host is a DNS name, for ForName, ForAnswer and ForStore.
	Host string
	Port int
	// OtherHosts do as well as Host, since the client takes the first that answers.
	OtherHosts []string
	// Flaw says what the address lacks, for ForAddress.
	Flaw Flaw
	// Object is what is waited for through the API, or the subject of a permission.
	Object Object
	// Verb is the request, for ForPermission. An empty one stands for any use of the API.
	Verb string
	// Or is a request that does as well as that one.
	Or    *Need
	Store Store

	// Unmet lists how the call ends while the condition is false.
	Unmet []shell.Outcome
	// Met is set where the call only reports a state. The script waits for that state if it
	// stops at Unmet and gets past Met.
	Met []shell.Outcome
	// All says that every object which a selector matches has to meet the condition.
	All bool
	// ByPrefix says that a name which no object has stands for those that start with it.
	ByPrefix bool
	// Likely says that the need holds as a rule, but not always.
	Likely bool
	// NeverMissing says that the need means nothing unless the release has something that meets it.
	NeverMissing bool
}

// Object names objects of the API.
type Object struct {
	// Resource is as kubectl takes it, such as "deploy" or "jobs.batch".
	Resource string
	// Namespace is empty for the pod's own.
	Namespace      string
	Name, Selector string
}

// Store is something inside a server that has to be set up once.
type Store struct {
	// Kind is one of the constants, or the noun for a named thing, such as "keyspace".
	Kind string
	// Name is the thing's name, or the framework that owns a Schema.
	Name string
	// Versioned says that a check fails again whenever a new image brings new migrations.
	Versioned bool
}

// Kinds of store that have rules of their own.
const (
	Schema  = "schema"
	Cluster = "cluster"
	// Quorum is needed by a server that is not ready until most of its replicas run.
	Quorum = "quorum"
	// Peers is needed by a server that, after all its replicas have stopped, boots only once the others are back.
	Peers = "peers"
	Label = "store"
	URL   = "resource"
)

// Provision is something that a call does. One of Creates, Deletes, Stops and Store is set.
type Provision struct {
	Creates, Deletes Object
	// Awaited says that the call goes on only once what it deletes is gone.
	Awaited bool
	// Stops is a workload that is scaled to zero.
	Stops Object
	Store Store
	Host  string
	// Strict says that the framework's servers do not start without the schema.
	Strict bool
}

// Detour is something that may send a client to another host.
type Detour int

// The detours. The zero value stands for none.
const (
	// Proxy is named by a variable such as http_proxy.
	Proxy Detour = iota + 1
	// UnseenSettings may beat the variable that names the host.
	UnseenSettings
	// OtherHostInFile says that the client's settings can be read, and name another host than the variable does.
	OtherHostInFile
	// OtherContext says that kubectl is given a cluster or an account of its own.
	OtherContext
)

// Reading is all that an entry says of a call.
type Reading struct {
	// Entry is the one that says so. It is nil in a guess.
	Entry      *catalog.Entry
	Needs      []Need
	Provisions []Provision
	// Evidence is Known, or Declared for a user's entry, or Indicated for one that holds only as a rule.
	Evidence model.Evidence
	Program  shell.Program
	// Local says that the call does not reach beyond its pod, and Unreadable that its target cannot be told.
	Local, Unreadable bool
	// Opaque says that it may create or set up more than Provisions shows, as when it reads a file of the image.
	Opaque bool
	// MayServe says that the program is a server, which the call may leave running in the background.
	MayServe bool
	// SwitchesContext says that it changes the cluster, the account or the namespace that later calls of kubectl use.
	SwitchesContext bool
	// SetsCredentials says that it gives them a token or a password to log in with.
	SetsCredentials bool
	// Detour says why the call may connect to another host than that of its needs.
	Detour Detour
	// Overrides lists the variables that name another server than the one which the call is told to use.
	Overrides []string
	// Waits says that the program exists in order to wait.
	Waits bool
	// StopsSidecars says that it ends the pod's other containers.
	StopsSidecars bool
	// Repeatable says that a second run leaves alone what the first has done.
	Repeatable bool
	// Caveat says why the call may fail even though its needs are met.
	Caveat string
}

func (r *Reading) need(needs ...Need) { r.Needs = append(r.Needs, needs...) }
func (r *Reading) provide(provisions ...Provision) {
	r.Provisions = append(r.Provisions, provisions...)
}
