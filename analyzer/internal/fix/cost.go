package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// bill holds the costs of a fix, by how much they weigh.
type bill struct {
	// harms are failures, or work that is done at a worse time, under the selected deployers.
	harms []string
	// elsewhere holds the failures under other deployers.
	elsewhere, mild []string
}

func (b bill) weight() int { return 2*len(b.harms) + min(len(b.elsewhere), 1) }

func (b bill) costs() []string { return appendNew(nil, slices.Concat(b.harms, b.elsewhere, b.mild)...) }

// assess works out what a verified fix costs.
func (x *Fixer) assess(ctx context.Context, base *state, problem *pipeline.Problem, o *outcome) {
	fixed := o.state
	for _, left := range fixed.Problems {
		if fixed.same(problem, left) || fixed.isFresh(base, left) {
			o.harms = append(o.harms, describeLeft(left))
		}
	}
	var moves moves
	for i, before := range base.records(x.config) {
		moves.add(comparison{before: before, after: fixed.records(x.config)[i], names: fixed.names})
	}
	moves.charge(&o.bill)
	o.harms = appendNew(o.harms, x.onExistingReleases(ctx, base, fixed)...)
	o.elsewhere = x.underOtherDeployers(ctx, base, fixed, problem)
	for _, step := range o.steps {
		o.harms, o.mild = appendNew(o.harms, step.harms...), append(o.mild, step.costs...)
	}
}

// describeLeft words a note that a fix leaves or brings, or the warning that it trades a stall for.
func describeLeft(problem *pipeline.Problem) string {
	if problem.Severity == model.Note {
		return problem.Sightings[0].Message
	}
	return fmt.Sprintf("%s (%s)", problem.Sightings[0].Message, problem.Rule)
}

// moves lists the objects that a fix has put elsewhere in the deployer's order.
type moves struct {
	// hooked are now hooks that nothing deletes, delayed are Jobs that were pre hooks, and unhooked are now regular Jobs.
	hooked, delayed, unhooked []string
}

func (m *moves) add(c comparison) {
	if c.before.Action != model.Install && c.before.Action != model.Upgrade {
		return
	}
	early := func(e model.Event) bool { return strings.HasPrefix(strings.ToLower(e.Phase), "pre") }
	for _, before := range c.before.applies {
		now, ok := c.apply(c.after, before.Object)
		if !ok {
			continue
		}
		name := c.names.of(before.Object.Ref).String()
		if now.Hook && !before.Hook && isHook(now.Object) && !slices.Contains(items(now.Object, edit.Policy), "hook-succeeded") {
			m.hooked = appendNew(m.hooked, name)
		}
		if runsOnce(now.Object) && early(before) && !early(now) {
			m.delayed = appendNew(m.delayed, name+" on "+string(c.before.Action))
		}
		if isJob(now.Object) && before.Hook && !now.Hook {
			m.unhooked = appendNew(m.unhooked, name)
		}
	}
}

func (m *moves) charge(b *bill) {
	if len(m.hooked) > 0 {
		b.harms = append(b.harms, "hooks outlive helm uninstall, so it leaves "+inWords(m.hooked)+" behind")
	}
	for _, job := range m.delayed {
		b.harms = append(b.harms, "new pods no longer wait for "+job+", unless they do so themselves")
	}
	if len(m.unhooked) > 0 {
		b.mild = append(b.mild, "Helm waits for a regular Job, and fails with it, only with --wait-for-jobs")
	}
}

// onExistingReleases says what fails when a release of the chart as it was is upgraded to the fixed one.
func (x *Fixer) onExistingReleases(ctx context.Context, base, fixed *state) []string {
	problems, err := fixed.UpgradeFrom(ctx, base.Analysis)
	if err != nil {
		return []string{"the upgrade of an existing release could not be simulated"}
	}
	var costs []string
	for _, problem := range fixed.fresh(fixed, problems) {
		if problem.Severity == model.Error {
			costs = append(costs, "on a release from before this fix, "+problem.Sightings[0].Message)
		}
	}
	return costs
}

// underOtherDeployers says what the fix would break, or leave broken, under the deployers that were not selected.
func (x *Fixer) underOtherDeployers(ctx context.Context, base, fixed *state, mended *pipeline.Problem) []string {
	problems, err := x.underOthers(ctx, fixed)
	if err != nil {
		return []string{"the other deployers could not be simulated"}
	}
	var costs []string
	for _, problem := range fixed.fresh(fixed, problems) {
		if problem.Severity == model.Note {
			continue
		}
		// What concerns the mended object is a cost even if it is old. That mostly spares the renders of the chart as it was.
		if !fixed.overlap(problem, mended) || problem.Sightings[0].Stall != nil && problem.Rule != mended.Rule {
			earlier, _ := x.underOthers(ctx, base)
			if slices.ContainsFunc(earlier, func(old *pipeline.Problem) bool { return fixed.same(old, problem) }) {
				continue
			}
		}
		costs = append(costs, fmt.Sprintf("under %s, %s", deployersOf(problem), problem.Sightings[0].Message))
	}
	return costs
}

func (x *Fixer) underOthers(ctx context.Context, s *state) ([]*pipeline.Problem, error) {
	if s.underOthers == nil {
		others := filter(deployer.All(), func(d *deployer.Deployer) bool {
			return !slices.ContainsFunc(x.config.Deployers, func(selected *deployer.Deployer) bool { return selected.Name == d.Name })
		})
		x.budget.left -= x.budget.trial
		problems, err := s.Under(ctx, others, []model.Action{model.Install, model.Upgrade, model.Restart, model.Uninstall})
		if err != nil {
			return nil, err
		}
		s.underOthers = &problems
	}
	return *s.underOthers, nil
}

func deployersOf(problem *pipeline.Problem) string {
	var names []string
	for _, scenario := range problem.Scenarios() {
		names = appendNew(names, scenario.Deployer)
	}
	return inWords(names)
}
