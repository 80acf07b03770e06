package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
)

// outcome is what became of a proposal, and of those that followed it up.
type outcome struct {
	steps []*proposal
	// state is set if the steps are verified.
	state *state
	// traded says that a stall has become job-gated-pod.
	traded bool
	bill
	// reason says why a tempting remedy fails, and refusal why its edit could not be made.
	reason  string
	refusal error
}

func (o *outcome) verified() bool { return o.state != nil }

func (o *outcome) title() string {
	var titles []string
	for _, step := range o.steps {
		titles = appendNew(titles, step.title)
	}
	return strings.Join(titles, "; ")
}

// searchFrom tries a favourite remedy, if there is one, and the others only if that fails.
func (x *Fixer) searchFrom(ctx context.Context, base *state, problem *pipeline.Problem, favourite remedy) []*outcome {
	if favourite != nil {
		if outcomes := x.search(ctx, base, problem, []remedy{favourite}); bestOf(outcomes) != nil {
			return outcomes
		}
	}
	return x.search(ctx, base, problem, remedies())
}

// search tries the remedies for a problem. It returns the verified ones first, the best first.
func (x *Fixer) search(ctx context.Context, base *state, problem *pipeline.Problem, remedies []remedy) []*outcome {
	const enough = 2
	f := x.newFault(base, problem)
	var verified, failed []*outcome
	for _, r := range remedies {
		for _, p := range r.proposals(f) {
			o := (&attempt{x, base, problem}).take(ctx, base, problem, []*proposal{p})
			if !o.verified() {
				failed = append(failed, o)
				continue
			}
			x.assess(ctx, base, problem, o)
			verified = append(verified, o)
		}
		untraded := slices.DeleteFunc(slices.Clone(verified), func(o *outcome) bool { return o.traded })
		if len(untraded) >= enough || len(untraded) > 0 && untraded[0].weight() == 0 {
			break
		}
	}
	slices.SortStableFunc(verified, func(a, b *outcome) int { return a.rank() - b.rank() })
	return append(verified[:min(len(verified), enough)], failed...)
}

func bestOf(outcomes []*outcome) *outcome {
	if len(outcomes) == 0 || !outcomes[0].verified() {
		return nil
	}
	return outcomes[0]
}

func (o *outcome) rank() int {
	const worst = 1000
	if o.traded {
		return worst + o.weight()
	}
	return o.weight()
}

// attempt is the try at one problem. Every step of it is judged against the state that it began in.
type attempt struct {
	*Fixer
	base    *state
	problem *pipeline.Problem
}

// take makes the last of the steps, which is aimed at a problem of the given state, or else at the order of its Jobs.
func (a *attempt) take(ctx context.Context, at *state, aim *pipeline.Problem, steps []*proposal) *outcome {
	o, step := &outcome{steps: steps}, steps[len(steps)-1]
	files, err := step.Files()
	if o.refusal = err; err != nil || a.budget.spent(ctx) {
		return o
	}
	if step.longShot && len(steps) == 1 {
		if o.reason = a.screen(ctx, files, step); o.reason != "" {
			return o
		}
	}
	a.budget.left -= a.budget.trial
	next, err := a.try(ctx, at, files, a.config)
	if err != nil {
		return o
	}
	v := a.verify(next, steps)
	if left := next.left(aim); left != nil {
		// Other values may have the same fault at other lines, and other deployers may need more.
		if v.loss == "" && len(serious(left)) < len(serious(aim)) {
			return a.followUp(ctx, next, left, o, append([]remedy{step.remedy}, followUps()...)...)
		}
		return o
	}
	o.reason = v.reason()
	switch {
	// A Job that is applied again and does not run is no loss yet, since a new name mends both.
	case v.loss != "" && !slices.ContainsFunc(v.fresh, func(p *pipeline.Problem) bool { return p.Rule == "immutable-job" }):
		return o
	case len(v.fresh) > 0:
		return a.followUp(ctx, next, v.fresh[0], o, followUps()...)
	case v.unordered != nil:
		return a.first(ctx, next, nil, o, keepOrder(next, v.unordered))
	case v.left != nil:
		return a.followUp(ctx, next, v.left, o, append([]remedy{steps[0].remedy}, followUps()...)...)
	}
	o.state, o.traded = next, len(v.traded) > 0
	if o.traded {
		return a.followUp(ctx, next, v.traded[0], o, tolerantWait)
	}
	return o
}

func (s *state) left(aim *pipeline.Problem) *pipeline.Problem {
	if aim == nil {
		return nil
	}
	return s.find(aim)
}

// followUp goes on from a step that leaves a problem, and returns o if nothing helps.
func (a *attempt) followUp(ctx context.Context, at *state, aim *pipeline.Problem, o *outcome, remedies ...remedy) *outcome {
	f := a.newFault(at, aim)
	for _, r := range remedies {
		if better := a.first(ctx, at, aim, o, r.proposals(f)); better != o {
			return better
		}
	}
	return o
}

func (a *attempt) first(ctx context.Context, at *state, aim *pipeline.Problem, o *outcome, proposals []*proposal) *outcome {
	const longest = 5
	for _, p := range proposals {
		if len(o.steps) >= longest {
			break
		}
		if further := a.take(ctx, at, aim, append(slices.Clip(o.steps), p)); further.verified() && (!o.verified() || !further.traded) {
			return further
		}
	}
	return o
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
