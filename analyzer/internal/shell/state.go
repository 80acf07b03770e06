package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/expand"
)

type status uint8

const (
	succeeded status = iota
	failed
	unsure
)

func statusOf(ok bool) status {
	if ok {
		return succeeded
	}
	return failed
}

func (s status) negated() status {
	if s == unsure {
		return unsure
	}
	return statusOf(s == failed)
}

// flow says why a state skips statements.
type flow uint8

const (
	running flow = iota
	breaking
	continuing
	returning
	exited
	// parked is a script that has settled into work without end, such as a periodic loop.
	parked
)

// variables are shared between states, so they are copied on write.
type variables map[string]expand.Variable

func text(value string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func list(values []string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.Indexed, List: values}
}

// fileVariable names the variable that holds a file written by the script.
func fileVariable(path string) string { return ">" + path }

func sameValue(a, b expand.Variable) bool {
	return a.Set == b.Set && a.Kind == b.Kind && a.Str == b.Str && slices.Equal(a.List, b.List)
}

// state is one way in which the script may have got to where it is.
type state struct {
	vars variables
	args []string
	// out is the standard output so far, where something will read it.
	out    string
	status status
	flow   flow
	// loops counts the loops that a break or continue has yet to leave.
	loops int
	// tripped says that a call which was made to fail has run.
	tripped           bool
	errexit, pipefail bool
}

func (s state) with(result status) state {
	s.status = result
	return s
}

func (s state) set(name string, value expand.Variable) state {
	if old, ok := s.vars[name]; ok && sameValue(old, value) {
		return s
	}
	vars := make(variables, len(s.vars)+1)
	maps.Copy(vars, s.vars)
	vars[name] = value
	s.vars = vars
	return s
}

func (s state) same(other state) bool {
	return s.tripped == other.tripped && s.out == other.out && slices.Equal(s.args, other.args) &&
		maps.EqualFunc(s.vars, other.vars, sameValue)
}

// join returns a state that stands for both: what differs becomes unknown.
func (s state) join(other state) state {
	if s.status != other.status {
		s.status = unsure
	}
	if s.out != other.out {
		s.out = Unknown
	}
	if !slices.Equal(s.args, other.args) {
		s.args = []string{Unknown}
	}
	s.tripped = s.tripped || other.tripped
	s.errexit = s.errexit && other.errexit
	s.pipefail = s.pipefail && other.pipefail
	if maps.EqualFunc(s.vars, other.vars, sameValue) {
		return s
	}
	vars := make(variables, len(s.vars))
	for _, side := range []variables{s.vars, other.vars} {
		for name, value := range side {
			if !sameValue(s.vars[name], other.vars[name]) {
				value = text(Unknown)
			}
			vars[name] = value
		}
	}
	s.vars = vars
	return s
}

type states []state

// merged joins the states that will behave alike, which keeps their number small.
func (all states) merged() states {
	if len(all) < 2 {
		return all
	}
	var kept states
	for _, s := range all {
		i := slices.IndexFunc(kept, func(k state) bool {
			return k.flow == s.flow && k.loops == s.loops && k.tripped == s.tripped && k.status == s.status
		})
		if i < 0 {
			kept = append(kept, s)
		} else {
			kept[i] = kept[i].join(s)
		}
	}
	return kept
}

// live parts the states that run the next statement, at most one tripped and one not, from the rest.
func (all states) live() (live, rest states) {
	for _, s := range all {
		if s.flow != running {
			rest = append(rest, s)
		} else if i := slices.IndexFunc(live, func(l state) bool { return l.tripped == s.tripped }); i >= 0 {
			live[i] = live[i].join(s)
		} else {
			live = append(live, s)
		}
	}
	return live, rest
}

// branch parts states by their exit status. An unsure one goes both ways.
func (all states) branch() (yes, no, rest states) {
	for _, s := range all {
		if s.flow != running {
			rest = append(rest, s)
			continue
		}
		if s.status != failed {
			yes = append(yes, s.with(succeeded))
		}
		if s.status != succeeded {
			no = append(no, s.with(failed))
		}
	}
	return yes, no, rest
}

// each applies a change to the running states.
func (all states) each(change func(state) state) states {
	changed := slices.Clone(all)
	for i, s := range changed {
		if s.flow == running {
			changed[i] = change(s)
		}
	}
	return changed
}

func (all states) with(result status) states {
	return all.each(func(s state) state { return s.with(result) })
}

func (all states) successes() states {
	return slices.DeleteFunc(all, func(s state) bool { return s.status == failed && s.flow != parked })
}

// backTo ends a child process: only its status and output reach the parent.
func (all states) backTo(parent state) states {
	var ends states
	for _, child := range all {
		end := parent
		end.status, end.out, end.tripped = child.status, child.out, child.tripped
		if child.flow == parked {
			end.flow = parked
		}
		ends = append(ends, end)
	}
	return ends.merged()
}
