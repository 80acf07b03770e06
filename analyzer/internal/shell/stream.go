package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// DevTCP is the program of the call that stands for a redirection to /dev/tcp/HOST/PORT.
const DevTCP = "dev-tcp"

// buffer names a pipe or an input of the statement, among the files.
func (f frame) buffer(role string) string { return role + strconv.Itoa(f.depth) }

func (s state) write(descriptor int, text string) state {
	name := s.streams[descriptor]
	if name == "" || text == "" {
		return s
	}
	old, _ := s.files.get(name)
	if text == Unknown && strings.HasSuffix(old.text, Unknown) {
		return s
	}
	old.text += text
	if len(old.text) > maxText {
		old.text = Unknown
	}
	s.files = s.files.with(name, old)
	return s
}

func (s state) print(text string) state { return s.write(1, text) }

// input returns what is left of the standard input. A container's own is empty.
func (s state) input() value {
	rest, _ := s.files.get(s.streams[0])
	return rest
}

func (s state) drained() state {
	if s.streams[0] != "" {
		s.files = s.files.with(s.streams[0], value{maybe: true})
	}
	return s
}

func (s state) attached(descriptor int, name string) state {
	return s.changing(func(s *settings) { s.streams[descriptor] = name })
}

// redirected runs a statement's command with its input and output.
func (r *run) redirected(f frame, s state, stmt *syntax.Stmt) states {
	if len(stmt.Redirs) == 0 {
		return r.command(f, s, stmt.Cmd)
	}
	f.depth++
	opened := states{s}
	var refused states
	for _, redirect := range stmt.Redirs {
		target := func(e *expander) string {
			if redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc {
				return e.document(redirect)
			}
			return e.literal(redirect.Word)
		}
		opened = opened.then(func(s state) states {
			return expanding(r, f, s, target, func(s state, target string) states {
				address, socket := strings.CutPrefix(target, "/dev/tcp/")
				if !socket {
					return states{r.redirect(f, s, redirect, target)}
				}
				dialling := f
				dialling.callText = f.source.sourceText(redirect.Word)
				argv := append([]string{DevTCP}, strings.Split(address, "/")...)
				yes, no, rest := r.external(dialling, s, argv).split()
				refused = append(refused, no...)
				return append(rest, yes.each(func(s state) state { return r.redirect(f, s, redirect, Unknown) })...)
			})
		})
		// To dash, "command &>file" starts a background job, and succeeds.
		if (redirect.Op == syntax.RdrAll || redirect.Op == syntax.AppAll) && r.mayLack(s, busyBox) {
			refused = append(refused, s.with(succeeded))
		}
	}
	ends := opened.then(func(s state) states { return r.command(f, s, stmt.Cmd) })
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 1 && commandName(call) == "exec" {
		return append(ends, refused...) // the redirections stay
	}
	return append(ends, refused...).each(func(end state) state {
		end.files = end.files.without(f.buffer("<"))
		return end.changing(func(after *settings) { after.streams = s.streams })
	})
}

func (e *expander) document(redirect *syntax.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	text := redirect.Hdoc.Lit()
	if quoted := redirect.Word.Lit() == "" || strings.Contains(redirect.Word.Lit(), `\`); !quoted {
		text = e.expanded(expand.Document, redirect.Hdoc)
	}
	if redirect.Op == syntax.DashHdoc {
		unindent := func(line string) string { return strings.TrimLeft(line, "\t") }
		return strings.Join(mapWords(strings.Split(text, "\n"), unindent), "\n")
	}
	return text
}

// inputOperators redirect the standard input, unless they are given another descriptor.
var inputOperators = []syntax.RedirOperator{
	syntax.RdrIn, syntax.RdrInOut, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc,
}

func (r *run) redirect(f frame, s state, redirect *syntax.Redirect, target string) state {
	descriptor := 1
	if slices.Contains(inputOperators, redirect.Op) {
		descriptor = 0
	}
	if redirect.N != nil {
		descriptor = streamNumber(redirect.N.Value)
	}
	switch redirect.Op {
	case syntax.WordHdoc:
		target += "\n"
	case syntax.Hdoc, syntax.DashHdoc:
	case syntax.RdrIn, syntax.RdrInOut:
		target = r.content(s, target)
	case syntax.DplIn, syntax.DplOut:
		if !notNumber(target) {
			return s.attached(descriptor, s.streams[streamNumber(target)])
		}
		return s.attached(descriptor, "")
	case syntax.RdrAll, syntax.AppAll:
		s = r.open(s, 1, target, redirect.Op == syntax.AppAll)
		return s.attached(2, s.streams[1])
	default:
		return r.open(s, descriptor, target, redirect.Op == syntax.AppOut)
	}
	s.files = s.files.with(f.buffer("<"), value{text: target})
	return s.attached(descriptor, f.buffer("<"))
}

// streamNumber reads a descriptor. POSIX sh has only 0 to 9, so any other counts as 9.
func streamNumber(text string) int {
	const last = 9
	if n, err := strconv.Atoi(text); err == nil && n >= 0 {
		return min(n, last)
	}
	return last
}

func (r *run) open(s state, descriptor int, name string, appends bool) state {
	r.noteChange(s, name)
	switch {
	case name == "/dev/stdout":
		return s.attached(descriptor, s.streams[1])
	case name == "/dev/stderr":
		return s.attached(descriptor, s.streams[2])
	case strings.HasPrefix(name, "/dev/") || strings.HasPrefix(name, "/proc/") || !Known(name):
		return s.attached(descriptor, "")
	}
	content := ""
	if appends {
		content = r.content(s, name)
	}
	s.files = s.files.with(s.absolute(name), value{text: content})
	return s.attached(descriptor, s.absolute(name))
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// pipeline runs the writer to its end, and then the reader.
func (r *run) pipeline(f frame, s state, pipe *syntax.BinaryCmd) states {
	f.depth++
	name := f.buffer("|")
	known := len(r.script.Calls)
	writing := f
	writing.inspected = true
	s.files = s.files.with(name, value{})
	written := r.subshell(writing, s, func(s state) states {
		s = s.attached(1, name)
		if pipe.Op == syntax.PipeAll {
			s = s.attached(2, name)
		}
		return r.stmt(writing, states{s}, pipe.X)
	})
	r.noteFilter(f, s, r.script.Calls[known:], pipe.Y)

	var ends states
	for _, writer := range written {
		start := writer.in(running).with(s.status)
		start.loops = 0
		if writer.unending() {
			// An endless writer keeps the pipeline running, unless it writes after its reader has exited and so gets SIGPIPE.
			ends = append(ends, writer)
			if writer.files.text(name) == "" {
				continue
			}
			start.files = start.files.with(name, value{text: Unknown})
			writer.status = Failed
		}
		for _, end := range r.subshell(f, start, func(s state) states { return r.stmt(f, states{s.attached(0, name)}, pipe.Y) }) {
			if writer.unending() && end.files.text(name) == "" {
				continue
			}
			if s.pipefail && !end.status.fails() && writer.status != succeeded {
				if end.status == Unsure && writer.status.fails() {
					writer.status = Failed
				}
				end.status = writer.status
			}
			end.last = writer.last
			ends = append(ends, end)
		}
	}
	return ends.each(func(end state) state {
		end.files = end.files.without(name)
		return end
	})
}

func (r *run) noteFilter(f frame, s state, writers []*Call, reader *syntax.Stmt) {
	filter, ok := reader.Cmd.(*syntax.CallExpr)
	if !ok || len(writers) == 0 {
		return
	}
	e := newExpander(r, f, s)
	e.inert = true
	command := e.fields(filter.Args)
	for _, call := range writers {
		call.Filters = append(slices.Clip(call.Filters), command)
	}
}
