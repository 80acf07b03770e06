package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// print adds to the output, where something reads it.
func (f frame) print(s state, output string) state {
	switch {
	case !f.read:
	case len(s.out)+len(output) > maxText:
		s.out = Unknown
	default:
		s.out += output
	}
	return s
}

func (r *run) readFile(s state, path string) (string, bool) {
	if written, ok := s.vars[fileVariable(path)]; ok {
		return written.Str, true
	}
	return r.script.container.File(path)
}

func (r *run) contentOf(s state, path string) string {
	if content, ok := r.readFile(s, path); ok {
		return content
	}
	return Unknown
}

// redirected runs a statement's command with its input and output.
func (r *run) redirected(f frame, s state, stmt *syntax.Stmt) states {
	if len(stmt.Redirs) == 0 {
		return r.command(f, s, stmt.Cmd)
	}
	e := r.expander(f, s)
	var output, socket string
	var appends bool
	for _, redirect := range stmt.Redirs {
		target := e.literal(redirect.Word)
		switch op := redirect.Op; {
		case strings.HasPrefix(target, "/dev/tcp/"):
			socket, f.spelling = target, f.source.spell(redirect.Word)
		case op == syntax.Hdoc || op == syntax.DashHdoc:
			f.stdin = e.expanded(expand.Document, redirect.Hdoc)
		case op == syntax.WordHdoc:
			f.stdin = target + "\n"
		case op == syntax.RdrIn:
			f.stdin = r.contentOf(e.state, target)
		case redirect.N == nil || redirect.N.Value == "1":
			output, appends = target, op == syntax.AppOut
		}
	}
	switch {
	case e.hung:
		return nil
	case socket != "":
		return r.external(f, e.state, append([]string{"dev-tcp"}, strings.Split(socket, "/")[3:]...))
	case output != "":
		return r.writing(f, e.state, stmt.Cmd, output, appends)
	case stmt.Cmd == nil:
		return states{f.print(e.state, f.stdin).with(succeeded)} // $(< file)
	}
	return r.command(f, e.state, stmt.Cmd)
}

// writing runs a command whose output goes to a file, and remembers the file.
func (r *run) writing(f frame, s state, cmd syntax.Command, path string, appends bool) states {
	before := s.out
	s.out, f.captured = "", false
	f.read = notNumber(path) && !strings.HasPrefix(path, "/dev/")
	if appends {
		s.out = r.contentOf(s, path)
	}
	ends := r.command(f, s, cmd)
	for i, end := range ends {
		if f.read {
			end = end.set(fileVariable(path), text(end.out))
		}
		end.out = before
		ends[i] = end
	}
	return ends
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

func (r *run) pipeline(f frame, s state, pipe *syntax.BinaryCmd) states {
	head, first := f.testing(), s
	head.read, first.out = true, ""
	known := len(r.calls)
	written := r.stmt(head, states{first}, pipe.X).backTo(s)
	r.noteFilter(f, s, r.calls[known:], pipe.Y)

	var ends states
	for _, writer := range written {
		tail, reader := f.testing(), s
		tail.stdin, reader.tripped = writer.out, writer.tripped
		for _, end := range r.stmt(tail, states{reader}, pipe.Y).backTo(s) {
			if s.pipefail {
				end.status = both(end.status, writer.status)
			}
			ends = append(ends, end)
		}
	}
	return ends
}

func (r *run) noteFilter(f frame, s state, writers []*Call, reader *syntax.Stmt) {
	filter, ok := reader.Cmd.(*syntax.CallExpr)
	if !ok || len(writers) == 0 {
		return
	}
	argv := r.expander(f, s).fields(filter.Args)
	for _, call := range writers {
		call.Filters = append(call.Filters, argv)
	}
}
