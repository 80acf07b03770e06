// Package shell reads what a container's command would run, without running it.
//
// It interprets scripts abstractly: a value or an exit status may be unknown, and both sides
// of an unknown condition are followed. One run finds the calls. To learn whether a call is a
// wait that blocks, it is made to fail for ever, and the script is run again.
package shell

import (
	"slices"
	"strings"
)

// Unknown stands for text that only a running container would have.
const Unknown = "\uE000"

// Known reports whether all of a text is known.
func Known(text string) bool { return !strings.Contains(text, Unknown) }

// Container is what a command can see.
type Container struct {
	Env map[string]string
	// OpenEnv says that Env is incomplete, so that a default in ${X:-default} may not apply.
	OpenEnv bool
	// File returns the content of a mounted file.
	File func(path string) (string, bool)
}

// Call is a program that the command runs, with wrappers such as env and timeout taken off.
type Call struct {
	Argv  []string
	Stdin string
	// Filters are the programs that read the call's output in a pipeline.
	Filters [][]string
	// Captured says that the output goes to a command substitution.
	Captured bool
	Retried  bool
	// Detached says that the call runs in the background, or after something that does.
	Detached bool
	// Final says that the script ends with this call, as it does with a server.
	Final bool
	// File is the mounted script that holds the call; it is empty for the command itself.
	File string
	// Text is the start of the call as the script spells it.
	Text string

	vars variables
}

// Var returns a variable that the script had set by the time of the call.
func (c *Call) Var(name string) (string, bool) {
	value, ok := c.vars[name]
	return value.String(), ok
}

// Written returns a file that the script had written by the time of the call.
func (c *Call) Written(path string) (string, bool) { return c.Var(fileVariable(path)) }

func (c *Call) key() string { return callKey(c.Argv, c.Stdin) }

func callKey(argv []string, stdin string) string { return strings.Join(argv, "\x00") + "\x01" + stdin }

// Gate says what a failing call does to its script.
type Gate int

const (
	// Optional calls may fail, and the script carries on.
	Optional Gate = iota
	// Conditional calls stop the script if it reaches them, and it may not.
	Conditional
	// Required calls always stop it: it loops for ever, or exits with an error.
	Required
	// Undecided calls are in a script that is too much work to follow.
	Undecided
)

// Script is a container's command line, with all the scripts that it leads to.
type Script struct {
	// Calls are in the order of their first run.
	Calls []*Call
	// Endless says that the command never exits by itself.
	Endless bool

	argv      []string
	container Container
	parsed    map[string]*source
	// succeeds says that some run ends well, and complete that all the calls were found.
	succeeds, complete bool
	steps              int
}

// Read finds what a command line runs.
func Read(argv []string, container Container) *Script {
	script := &Script{argv: argv, container: container, parsed: map[string]*source{}}
	run := newRun(script, nil)
	ends := run.start().successes()
	script.Calls = run.calls
	script.succeeds, script.complete = len(ends) > 0, !run.exhausted()
	script.Endless = script.succeeds && script.complete && !slices.ContainsFunc(ends, func(end state) bool { return end.flow != parked })
	if run.last != nil {
		run.last.Final = true
	}
	return script
}

// Failure is a way for a call to come to nothing.
type Failure int

const (
	// Fails is an exit with an error, and no output.
	Fails Failure = iota
	// FindsNothing is a success with no output, as of a query that matches no row.
	FindsNothing
)

// Gate tells what happens if the given calls all come to nothing, every time.
func (s *Script) Gate(how Failure, calls ...*Call) Gate {
	if !s.complete {
		return Undecided
	} else if !s.succeeds {
		return Optional
	}
	failing := map[string]bool{}
	for _, call := range calls {
		failing[call.key()] = true
	}
	run := newRun(s, failing)
	run.failure = how
	ends := run.start().successes()
	switch {
	case run.exhausted():
		return Undecided
	case !run.tripped || slices.ContainsFunc(ends, func(end state) bool { return end.tripped }):
		return Optional
	case len(ends) > 0:
		return Conditional
	}
	return Required
}
