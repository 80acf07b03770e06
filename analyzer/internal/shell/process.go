package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/argv"
)

// subshell runs a copy of the shell. Only its status and what it wrote reach the parent.
func (r *run) subshell(f frame, parent state, body func(state) states) states {
	child := parent.changing(func(s *settings) {
		s.exitTrap = ""
		if !s.errtrace {
			s.errTrap = ""
		}
	})
	child.vars = child.vars.without(jobCount)
	ends := r.exit(f, body(child))
	if r.killed {
		ends = r.interrupted(ends, true)
	}
	return ends.each(func(end state) state {
		back := parent
		back.files = end.files
		back.status = end.status
		back.usedOracle = end.usedOracle
		back.doubtful = end.doubtful
		back.last = end.last
		if end.unending() {
			back.flow = end.flow
			back.loops = end.loops
		}
		return back
	}).merged()
}

// interrupted lets a signal end what would not end by itself. A trap may then exit in any way.
func (r *run) interrupted(ends states, mayGoOn bool) states {
	var all states
	for _, end := range ends {
		if !end.unending() || mayGoOn {
			all = append(all, end)
		}
		if end.unending() {
			end.flow = running
			end.loops = 0
			end.status = Failed
			if r.trapsSignal {
				end.status = Unsure
			}
			all = append(all, end)
		}
	}
	return all
}

// IsShell reports whether a program's name is that of a shell.
func IsShell(name string) bool {
	return slices.Contains([]string{"sh", "bash", "ash", "dash", "zsh"}, name)
}

// shell runs "sh -c script", "sh file" or a script on standard input.
func (r *run) shell(f frame, parent state, name string, args []string) states {
	fresh := settings{streams: parent.streams, name: name}
	switch {
	case name == "bash" || name == "zsh":
		fresh.dialect = bash
	case name == "ash" || r.script.container.BusyBox:
		fresh.dialect = busyBox
	}
	r.guessed = r.guessed || name == "zsh"
	operands, letters := fresh.readOptions(args)
	file := f.source.file
	text := ""
	switch {
	case strings.Contains(letters, "n"): // it only checks the syntax
		return states{parent.with(Unsure)}
	case strings.Contains(letters, "c"):
		text = argv.At(operands, 0)
		operands = operands[min(1, len(operands)):]
		if len(operands) > 0 {
			fresh.name = operands[0]
			operands = operands[1:]
		}
	case len(operands) == 0 || strings.Contains(letters, "s"):
		text = parent.input().text
		fresh.streams[0] = ""
	default:
		content, ok := r.script.file(parent, operands[0])
		if !ok || content == Unknown {
			return r.external(f, parent, operands)
		}
		fresh.name = operands[0]
		file = parent.absolute(operands[0])
		text = content
		operands = operands[1:]
	}
	f.tested = false
	f.locals = nil
	f.exiting = nil
	return r.subshell(f, parent, func(s state) states {
		s.settings = &fresh
		s.vars = s.exports
		s.args = operands
		if startup, _ := r.script.container.Env("BASH_ENV"); startup != "" && fresh.dialect == bash {
			s = r.runUnseen(s)
		}
		return r.interpret(f, s.with(succeeded), file, text)
	})
}

const tooLong = "it is too long"

// interpret runs text in the shell itself.
func (r *run) interpret(f frame, s state, file, text string) states {
	parsed := r.script.parse(file, text)
	if parsed == nil || strings.Trim(text, Marks+" \n") == "" && !Known(text) {
		if len(text) > maxText {
			r.script.Unread = tooLong
		} else if Known(text) {
			r.script.Unread = "it is not valid shell code"
		}
		r.guessed = true
		r.sourcedUnknown = true
		return states{s.with(Unsure)}
	}
	if len(parsed.tree.Stmts) == 0 {
		return states{s.with(succeeded)}
	}
	f.source = parsed
	f.replaces = false
	return r.enter(f, s, parsed.tree, func(f frame, s state) states { return r.stmts(f, states{s}, parsed.tree.Stmts) })
}

// source runs a file in the shell itself. One that cannot be read is taken to define things, and not to exit.
func (r *run) source(f frame, s state, args []string) states {
	content, ok := r.script.file(s, argv.At(args, 0))
	if !ok || content == Unknown {
		r.sourcedUnknown = true
		if !r.script.container.Program(&Call{Argv: []string{"source", argv.At(args, 0)}, script: r.script, seen: s}).Inert {
			s = r.runUnseen(s)
		}
		return states{s.with(succeeded)}
	}
	if len(args) > 1 {
		r.guessed = true
		s.args = args[1:] // dash does not pass them on
	}
	return returned(r.include(f, s, s.absolute(args[0]), content))
}

// include runs the text of eval or of a sourced file. A part that is not known may be whole assignments.
func (r *run) include(f frame, s state, file, text string) states {
	ends := r.interpret(f, s, file, text)
	if !Known(text) {
		return ends.each(r.runUnseen)
	}
	return ends
}

// scriptFile runs a file by its #! line.
func (r *run) scriptFile(f frame, s state, command []string, content string) states {
	interpreter := []string{"sh"}
	if line, ok := strings.CutPrefix(strings.TrimPrefix(content, "\ufeff"), "#!"); ok {
		line, _, _ = strings.Cut(line, "\n")
		interpreter = strings.Fields(line)
	}
	if len(interpreter) == 0 || path.Base(interpreter[0]) == path.Base(command[0]) {
		return r.external(f, s, command)
	}
	return r.invoke(f, s, append(interpreter, command...))
}

// spawn runs a command that another program was given, after any NAME=value before it.
func (r *run) spawn(f frame, s state, command []string) states {
	return r.subshell(f, s, func(s state) states {
		for ; len(command) > 0 && isAssignment(command[0]); command = command[1:] {
			name, text, _ := strings.Cut(command[0], "=")
			s = s.exporting(name, value{text: text})
		}
		return r.invoke(f, s, command)
	})
}

func (r *run) env(f frame, s state, args []string) states {
	line := argv.ParseUntil(1, args, "-u", "--unset", "-C")
	r.guessed = r.guessed || !line.Only("-S") // the command does not get the environment as it is
	if len(line.Rest) == 0 {
		return states{s.print(Unknown).with(succeeded)}
	}
	return r.spawn(f, s, line.Rest)
}

// timeout makes what would hang fail instead. It may also cut short what would have failed otherwise.
func (r *run) timeout(f frame, s state, args []string) states {
	line := argv.ParseUntil(2, args, "-s", "--signal", "-k", "--kill-after", "-t")
	if line.Has("-t") { // BusyBox before 1.30
		line = argv.ParseUntil(1, args, "-s", "-t")
	}
	ends := r.interrupted(r.spawn(f, s, line.Rest), false)
	if i := slices.IndexFunc(ends, func(end state) bool { return end.usedOracle }); i >= 0 && !r.usual {
		r.metRare = true
		cut := s.with(Failed)
		cut.usedOracle = true
		cut.doubtful = ends[i].doubtful
		ends = append(ends, cut)
	}
	return ends
}

// xargs runs a command on the words of its input, and fails with 123 if any run does.
func (r *run) xargs(f frame, s state, args []string) states {
	line := argv.ParseUntil(1, args, "-I", "-n", "-P", "-d", "-L", "-a", "-s", "-E")
	input := s.input().text
	command := line.Rest
	if len(command) == 0 {
		command = []string{"echo"}
	}
	if !Known(input) || strings.ContainsAny(input, `"'\`) || !line.Only("-I", "-n", "-P", "-r", "-t", "--no-run-if-empty") {
		r.guessed = true
		input = unknownWords
	}
	var commands [][]string
	if mark := line.Value("-I"); mark != "" {
		for item := range strings.Lines(input) {
			item = strings.TrimSpace(item)
			if item != "" {
				fill := func(word string) string { return strings.ReplaceAll(word, mark, item) }
				commands = append(commands, mapWords(command, fill))
			}
		}
	} else {
		words := strings.Fields(input)
		size, err := strconv.Atoi(line.Value("-n"))
		if err != nil || size < 1 {
			size = max(1, len(words))
		}
		for chunk := range slices.Chunk(words, size) {
			commands = append(commands, slices.Concat(command, chunk))
		}
		if len(words) == 0 && !line.Has("-r", "--no-run-if-empty") {
			commands = [][]string{command}
		}
	}
	ends := states{s.drained().with(succeeded)}
	for _, command := range commands {
		ends = ends.then(func(s state) states {
			return r.spawn(f, s, command).then(func(end state) states {
				end.status = both(s.status, end.status)
				if end.status.fails() {
					end.status = Failed
				}
				return states{end}
			})
		}).merged()
	}
	return ends
}

func mapWords(words []string, change func(string) string) []string {
	changed := make([]string, len(words))
	for i, word := range words {
		changed[i] = change(word)
	}
	return changed
}
