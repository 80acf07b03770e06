// Package tools knows what programs wait for, and what they provide. Each program is one
// entry in a table; a program with no entry gets general inference.
package tools

import (
	"path"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Call is a program's run, with what it can see.
type Call struct {
	*shell.Call
	// Env returns a variable, or "" if it is not set.
	Env func(name string) string
	// Read returns a mounted file.
	Read func(path string) (string, bool)
}

// Want is something that a call needs, as its command line names it.
type Want struct {
	Kind model.WaitKind
	// Host is a DNS name, for ForName, ForAnswer and ForStore.
	Host string
	// Object is what is waited for through the API, or the subject of a permission.
	Object Object
	// Verb is the request, for ForPermission. An empty one stands for any use of the API.
	Verb  string
	Store Store
	// Failure is what the call does while the want is not met.
	Failure shell.Failure
	// Likely marks a guess.
	Likely bool
	// Incidental says that the want means nothing unless the release has something that meets it.
	Incidental bool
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
	// Kind is Schema, Cluster, Label, or the noun for a named thing, such as "keyspace".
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
	Label   = "store"
	URL     = "resource"
)

// Gift is something that a call provides. One of Creates, Deletes, Stops and Store is set.
type Gift struct {
	Creates, Deletes Object
	// Awaited says that the call goes on only once what it deletes is gone.
	Awaited bool
	// Stops is a workload that is scaled to zero.
	Stops  Object
	Store  Store
	Host   string
	Likely bool
}

// Reading is all that is known of a call.
type Reading struct {
	Wants []Want
	Gifts []Gift
	// Known says that the program has an entry.
	Known bool
	// Local says that it never uses the network to wait.
	Local bool
	// Waits says that the program exists in order to wait.
	Waits bool
	// Reports says that it prints what is pending, so that a loop may go on while it succeeds.
	Reports bool
	// Endless says that it is a server, and never exits by itself.
	Endless bool
}

func (r *Reading) want(wants ...Want) { r.Wants = append(r.Wants, wants...) }
func (r *Reading) give(gifts ...Gift) { r.Gifts = append(r.Gifts, gifts...) }

// reader interprets one program's arguments.
type reader func(call Call, args []string) Reading

// entry ties the names of a program to its reader. A name is a command's or an image's last path element.
type entry struct {
	names string
	read  reader
}

// Table holds every entry.
type Table struct {
	readers map[string]reader
}

// NewTable returns the table.
func NewTable() *Table {
	table := &Table{readers: map[string]reader{}}
	for _, e := range slices.Concat(clients(), waiters(), kubernetesTools(), migrators(), sidecars(), utilities()) {
		for name := range strings.FieldsSeq(e.names) {
			table.readers[name] = e.read
		}
	}
	return table
}

// CommandLine returns what a container runs. Without a command that is the image's entrypoint,
// for which the image's name stands, unless the arguments are plainly a command themselves.
func (t *Table) CommandLine(image string, command, args []string) []string {
	if len(command) > 0 {
		return slices.Concat(command, args)
	}
	program := path.Base(Repository(image))
	for _, forked := range []string{"k8s-wait-for", "kubectl", "kubernetes-entrypoint", "webhook-certgen"} {
		if strings.Contains(program, forked) {
			program = forked
		}
	}
	if len(args) > 0 {
		first := args[0]
		_, knowsImage := t.readers[program]
		_, knowsFirst := t.readers[first]
		if first == program || shell.Launches(first) || isInterpreter(first) ||
			strings.HasPrefix(first, "/") || strings.HasPrefix(first, "./") || knowsFirst && !knowsImage && first != "migrate" {
			return args
		}
	}
	return append([]string{program}, args...)
}

// Repository returns an image's name without its tag and digest.
func Repository(image string) string {
	image, _, _ = strings.Cut(image, "@")
	if i := strings.LastIndex(image, ":"); i > strings.LastIndex(image, "/") {
		image = image[:i]
	}
	return strings.TrimPrefix(strings.TrimPrefix(image, "docker.io/"), "library/")
}

// Read interprets a call.
func (t *Table) Read(call Call) Reading {
	argv := call.Argv
	if isInterpreter(path.Base(argv[0])) {
		code, rest := interpreted(call)
		if code != "" {
			return readCode(call, code)
		}
		if len(rest) > 0 {
			argv = rest
		}
	}
	read, known := t.readers[path.Base(argv[0])]
	if !known {
		return infer(call, argv)
	}
	reading := read(call, argv[1:])
	reading.Known = true
	return reading
}
