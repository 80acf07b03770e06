package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// simple runs assignments and a command.
func (r *run) simple(f frame, s state, call *syntax.CallExpr) states {
	expand := func(e *expander) []string {
		command := e.fields(call.Args)
		for _, assign := range call.Assigns {
			e.assign(assign, len(command) > 0)
		}
		if len(command) == 0 {
			e.state.status = e.substituted
		}
		return command
	}
	return expanding(r, f, s, expand, func(assigned state, command []string) states {
		if len(command) == 0 {
			return states{assigned}
		}
		f.callText = f.source.sourceText(call)
		f.callAt = call.Pos().Offset()
		ends := r.invoke(f, assigned, command)
		for _, assign := range call.Assigns {
			if assign.Name != nil {
				ends = ends.each(func(end state) state { return end.restoring(assign.Name.Value, s) })
			}
		}
		return ends
	})
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && syntax.ValidName(name)
}

func (r *run) invoke(f frame, s state, command []string) states {
	if len(command) == 0 {
		return states{s.with(succeeded)}
	}
	f.depth++
	if f.depth > maxDepth {
		r.steps = maxSteps + 1
		return nil
	}
	if ends, ok := r.callFunction(f, s, command); ok {
		return ends
	}
	return r.program(f, s, command)
}

// program runs a command that is no function.
func (r *run) program(f frame, s state, command []string) states {
	if ends, ok := r.builtin(f, s, command[0], command[1:]); ok {
		return ends
	}
	if content, ok := r.script.file(s, command[0]); ok && content != Unknown {
		return r.scriptFile(f, s, command, content)
	}
	name := path.Base(command[0])
	args := command[1:]
	if IsShell(name) {
		return r.shell(f, s, name, args)
	}
	if ends, ok := r.utility(f, s, name, args); ok {
		return ends
	}
	return r.external(f, s, command)
}

// external runs a program of which only the command line is known, and then what that runs.
func (r *run) external(f frame, s state, command []string) states {
	call := r.record(f, s, command)
	program := call.program
	r.guessed = r.guessed || program.Guessed
	onward := states{s}
	ends := states(nil)
	if !program.Wraps {
		s.last = call
		ends = r.outcomes(s.forgetting(command), call)
		if len(program.Runs) == 0 && program.Script == "" {
			return ends
		}
		yes, no, rest := ends.split()
		onward = yes
		ends = slices.Concat(no, rest)
		if program.Anyway {
			onward = append(yes, no...).with(succeeded).merged()
			ends = rest
		}
	}
	f.retried = f.retried || program.Retries
	f.tested = f.tested || program.Retries
	return append(ends, onward.then(func(s state) states {
		if program.ResetsEnv {
			s = r.runUnseen(s)
		}
		if program.Script == "" {
			return r.spawn(f, s, program.Runs)
		}
		return r.subshell(f, s, func(s state) states {
			return r.interpret(f, s.changing(func(s *settings) {
				s.errexit = false
				s.pipefail = false
			}), f.source.file, program.Script)
		})
	})...)
}

func (r *run) outcomes(s state, call *Call) states {
	outcomes := []Outcome{anyOutcome()}
	if !r.surveys() {
		r.reached[call] = true
		if answer := r.oracle(call); len(answer) > 0 {
			r.repeats = r.repeats || s.usedOracle
			outcomes = answer
			s.usedOracle = true
			if call.clock > r.at.clock {
				r.at = call
			}
		}
	}
	var ends states
	for _, outcome := range outcomes {
		r.metRare = r.metRare || outcome.Rare
		if outcome.Rare && r.usual {
			continue
		}
		end := s.write(2, outcome.Stderr).print(outcome.Stdout).with(outcome.Exit)
		switch {
		case outcome.Hangs:
			end.flow = stuck
			end.loops = 1
		case call.program.Endless && outcome.Exit == Unsure:
			end.flow = runsForever
		}
		ends = append(ends, end)
	}
	return ends.merged()
}

// record returns the one Call for a command line with its input and its environment.
func (r *run) record(f frame, s state, command []string) *Call {
	const mostVariants = 8
	input := s.input()
	script := r.script
	if input.maybe { // the rest of a loop's input is not meant for the call
		input.text = ""
	}
	key := strings.Join(command, "\x00") + "\x01" + input.text
	variants := script.calls[key]
	var call *Call
	if i := slices.IndexFunc(variants, func(c *Call) bool { return c.seen.exports.same(s.exports) }); i >= 0 {
		call = variants[i]
	} else {
		call = &Call{Argv: command, Stdin: input.text, File: f.source.file, Text: f.callText, script: script, seen: s}
		call.program = script.container.Program(call)
		script.calls[key] = append(variants[:min(len(variants), mostVariants):min(len(variants), mostVariants)], call)
		if r.surveys() && !call.program.Wraps {
			script.Calls = append(script.Calls, call)
			call.clock = max(r.clock, 1)
		}
		if len(variants) > 0 {
			call.Filters = variants[0].Filters
		}
	}
	if r.surveys() || call.clock == 0 {
		call.Retried = call.Retried || f.retried
		call.Inspected = call.Inspected || f.inspected
		call.Background = call.Background || f.background
		call.Final = call.Final || f.replaces
	}
	return call
}
