package explore

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/explore/gates"
)

const (
	// batchSize is how many independent goals share a render.
	batchSize = 8
	// maxRepairs is how often one combination is completed after a refusal.
	maxRepairs = 2
)

// batch is goals that are tried in one render, or else a release name.
type batch struct {
	goals   []gates.Goal
	release string
}

func (b batch) input() input {
	in := input{release: b.release}
	for _, goal := range b.goals {
		in.changes, in.upgrades = in.changes.Overlay(goal.Changes), in.upgrades || goal.Upgrades
	}
	return in
}

// run tries the direct goals one by one, then the rest in batches, then pairs of what had an effect.
func (s *search) run(ctx context.Context) {
	goals := s.gates.Goals(s.base)
	rest := slices.IndexFunc(goals, func(g gates.Goal) bool { return g.Rank < gates.Direct })
	if rest < 0 {
		rest = len(goals)
	}
	var queue []batch
	for _, goal := range goals[:rest] {
		queue = append(queue, batch{goals: []gates.Goal{goal}})
	}
	// However many direct goals there are, the others get their turn.
	early := min(len(queue), s.options.Budget/8)
	queue = slices.Concat(queue[:early], s.releaseNames(), interleave(queue[early:], s.pack(goals[rest:])))
	var effective []gates.Goal
	for _, b := range queue {
		if s.attempt(ctx, b) && len(b.goals) == 1 && b.goals[0].Rank == gates.Direct {
			effective = append(effective, b.goals[0])
		}
	}
	for _, b := range s.pairs(effective) {
		s.attempt(ctx, b)
	}
}

func interleave(a, b []batch) []batch {
	var all []batch
	for i := range max(len(a), len(b)) {
		all = append(append(all, a[min(i, len(a)):min(i+1, len(a))]...), b[min(i, len(b)):min(i+1, len(b))]...)
	}
	return all
}

// releaseNames returns names that sort first and last, and one that holds the chart's name: the usual
// helper then leaves the chart's name out of the objects' names.
func (s *search) releaseNames() []batch {
	var batches []batch
	for _, name := range []string{strings.ToLower(s.name), "aaa", "zzz"} {
		if name != s.release {
			batches = append(batches, batch{release: name})
		}
	}
	return batches
}

// pack puts each goal into the first batch in which it hides nothing, and nothing hides it.
func (s *search) pack(goals []gates.Goal) []batch {
	var batches []batch
	for _, goal := range goals {
		i := slices.IndexFunc(batches, func(b batch) bool { return len(b.goals) < batchSize && s.fits(b, goal) })
		if i < 0 {
			i, batches = len(batches), append(batches, batch{})
		}
		batches[i].goals = append(batches[i].goals, goal)
	}
	return batches
}

func (s *search) fits(b batch, goal gates.Goal) bool {
	if slices.ContainsFunc(b.goals, func(other gates.Goal) bool { return goal.Disturbs(other) || other.Disturbs(goal) }) {
		return false
	}
	return s.compatible(b.input().changes, goal.Changes)
}

func (s *search) compatible(a, b gates.Changes) bool {
	joined, ok := a.Join(b)
	return ok && !s.gates.Refuses(s.base.Overlay(joined))
}

// pairs joins the goals that change one template, the earliest first.
func (s *search) pairs(goals []gates.Goal) []batch {
	var batches []batch
	for i, second := range goals {
		for _, first := range goals[:i] {
			if first.Meets(second) && s.compatible(first.Changes, second.Changes) {
				batches = append(batches, batch{goals: []gates.Goal{first, second}})
			}
		}
	}
	return s.merge(batches)
}

// merge lets pairs share renders, as single goals do.
func (s *search) merge(pairs []batch) []batch {
	var batches []batch
	for _, pair := range pairs {
		if _, tried := s.results[pair.input().String()]; tried {
			continue
		}
		i := slices.IndexFunc(batches, func(b batch) bool {
			return len(b.goals) < batchSize && s.fits(b, pair.goals[0]) && s.fits(b, pair.goals[1])
		})
		if i < 0 {
			i, batches = len(batches), append(batches, batch{})
		}
		batches[i].goals = append(batches[i].goals, pair.goals...)
	}
	return batches
}

// attempt tries a batch, and its halves if it does not render. It reports whether the waits were new.
func (s *search) attempt(ctx context.Context, b batch) bool {
	in := b.input()
	if _, tried := s.results[in.String()]; tried {
		return false
	}
	// A tenth of the budget is kept for reducing and locating what the last trials find.
	if !s.affords(s.worstCost() + s.options.Budget/10) {
		s.Left += max(1, len(b.goals))
		return false
	}
	in, r := s.tryRepairing(ctx, in, maxRepairs)
	switch {
	case errors.Is(r.err, errBudget):
		s.Left += max(1, len(b.goals))
	case r.err != nil && len(b.goals) > 1:
		s.attempt(ctx, batch{goals: b.goals[:len(b.goals)/2]})
		s.attempt(ctx, batch{goals: b.goals[len(b.goals)/2:]})
	case r.err != nil:
		s.Tried, s.Refused = s.Tried+1, s.Refused+1
	default:
		s.Tried += max(1, len(b.goals))
		s.report(ctx, in, r)
	}
	return r.novel
}
