package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// Loops are unrolled, so that a counter reaches its limit; after this many rounds, whatever
// still changes becomes unknown. Finding the calls takes fewer rounds than judging them.
const (
	findingRounds = 6
	judgingRounds = 400
)

func (r *run) rounds() int {
	if r.failing == nil {
		return findingRounds
	}
	return judgingRounds
}

// leave sorts the states at the end of a loop's body into those that go round again and the rest.
func leave(all states) (again, left states) {
	for _, s := range all {
		jumps := s.flow == breaking || s.flow == continuing
		switch {
		case jumps && s.loops > 1:
			s.loops--
			left = append(left, s)
		case s.flow == breaking:
			s.flow, s.loops = running, 0
			left = append(left, s)
		case s.flow == running || s.flow == continuing:
			s.flow, s.loops = running, 0
			again = append(again, s)
		default:
			left = append(left, s)
		}
	}
	return again, left
}

// repeat runs rounds until no state goes on, or a round changes nothing.
func (r *run) repeat(s state, rounds int, round func(states) (again, left states)) states {
	var ends states
	live := states{s.with(succeeded)}
	for n := 1; len(live) > 0; n++ {
		again, left := round(live)
		ends = append(ends, left...).merged()
		// A loop that may both end and go on has an unknown count, so unrolling it tells nothing.
		if n >= rounds || slices.ContainsFunc(left, func(s state) bool { return s.flow == running }) {
			again = append(slices.Clone(live), again...)
		}
		again, _ = again.live()
		if slices.EqualFunc(again, live, func(a, b state) bool { return a.same(b) && a.status == b.status }) {
			break
		}
		live = again
	}
	return ends
}

func (r *run) whileLoop(f frame, s state, loop *syntax.WhileClause) states {
	f.retried = true
	if isPeriodic(loop) {
		again, left := leave(r.stmts(f, states{s}, loop.Do))
		for i := range again {
			again[i].flow = parked
		}
		return append(again, left...)
	}
	rounds := r.rounds()
	if r.failing == nil {
		rounds = 1 // a retry runs the same calls again
	}
	return r.repeat(s, rounds, func(live states) (again, left states) {
		for _, s := range live {
			onward, done, rest := r.stmts(f.testing(), states{s}, loop.Cond).branch()
			if loop.Until {
				onward, done = done, onward
			}
			next, out := leave(append(rest, r.stmts(f, onward, loop.Do)...))
			again, left = append(again, next...), slices.Concat(left, out, done.with(s.status))
		}
		return again, left
	})
}

// isPeriodic tells a worker's "while true" from a wait's: nothing in it leads on.
func isPeriodic(loop *syntax.WhileClause) bool {
	if loop.Until || len(loop.Cond) != 1 || loop.Cond[0].Negated ||
		!slices.Contains([]string{"true", ":", "sleep"}, commandName(loop.Cond[0].Cmd)) {
		return false
	}
	for node := range syntax.Preorder(loop) {
		switch commandName(node) {
		case "break", "return", "exec", "kill":
			return false
		case "exit":
			if call, ok := node.(*syntax.CallExpr); ok && (len(call.Args) < 2 || call.Args[1].Lit() != "1") {
				return false
			}
		}
	}
	return true
}

func commandName(node syntax.Node) string {
	if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

func (r *run) forLoop(f frame, s state, loop *syntax.ForClause) states {
	switch head := loop.Loop.(type) {
	case *syntax.WordIter:
		return r.wordLoop(f, s, head, loop.Do)
	case *syntax.CStyleLoop:
		return r.countedLoop(f, s, head, loop.Do)
	}
	return states{s.with(unsure)}
}

func (r *run) wordLoop(f frame, s state, head *syntax.WordIter, body []*syntax.Stmt) states {
	e := r.expander(f, s)
	items := s.args
	if head.InPos.IsValid() {
		items = e.fields(head.Items)
	}
	if len(items) > 1 && !slices.ContainsFunc(items, notNumber) {
		f.retried = true
		if len(items) > r.rounds() {
			items = append(items[:r.rounds():r.rounds()], items[len(items)-1])
		}
	}
	live := e.finish(succeeded)
	var ends states
	for _, item := range items {
		live = live.each(func(s state) state { return s.set(head.Name.Value, text(item)) })
		again, left := leave(r.stmts(f, live, body))
		live, ends = again, append(ends, left...).merged()
	}
	return append(ends, live...)
}

func notNumber(item string) bool {
	_, err := strconv.Atoi(item)
	return err != nil
}

func (r *run) countedLoop(f frame, s state, head *syntax.CStyleLoop, body []*syntax.Stmt) states {
	f.retried = true
	evaluate := func(expr syntax.ArithmExpr, s state) state {
		e := r.expander(f, s)
		result := e.arithmetic(expr)
		return e.state.with(result)
	}
	return r.repeat(evaluate(head.Init, s), r.rounds(), func(live states) (again, left states) {
		for _, s := range live {
			onward, done, _ := states{evaluate(head.Cond, s)}.branch()
			next, out := leave(r.stmts(f, onward, body))
			next = next.each(func(s state) state { return evaluate(head.Post, s).with(s.status) })
			again, left = append(again, next...), slices.Concat(left, out, done.with(s.status))
		}
		return again, left
	})
}
