package explore

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/gates"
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
	// parts holds the combinations that were packed into it.
	parts []batch
}

func (b batch) size() int { return max(1, len(b.parts)) }

func packed(parts []batch) batch {
	b := batch{parts: parts}
	for _, part := range parts {
		b.goals = append(b.goals, part.goals...)
	}
	return b
}

func (b batch) input() input {
	in := input{release: b.release}
	for _, goal := range b.goals {
		in.changes = in.changes.Overlay(goal.Changes)
		in.upgrades = in.upgrades || goal.Upgrades
	}
	return in
}

// run tries the direct goals one by one, then the rest in batches, then pairs of what had an effect.
func (s *search) run(ctx context.Context) {
	var direct, others []batch
	for _, goal := range s.gates.Goals(ctx, s.base) {
		if b := (batch{goals: []gates.Goal{goal}}); goal.Rank == gates.Direct {
			direct = append(direct, b)
		} else {
			others = append(others, b)
		}
	}
	// However many direct goals there are, the others get their turn.
	early := min(len(direct), s.options.Budget/8)
	queue := slices.Concat(direct[:early], s.releaseNames(), interleave(direct[early:], s.pack(ctx, others)))
	var effective []gates.Goal
	for i, b := range queue {
		s.anticipate(ctx, queue[i+1:])
		if s.attempt(ctx, b) && len(b.goals) == 1 && b.goals[0].Rank == gates.Direct {
			effective = append(effective, b.goals[0])
		}
	}
	queue = s.pack(ctx, s.pairs(ctx, effective))
	for i, b := range queue {
		s.anticipate(ctx, queue[i+1:])
		s.attempt(ctx, b)
	}
}

func interleave(a, b []batch) []batch {
	var all []batch
	both := min(len(a), len(b))
	for i := range both {
		all = append(all, a[i], b[i])
	}
	return slices.Concat(all, a[both:], b[both:])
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

// pack puts each batch into the first one in which it hides nothing, and nothing hides it.
func (s *search) pack(ctx context.Context, small []batch) []batch {
	var all []batch
	for _, b := range small {
		// Batches beyond the budget would never be tried, so they are not worth the search.
		reachable := all[:min(len(all), (s.options.Budget-s.Renders)/2)]
		if i := slices.IndexFunc(reachable, func(into batch) bool { return ctx.Err() == nil && s.fits(into, b) }); i >= 0 {
			all[i] = packed(append(all[i].parts, b))
		} else {
			all = append(all, packed([]batch{b}))
		}
	}
	return all
}

func (s *search) fits(into, b batch) bool {
	for _, goal := range b.goals {
		conflicts := func(other gates.Goal) bool { return goal.Disturbs(other) || other.Disturbs(goal) }
		if slices.ContainsFunc(into.goals, conflicts) {
			return false
		}
	}
	return len(into.goals) < batchSize && s.gates.Agree(s.base, slices.Concat(into.goals, b.goals)...)
}

// pairs joins the goals that change one template, the earliest first.
func (s *search) pairs(ctx context.Context, goals []gates.Goal) []batch {
	var batches []batch
	for i, second := range goals {
		for _, first := range goals[:i] {
			pair := batch{goals: []gates.Goal{first, second}}
			isUntried := ctx.Err() == nil && s.results[pair.input().String()] == nil
			if isUntried && first.Meets(second) && s.gates.Agree(s.base, first, second) {
				batches = append(batches, pair)
			}
		}
	}
	return batches
}

// affordsTrial reports whether another trial can follow some installs. A tenth of the budget is kept
// for reducing and locating what the last trials find.
func (s *search) affordsTrial(after int) bool {
	return s.affords(after*s.installCost() + s.worstCost() + s.options.Budget/10)
}

// attempt tries a batch, and its halves if it does not render. It reports whether the waits were new.
func (s *search) attempt(ctx context.Context, b batch) bool {
	in := b.input()
	if _, tried := s.results[in.String()]; tried {
		return false
	}
	if !s.affordsTrial(0) {
		s.Left += b.size()
		return false
	}
	in, r := s.tryRepairing(ctx, in, maxRepairs)
	switch {
	case errors.Is(r.err, errBudget):
		s.Left += b.size()
	case r.err != nil && b.size() > 1:
		s.attempt(ctx, packed(b.parts[:b.size()/2]))
		s.attempt(ctx, packed(b.parts[b.size()/2:]))
	case r.refused():
		s.Tried++
		s.Refused++
	case r.err == nil:
		s.Tried += b.size()
		s.report(ctx, in, r)
	}
	return r.novel
}
