package shell

import (
	"slices"
	"sort"

	"mvdan.cc/sh/v3/syntax"
)

// Bounds that keep a hostile or merely huge script cheap. Over them, it is left undecided.
const (
	// maxSteps is for one run, and maxScriptSteps for all the runs of a script.
	maxSteps       = 100_000
	maxScriptSteps = 1_000_000
	maxDepth       = 1000
	maxText        = 1 << 18
)

// frame is what a statement inherits from the statements around it.
type frame struct {
	source *source
	// depth counts the commands, pipes and redirections around it, and so names their buffers.
	depth int
	// callText is the text of the statement, for Call.Text, and callAt its offset in the source.
	callText string
	callAt   uint
	// tested is set where a failure does not trigger errexit.
	tested                                   bool
	inspected, retried, background, replaces bool
	caller                                   *activation
	// locals, inside a function, collects the variables to restore when it returns.
	locals *[]string
	// exiting, inside an EXIT trap, is the status that the shell had.
	exiting *Status
}

func (f frame) testing() frame {
	f.tested = true
	return f
}

// history is what a run has come across so far, on any of its paths.
type history struct {
	clock int
	// guessed says that it has relied on a guess, and ambiguous that shells differ on some of it.
	guessed, ambiguous bool
	// sourcedUnknown says that code which cannot be seen has run in the shell itself.
	sourcedUnknown bool
	// setUnseen says that such code may have set any variable.
	setUnseen bool
	// killed says that a signal has been sent, and trapsSignal that one may be handled.
	killed, trapsSignal bool
}

// run is one pass over a script: the survey, or one with an oracle.
type run struct {
	history
	script *Script
	steps  int

	// checkpoints and leavable are the survey's. The second holds the loops that can end well.
	checkpoints map[sequenceVisit][]checkpoint
	leavable    map[node]bool

	oracle Oracle
	// usual leaves rare outcomes out, and reads bash's extensions as the author meant them.
	usual, metRare bool
	// wary forgets the value of each variable that something unseen may have set.
	wary bool
	// resumes says that the survey's checkpoints hold up to the first call that the oracle answers.
	resumes   bool
	first, at *Call
	// repeats says that the oracle has answered twice on one path.
	repeats bool
	reached map[*Call]bool
	// poll is the statement that is running, if that is a simple one in a loop.
	poll *poll
}

func (r *run) surveys() bool { return r.oracle == nil }

func (r *run) start() states {
	s := state{settings: &settings{}}
	if r.wary {
		s = r.forget(s, r.script.container.Unsure)
	}
	return r.invoke(frame{source: &source{}}, s, r.script.argv)
}

func (r *run) exhausted() bool { return r.steps > maxSteps || r.script.steps > maxScriptSteps }

// spend counts a step, and reports whether the run may go on.
func (r *run) spend() bool {
	r.clock++
	r.steps++
	r.script.steps++
	return !r.exhausted()
}

// mayLack reports whether the run has to allow for a shell without an extension, which the
// given dialect and those above it have.
func (r *run) mayLack(s state, has dialect) bool {
	r.ambiguous = r.ambiguous || s.dialect < has
	return s.dialect < has && !r.usual
}

// sequenceVisit is one time that a run goes through a sequence of statements or of a loop's items.
type sequenceVisit struct {
	clock int
	of    node
}

type checkpoint struct {
	history
	states states
}

// sequence takes count steps. It skips those that the survey took before the oracle's first
// call, so that judging each of a script's waits does not cost the whole script.
func (r *run) sequence(of node, count int, all states, step func(int, states) states) states {
	const shortest = 8
	here := sequenceVisit{r.clock, of}
	from := 0
	if r.resumes && r.clock < r.first.clock {
		marks := r.script.survey.checkpoints[here]
		if i := sort.Search(len(marks), func(i int) bool { return marks[i].clock >= r.first.clock }); i > 0 {
			from = i - 1
			all = marks[i-1].states
			r.history = marks[i-1].history
		}
	}
	var marks []checkpoint
	for i := from; i < count && slices.ContainsFunc(all, func(s state) bool { return s.flow == running }); i++ {
		if r.surveys() && count >= shortest {
			marks = append(marks, checkpoint{r.history, all})
		}
		all = step(i, all)
	}
	if marks != nil {
		r.checkpoints[here] = marks
	}
	return all
}

func (r *run) stmts(f frame, all states, stmts []*syntax.Stmt) states {
	if len(stmts) == 0 {
		return all
	}
	return r.sequence(stmts[0], len(stmts), all, func(i int, all states) states { return r.stmt(f, all, stmts[i]) })
}

func (r *run) stmt(f frame, all states, stmt *syntax.Stmt) states {
	return all.then(func(s state) states {
		switch {
		case !r.spend():
			return nil
		case stmt.Background:
			return r.background(f, s, stmt)
		case stmt.Negated:
			return r.polling(f.testing(), s, stmt).then(func(s state) states { return states{s.with(s.status.negated())} })
		case f.tested || !triggersErrexit(stmt.Cmd):
			return r.polling(f, s, stmt)
		}
		return r.polling(f, s, stmt).then(func(s state) states { return r.onError(f, s) })
	}).merged()
}

// triggersErrexit is false for compound commands, since errexit has already been applied to the commands inside them.
func triggersErrexit(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case nil, *syntax.CallExpr, *syntax.Subshell, *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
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
		return r.subshell(f, s, func(s state) states { return r.stmts(f, states{s}, cmd.Stmts) })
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
		return states{r.define(f, s, cmd)}
	case *syntax.DeclClause:
		return r.evaluate(f, s, func(e *expander) Status { return e.declare(cmd) })
	case *syntax.TestClause:
		return r.extension(s, busyBox, r.evaluate(f, s, func(e *expander) Status { return e.test(cmd.X) }))
	case *syntax.ArithmCmd:
		return r.extension(s, bash, r.evaluate(f, s, func(e *expander) Status { return e.arithmetic(cmd.X) }))
	case *syntax.LetClause:
		return r.extension(s, busyBox, r.evaluate(f, s, func(e *expander) Status { return e.arithmetic(cmd.Exprs...) }))
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return r.stmt(f, states{s}, cmd.Stmt)
		}
	}
	r.guessed = true
	return states{s.with(Unsure)}
}

// extension adds what becomes of a command that only some shells have: the others do not find it.
func (r *run) extension(s state, has dialect, ends states) states {
	if r.mayLack(s, has) {
		return append(ends, s.with(notFound))
	}
	return ends
}

const notFound Status = 127

// branch parts the states after a test.
func (f frame) branch(all states) (yes, no, rest states) {
	return all.each(func(s state) state {
		s.doubtful = s.doubtful || s.flow == running && s.status == Unsure && s.usedOracle && f.retried
		return s
	}).split()
}

func (r *run) binary(f frame, s state, cmd *syntax.BinaryCmd) states {
	if isPipe(cmd) {
		return r.pipeline(f, s, cmd)
	}
	onward, settled, rest := f.branch(r.stmt(f.testing(), states{s}, cmd.X))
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
	yes, no, rest := f.branch(r.stmts(f.testing(), all, clause.Cond))
	return slices.Concat(rest, r.stmts(f, yes, clause.Then), r.ifClause(f, no, clause.Else))
}

func (r *run) caseClause(f frame, s state, clause *syntax.CaseClause) states {
	matchAll := func(e *expander) []Status {
		subject := e.literal(clause.Word)
		matches := make([]Status, len(clause.Items))
		for i, item := range clause.Items {
			matches[i] = Failed
			for _, pattern := range item.Patterns {
				matches[i] = either(matches[i], e.matches(subject, pattern))
			}
		}
		return matches
	}
	return expanding(r, f, s, matchAll, func(s state, matches []Status) states {
		var ends, fallen states
		unmatched := states{s}
		for i, item := range clause.Items {
			yes, no, _ := f.branch(unmatched.with(matches[i]))
			done := append(yes.with(s.status), fallen...)
			done = r.stmts(f, done, item.Stmts)
			unmatched = no
			fallen = nil
			if len(item.Stmts) == 0 {
				done = done.with(succeeded)
			}
			switch item.Op {
			case syntax.Fallthrough:
				fallen = done
			case syntax.Resume:
				unmatched = append(unmatched, done...)
			default:
				ends = append(ends, done...)
			}
		}
		return slices.Concat(ends, fallen, unmatched.with(succeeded))
	})
}
