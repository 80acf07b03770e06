package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// spell returns the first line of a node, cut short enough to survive YAML's line folding.
func (s *source) spell(node syntax.Node) string {
	const longest = 48
	from, to := int(node.Pos().Offset()), min(int(node.End().Offset()), len(s.text))
	if from >= to {
		return ""
	}
	line, _, _ := strings.Cut(s.text[from:min(to, from+longest)], "\n")
	return strings.TrimRight(strings.ToValidUTF8(line, ""), " \\")
}

// simple runs assignments and a command.
func (r *run) simple(f frame, s state, call *syntax.CallExpr) states {
	e := r.expander(f, s)
	argv := e.fields(call.Args)
	for _, assign := range call.Assigns {
		e.assign(assign)
	}
	if len(argv) == 0 || e.hung {
		return e.finish(e.substituted)
	}
	f.spelling = f.source.spell(call)
	ends := r.invoke(f, e.state, argv)
	for _, assign := range call.Assigns {
		if assign.Name != nil {
			ends.restore(s, assign.Name.Value)
		}
	}
	return ends
}

// restore gives a variable the value that it had before.
func (all states) restore(before state, name string) {
	for i, s := range all {
		if old, ok := before.vars[name]; ok {
			all[i] = s.set(name, old)
		} else if _, ok := s.vars[name]; ok {
			all[i].vars = maps.Clone(s.vars)
			delete(all[i].vars, name)
		}
	}
}

func (r *run) invoke(f frame, s state, argv []string) states {
	if len(argv) == 0 {
		return states{s.with(succeeded)}
	}
	if f.depth++; f.depth > maxDepth {
		return states{s.with(unsure)}
	}
	if function, ok := r.functions[argv[0]]; ok {
		return r.callFunction(f, s, function, argv[1:])
	}
	if end, ok := r.builtin(f, s, argv); ok {
		return states{end}
	}
	if ends, ok := r.launch(f, s, argv); ok {
		return ends
	}
	// A program such as wait-for-it does its own work, and then runs what follows "--".
	if i := slices.Index(argv, "--"); i > 0 && i < len(argv)-1 && !strings.HasPrefix(argv[i+1], "-") {
		first := f
		first.replaces = false
		onward, stopped, _ := r.external(first, s, argv[:i+1]).branch()
		for _, s := range onward {
			stopped = append(stopped, r.invoke(f, s, argv[i+1:])...)
		}
		return stopped
	}
	return r.external(f, s, argv)
}

func (r *run) callFunction(f frame, s state, function function, args []string) states {
	var locals []string
	f.source, f.locals = function.source, &locals
	inner := s
	inner.args = args
	ends := r.stmt(f, states{inner}, function.body).returned()
	for i := range ends {
		ends[i].args = s.args
	}
	for _, name := range locals {
		ends.restore(s, name)
	}
	return ends
}

func (all states) returned() states {
	for i := range all {
		if all[i].flow == returning {
			all[i].flow = running
		}
	}
	return all
}

// launch runs the programs whose work is to run something else.
func (r *run) launch(f frame, s state, argv []string) (states, bool) {
	name, args := path.Base(argv[0]), argv[1:]
	switch name {
	case "exec":
		f.replaces = true
		return r.invoke(f, s, args).each(func(s state) state {
			if len(args) > 0 {
				s.flow = exited
			}
			return s
		}), true
	case "eval":
		return r.interpret(f, s, f.source.file, strings.Join(args, " "))
	case ".", "source":
		if len(args) > 0 {
			if content, ok := r.readFile(s, args[0]); ok {
				ends, ok := r.interpret(f, s, args[0], content)
				return ends.returned(), ok
			}
		}
		return states{s.with(succeeded)}, true
	}
	if isShell(name) {
		return r.shell(f, s, args)
	}
	if content, ok := r.readFile(s, argv[0]); ok {
		return r.scriptFile(f, s, argv, content)
	}
	if inner, ok := unwrap(name, args); ok {
		for len(inner) > 0 && isAssignment(inner[0]) {
			variable, value, _ := strings.Cut(inner[0], "=")
			s, inner = s.set(variable, text(value)), inner[1:]
		}
		if name == "timeout" {
			return r.limited(f, s, inner), true
		}
		return r.invoke(f, s, inner), true
	}
	return r.libraryHelper(f, s, name, args)
}

// limited runs a command under a time limit, so that what would hang fails instead.
func (r *run) limited(f frame, s state, argv []string) states {
	before := r.tripped
	r.tripped = false
	ends := r.invoke(f, s, argv)
	if len(ends) == 0 {
		s.tripped = s.tripped || r.tripped
		ends = states{s.with(failed)}
	}
	r.tripped = r.tripped || before
	for i, end := range ends {
		if end.flow == parked {
			ends[i].flow, ends[i].status = running, failed
		}
	}
	return ends
}

func (r *run) interpret(f frame, s state, file, script string) (states, bool) {
	parsed := r.parse(file, script)
	if parsed == nil {
		return nil, false
	}
	f.source, f.replaces = parsed, false
	return r.stmts(f, states{s.with(succeeded)}, parsed.stmts), true
}

// shell runs "sh -c script", "sh file" or a script on standard input, as a child process.
func (r *run) shell(f frame, parent state, args []string) (states, bool) {
	s := parent
	s.errexit, s.pipefail = false, false
	s, operands := setOptions(s, args)
	inline := slices.ContainsFunc(args[:len(args)-len(operands)], func(option string) bool {
		return strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--") && strings.Contains(option, "c")
	})
	file, script := f.source.file, f.stdin
	switch {
	case len(operands) == 0:
	case inline:
		script, s.args = operands[0], operands[min(2, len(operands)):]
	default:
		content, ok := r.readFile(s, operands[0])
		if !ok {
			return r.invoke(f, parent, operands), true
		}
		file, script, s.args = operands[0], content, operands[1:]
	}
	f.tested, f.locals = false, nil
	ends, ok := r.interpret(f, s, file, script)
	return ends.backTo(parent), ok
}

// scriptFile runs a mounted file by its #! line.
func (r *run) scriptFile(f frame, s state, argv []string, content string) (states, bool) {
	interpreter := []string{"sh"}
	if line, ok := strings.CutPrefix(content, "#!"); ok {
		line, _, _ = strings.Cut(line, "\n")
		interpreter = strings.Fields(line)
	}
	return r.invoke(f, s, append(interpreter, argv...)), len(interpreter) > 0
}

// libraryHelper covers helpers that an image's library defines, such as retry_while "check db":
// they are handed a command, and their status is that command's.
func (r *run) libraryHelper(f frame, s state, name string, args []string) (states, bool) {
	if len(args) == 0 {
		return nil, false
	}
	retries := strings.HasPrefix(name, "retry")
	inner := strings.Fields(args[0])
	if len(inner) == 1 {
		inner = args
	}
	if retries {
		if i := slices.IndexFunc(inner, notNumber); i > 0 {
			inner = inner[i:]
		}
	} else if len(inner) == 0 || r.functions[inner[0]].body == nil || !strings.Contains(name, "_") {
		return nil, false
	}
	f.retried, f.tested = f.retried || retries, true
	return r.invoke(f, s, inner), true
}

// external runs a program of which only the command line is known.
func (r *run) external(f frame, s state, argv []string) states {
	key := callKey(argv, f.stdin)
	if r.failing[key] {
		r.tripped, s.tripped = true, true
		return states{f.print(s, r.failureOutput(argv)).with(statusOf(r.failure == FindsNothing))}
	}
	if r.failing == nil {
		call := r.seen[key]
		if call == nil {
			call = &Call{Argv: argv, Stdin: f.stdin, File: f.source.file, Text: f.spelling, Detached: r.detached, vars: s.vars}
			r.seen[key], r.calls = call, append(r.calls, call)
		}
		call.Retried = call.Retried || f.retried
		call.Captured = call.Captured || f.captured
		call.Final = call.Final || f.replaces
		r.last = call
	}
	return states{f.print(s, Unknown).with(unsure)}
}

// failureOutput is what a program prints when it comes to nothing.
func (r *run) failureOutput(argv []string) string {
	switch {
	case !slices.ContainsFunc(argv, func(arg string) bool { return strings.Contains(arg, "%{http_code}") }):
		return ""
	case r.failure == FindsNothing:
		return "404"
	}
	return "000"
}
