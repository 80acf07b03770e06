package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Bounds that keep a hostile or merely huge script cheap. The calls of one over them stay Undecided.
const (
	// maxSteps is for one run, and maxScriptSteps for all the runs of a script.
	maxSteps       = 10_000
	maxScriptSteps = 30_000
	maxDepth       = 24
	maxText        = 1 << 17
)

// source is a parsed script.
type source struct {
	file, text string
	stmts      []*syntax.Stmt
	// defaulted holds the variables that the script gives a default, as in ${X:-default}.
	defaulted map[string]bool
}

type function struct {
	body   *syntax.Stmt
	source *source
}

// frame is what a statement inherits from the statements around it.
type frame struct {
	source *source
	depth  int
	stdin  string
	// spelling is the text of the statement, for Call.Text.
	spelling string
	// tested is set where a failure does not trigger errexit.
	tested bool
	// read is set where the output goes to a pipe, a file or a substitution.
	read     bool
	captured bool
	retried  bool
	replaces bool
	// locals, inside a function, collects the variables to restore when it returns.
	locals *[]string
}

func (f frame) testing() frame {
	f.tested = true
	return f
}

// run is one pass over a script.
type run struct {
	script *Script
	// failing holds the keys of the calls that are made to fail. It is nil while calls are being found.
	failing   map[string]bool
	failure   Failure
	tripped   bool
	functions map[string]function
	steps     int

	calls    []*Call
	seen     map[string]*Call
	last     *Call
	detached bool
}

func newRun(script *Script, failing map[string]bool) *run {
	return &run{script: script, failing: failing, functions: map[string]function{}, seen: map[string]*Call{}}
}

func (r *run) start() states {
	if len(r.script.argv) == 0 {
		return states{{}}
	}
	return r.invoke(frame{source: &source{}}, state{}, r.script.argv)
}

func (r *run) exhausted() bool { return r.steps > maxSteps || r.script.steps > maxScriptSteps }

// parse returns nil for text that is no shell script.
func (r *run) parse(file, text string) *source {
	key := file + "\x00" + text
	if parsed, ok := r.script.parsed[key]; ok {
		return parsed
	}
	var parsed *source
	if len(text) <= maxText {
		if tree, err := syntax.NewParser().Parse(strings.NewReader(text), file); err == nil {
			parsed = &source{file: file, text: text, stmts: tree.Stmts, defaulted: defaultedIn(tree)}
		}
	}
	r.script.parsed[key] = parsed
	return parsed
}

func defaultedIn(tree *syntax.File) map[string]bool {
	names := map[string]bool{}
	for node := range syntax.Preorder(tree) {
		if param, ok := node.(*syntax.ParamExp); ok && param.Exp != nil && param.Param != nil {
			switch param.Exp.Op {
			case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
				// An empty default only guards against nounset, and says nothing of the value.
				names[param.Param.Value] = names[param.Param.Value] || param.Exp.Word != nil
			}
		}
	}
	return names
}

func (r *run) stmts(f frame, all states, stmts []*syntax.Stmt) states {
	for _, stmt := range stmts {
		all = r.stmt(f, all, stmt)
	}
	return all
}

func (r *run) stmt(f frame, all states, stmt *syntax.Stmt) states {
	live, done := all.live()
	for _, s := range live {
		r.steps++
		r.script.steps++
		if r.exhausted() {
			return nil
		}
		done = append(done, r.statement(f, s, stmt)...)
	}
	return done.merged()
}

func (r *run) statement(f frame, s state, stmt *syntax.Stmt) states {
	if stmt.Background {
		r.detached = true
		if r.failing == nil {
			r.redirected(f, s, stmt)
		}
		return states{s.with(succeeded)}
	}
	if stmt.Negated {
		return r.redirected(f.testing(), s, stmt).each(func(s state) state { return s.with(s.status.negated()) })
	}
	ends := r.redirected(f, s, stmt)
	if f.tested || !triggersErrexit(stmt.Cmd) {
		return ends
	}
	return ends.each(exitOnError)
}

func exitOnError(s state) state {
	if s.errexit && s.status == failed {
		s.flow = exited
	}
	return s
}

// triggersErrexit is false for compound commands, whose parts have had their turn.
func triggersErrexit(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr, *syntax.Subshell, *syntax.TestClause, *syntax.ArithmCmd:
		return true
	case *syntax.BinaryCmd:
		return isPipe(cmd)
	}
	return false
}

func (r *run) command(f frame, s state, cmd syntax.Command) states {
	switch cmd := cmd.(type) {
	case nil:
		return states{s.with(succeeded)}
	case *syntax.CallExpr:
		return r.simple(f, s, cmd)
	case *syntax.Block:
		return r.stmts(f, states{s}, cmd.Stmts)
	case *syntax.Subshell:
		return r.stmts(f, states{s}, cmd.Stmts).backTo(s)
	case *syntax.BinaryCmd:
		return r.binary(f, s, cmd)
	case *syntax.IfClause:
		return r.ifClause(f, states{s}, cmd)
	case *syntax.CaseClause:
		return r.caseClause(f, s, cmd)
	case *syntax.WhileClause:
		return r.whileLoop(f, s, cmd)
	case *syntax.ForClause:
		return r.forLoop(f, s, cmd)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			r.functions[cmd.Name.Value] = function{body: cmd.Body, source: f.source}
		}
		return states{s.with(succeeded)}
	case *syntax.DeclClause:
		return states{r.declare(f, s, cmd)}
	case *syntax.TestClause:
		e := r.expander(f, s)
		return e.finish(e.test(cmd.X))
	case *syntax.ArithmCmd:
		e := r.expander(f, s)
		return e.finish(e.arithmetic(cmd.X))
	case *syntax.LetClause:
		e := r.expander(f, s)
		for _, expr := range cmd.Exprs {
			e.arithmetic(expr)
		}
		return e.finish(unsure)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return r.stmt(f, states{s}, cmd.Stmt)
		}
	}
	return states{s.with(unsure)}
}

func (r *run) binary(f frame, s state, cmd *syntax.BinaryCmd) states {
	if isPipe(cmd) {
		return r.pipeline(f, s, cmd)
	}
	onward, settled, rest := r.stmt(f.testing(), states{s}, cmd.X).branch()
	if cmd.Op == syntax.OrStmt {
		onward, settled = settled, onward
	}
	return slices.Concat(rest, settled, r.stmt(f, onward, cmd.Y))
}

func (r *run) ifClause(f frame, all states, clause *syntax.IfClause) states {
	if clause == nil {
		return all.with(succeeded)
	}
	if len(clause.Cond) == 0 {
		return r.stmts(f, all, clause.Then)
	}
	yes, no, rest := r.stmts(f.testing(), all, clause.Cond).branch()
	return slices.Concat(rest, r.stmts(f, yes, clause.Then), r.ifClause(f, no, clause.Else))
}

func (r *run) caseClause(f frame, s state, clause *syntax.CaseClause) states {
	e := r.expander(f, s)
	subject := e.literal(clause.Word)
	var ends states
	for _, item := range clause.Items {
		matched := failed
		for _, pattern := range item.Patterns {
			matched = either(matched, e.matches(subject, pattern))
		}
		if matched != failed {
			ends = append(ends, r.stmts(f, e.finish(succeeded), item.Stmts)...)
		}
		if matched == succeeded {
			return ends
		}
	}
	return append(ends, e.finish(succeeded)...)
}
