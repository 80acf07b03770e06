package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// assess works out what a verified fix costs.
func (x *Fixer) assess(ctx context.Context, base *state, problem *pipeline.Problem, o *outcome) {
	var harms []string
	for _, fresh := range o.state.fresh(base, o.state.Problems) {
		harms = appendNew(harms, fmt.Sprintf("%s[%s]: %s", fresh.Severity, fresh.Rule, fresh.Sightings[0].Message))
	}
	involved := o.state.causes(problem)
	var shifts []string
	for i, before := range base.records(x.config) {
		c := comparison{before: before, after: o.state.records(x.config)[i], names: o.state.names}
		for _, shift := range c.shifts() {
			involved = appendNew(involved, c.names.of(shift.object.Ref))
			shifts = c.word(shift, shifts, &harms)
		}
	}
	harms = appendNew(harms, x.onExistingReleases(ctx, base, o.state)...)
	harms = appendNew(harms, x.underOtherDeployers(ctx, o.state, involved)...)
	for _, step := range o.steps {
		harms, shifts = appendNew(harms, step.harms...), appendNew(shifts, step.costs...)
	}
	o.harm, o.costs = len(harms), appendNew(harms, shifts...)
}

// shift is an object that has become a hook, or has stopped being one.
type shift struct {
	object      *model.Object
	before, now model.Event
}

func (c comparison) shifts() []shift {
	var shifts []shift
	for _, before := range c.before.applies {
		if now, ok := c.apply(c.after, before.Object); ok && now.Hook != before.Hook && c.before.Action != model.Rollback {
			shifts = append(shifts, shift{before.Object, before, now})
		}
	}
	return shifts
}

// word adds what a shift costs to the mild costs, which it returns, or to the harms.
func (c comparison) word(s shift, mild []string, harms *[]string) []string {
	deleted := slices.ContainsFunc(c.after.Timeline, func(e model.Event) bool { return e.Kind == model.Deleted && e.Object == s.now.Object })
	switch name := c.names.of(s.object.Ref); {
	case s.now.Hook && !deleted && c.before.Action == model.Install && len(hookEvents(s.now.Object)) > 0:
		*harms = appendNew(*harms, fmt.Sprintf("as a hook, %s outlives helm uninstall", name))
	case !s.now.Hook && runsOnce(s.object) && s.before.Phase == "pre-upgrade hooks":
		*harms = appendNew(*harms, fmt.Sprintf("in an upgrade, %s runs beside the new pods, and no longer before them", name))
	}
	if !s.now.Hook && s.object.Kind == "Job" {
		return appendNew(mild, "Helm waits for a regular Job, and fails with it, only with --wait-for-jobs")
	}
	return mild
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

// underOtherDeployers says what fails, for the objects involved, under the deployers that were not selected.
func (x *Fixer) underOtherDeployers(ctx context.Context, fixed *state, involved []model.Ref) []string {
	others := slices.DeleteFunc(deployer.All(), func(d *deployer.Deployer) bool {
		return slices.ContainsFunc(x.config.Deployers, func(selected *deployer.Deployer) bool { return selected.Name == d.Name })
	})
	problems, err := fixed.Under(ctx, others, []model.Action{model.Install, model.Upgrade, model.Restart, model.Uninstall})
	if err != nil {
		return []string{"the other deployers could not be simulated"}
	}
	var costs []string
	for _, problem := range fixed.fresh(fixed, problems) {
		concerns := slices.ContainsFunc(problem.Objects(), func(ref model.Ref) bool { return slices.Contains(involved, fixed.names.of(ref)) })
		if problem.Severity != model.Note && concerns {
			costs = append(costs, fmt.Sprintf("under %s, %s", deployersOf(problem), problem.Sightings[0].Message))
		}
	}
	return costs
}

func deployersOf(problem *pipeline.Problem) string {
	var names []string
	for _, scenario := range problem.Scenarios() {
		names = appendNew(names, scenario.Deployer)
	}
	return strings.Join(names, " and ")
}
