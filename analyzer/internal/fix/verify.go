package fix

import (
	"context"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/remedy"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// trial is the analysis of an edited chart, held against that of the chart before.
type trial struct {
	base, next *state
	// shared says that the edits of several faults are in it.
	shared bool
	// bySwitch says that the edit sets one of the chart's own switches.
	bySwitch bool
	// objections holds all that speaks against the edited chart, and brought the new warnings and notes that do not.
	objections []objection
	brought    []*pipeline.Problem
	remarks    []remark
}

// objection keeps an edit from being a verified fix.
type objection struct {
	about  []model.Ref
	reason string
	// final says that no further edit can answer it. Otherwise one may mend the problem, or order the pair.
	final   bool
	problem *pipeline.Problem
	pair    *remedy.JobPair
	// A proposal can own up to an object that is dropped, and to a hook that runs more often.
	dropped  model.Ref
	runsMore bool
}

// judgement is what a trial says about one fault's edits.
type judgement struct {
	// left is what remains of the fault.
	left            []*pipeline.Problem
	objections      []objection
	warnings, notes []*pipeline.Problem
	remarks         []remark
}

func (v *judgement) bring(problem *pipeline.Problem) {
	if problem.Severity == model.Note && !endsTooSoon(problem) {
		v.notes = append(v.notes, problem)
	} else {
		v.warnings = append(v.warnings, problem)
	}
}

// endsTooSoon reports whether a Job may be gone before the deployer's wait ends. However unlikely that is, a fix
// must not trade one failed wait for another.
func endsTooSoon(problem *pipeline.Problem) bool {
	first := problem.Occurrences[0]
	return first.Stall == nil && slices.ContainsFunc(first.Remedies, func(r model.Remedy) bool {
		return r.Kind == model.KeepTarget
	})
}

// try analyses the chart with these files, which the steps have made. It returns nil if that does not
// render, or if the budget is spent.
func (x *Fixer) try(ctx context.Context, base *state, changed files, steps []*remedy.Proposal) *trial {
	if ctx.Err() != nil || !x.budget.take() {
		return nil
	}
	next := x.analyze(ctx, base, changed, x.config)
	if next == nil {
		return nil
	}
	t := newTrial(ctx, base, next, declarationOf(steps))
	if t == nil || t.upgradeExisting(ctx, x.original) != nil {
		return nil
	}
	t.checkUnselected(ctx, x.config)
	return t
}

// analyze returns the state that the files lead to, or nil if the chart does not render with them.
func (x *Fixer) analyze(ctx context.Context, base *state, changed files, config pipeline.Config) *state {
	chart, err := x.original.Loaded.With(changed)
	if err != nil {
		return nil
	}
	analysis, err := pipeline.Run(ctx, chart, config)
	if err != nil {
		return nil
	}
	return newState(base, chart, changed, analysis)
}

// newTrial holds two analyses with the same sets of values against each other. It returns nil if they cannot be
// compared.
func newTrial(ctx context.Context, base, next *state, declared declaration) *trial {
	t := &trial{base: base, next: next, bySwitch: declared.bySwitch}
	before := base.summaries()
	after := next.summaries()
	// An upgrade that stops rendering is only a notice, and would hide its faults.
	if len(before) != len(after) {
		return nil
	}
	t.sortProblems()
	for i := range before {
		if ctx.Err() != nil {
			return nil
		}
		comparison{trial: t, before: before[i], after: after[i], names: next.Names}.compare(ctx)
	}
	t.findNewHangs()
	for i := range base.Cases {
		renderDiff{t, base.ViewOf(base.Cases[i]), next.ViewOf(next.Cases[i]), declared}.compare(ctx)
	}
	// The reason that a reader finds most telling comes first.
	final := lists.Filter(t.objections, func(j objection) bool { return j.final })
	t.objections = slices.Concat(final, lists.Filter(t.objections, func(j objection) bool { return !j.final }))
	return t
}

// sortProblems objects to every new error, and to a new warning of a hang. Any other warning is a catch.
func (t *trial) sortProblems() {
	for _, problem := range t.next.Problems {
		first := problem.Occurrences[0]
		switch {
		case !t.next.isFresh(t.base, problem):
		case problem.Severity == model.Error || problem.Severity == model.Warning && first.Stall != nil:
			t.objections = append(t.objections,
				objection{about: t.next.Involved(problem), reason: describe(first), problem: problem})
		default:
			t.brought = append(t.brought, problem)
		}
	}
}

func describe(o pipeline.Occurrence) string { return withValues(o.Scenario.Values, o.Message) }

// withValues says in a reason that it holds under a set of values, if the user did not give that set.
func withValues(set, reason string) string {
	if set == defaultsName {
		return "with " + defaultsName + ", " + reason
	}
	return reason
}

// hang is an object that is stuck in one scenario.
type hang struct {
	scenario model.Scenario
	ref      model.Ref
}

func (s *state) eachHang(visit func(hang, *pipeline.Problem)) {
	for _, problem := range s.Problems {
		for _, occurrence := range problem.Occurrences {
			if occurrence.Stall == nil || occurrence.Severity == model.Note {
				continue
			}
			occurrence.Scenario.NeedsWait = false
			for _, object := range occurrence.Stall.Blocked {
				visit(hang{occurrence.Scenario, s.Names.Of(object.Ref)}, problem)
			}
		}
	}
}

// findNewHangs objects to an object that now hangs on a fault which the chart had already, so that no finding is new.
func (t *trial) findNewHangs() {
	known := map[hang]bool{}
	t.base.eachHang(func(h hang, _ *pipeline.Problem) { known[h] = true })
	t.next.eachHang(func(h hang, problem *pipeline.Problem) {
		if !known[h] && !t.next.isFresh(t.base, problem) {
			known[h] = true
			t.objections = append(t.objections, objection{
				about: []model.Ref{h.ref}, problem: problem, reason: fmt.Sprintf("%s would hang too: %s", h.ref,
					describe(problem.Occurrences[0])),
			})
		}
	})
}

// upgradeExisting objects to what newly fails when a release of the chart on disk is upgraded to the edited one.
func (t *trial) upgradeExisting(ctx context.Context, original *state) error {
	problems, err := t.next.UpgradeFrom(ctx, original.Analysis)
	for _, problem := range problems {
		if problem.Severity == model.Note || !t.next.isFresh(t.next, problem) {
			continue
		}
		about := t.next.Involved(problem)
		text := "on a release from before this fix, " + describe(problem.Occurrences[0])
		if (problem.Severity == model.Error || problem.Occurrences[0].Stall != nil) &&
			t.next.isFresh(original, problem) {
			t.objections = append(t.objections, objection{about: about, reason: text, problem: t.next.likeProblem(problem)})
		} else {
			t.remarks = append(t.remarks, remark{about: about, text: text, weight: catch})
		}
	}
	return err
}

// likeProblem returns the chart's own problem of the same rule and object, or nil. What mends that, such as a new
// name for a Job, may also get an existing release across.
func (s *state) likeProblem(other *pipeline.Problem) *pipeline.Problem {
	involved := s.Involved(other)
	for _, problem := range s.Problems {
		if problem.Rule == other.Rule && slices.Equal(s.Involved(problem), involved) {
			return problem
		}
	}
	return nil
}

// concerns lists, for all that a trial holds against its edits, the objects that it is about.
func (t *trial) concerns() [][]model.Ref {
	var concerns [][]model.Ref
	for _, j := range t.objections {
		concerns = append(concerns, j.about)
	}
	for _, r := range t.remarks {
		if r.weight == question {
			concerns = append(concerns, r.about)
		}
	}
	for _, problem := range t.brought {
		concerns = append(concerns, t.next.Involved(problem))
	}
	return concerns
}

// judge takes from a trial what is an outcome's own.
func (t *trial) judge(o *outcome, owns func([]model.Ref) bool) judgement {
	var v judgement
	for _, problem := range o.Problems {
		if left := t.next.find(problem); left != nil {
			v.left = lists.AppendNew(v.left, left)
		}
		v.notes = lists.AppendNew(v.notes, t.next.notesLeftOf(problem)...)
	}
	v.objections = lists.Filter(t.objections, func(j objection) bool { return owns(j.about) && !o.intends(j) })
	v.objections = append(v.objections, t.hangsInStatedUpgrade(o, v.left)...)
	for _, reason := range t.inspect(o) {
		v.objections = append(v.objections, objection{reason: reason, final: true})
	}
	isOwn := func(p *pipeline.Problem) bool { return owns(t.next.Involved(p)) }
	for _, problem := range lists.Filter(t.brought, isOwn) {
		v.bring(problem)
	}
	v.remarks = lists.Filter(t.remarks, func(r remark) bool { return owns(r.about) })
	t.checkAssumptions(o, &v)
	return v
}

// hangsInStatedUpgrade objects if pods still hang on the cause of an outcome's fault, in the upgrade from a release
// that the user named. That is not new, and another rule reports it, but the fix has not done its job.
func (t *trial) hangsInStatedUpgrade(o *outcome, left []*pipeline.Problem) []objection {
	var causes []model.Ref
	for _, occurrence := range o.Occurrences {
		if occurrence.Stall != nil {
			causes = lists.AppendNew(causes, t.next.Names.Of(occurrence.Causes[0]))
		}
	}
	var objections []objection
	for _, problem := range lists.Without(t.next.Problems, left) {
		for _, occurrence := range problem.Occurrences {
			cause := t.next.Names.Of(occurrence.Causes[0])
			hangs := occurrence.Stall != nil && occurrence.Severity != model.Note
			if hangs && occurrence.InStatedUpgrade() && slices.Contains(causes, cause) {
				objections = append(objections,
					objection{about: []model.Ref{cause}, reason: describe(occurrence), problem: problem})
				break
			}
		}
	}
	return objections
}

// intends reports whether what an objection is about is the point of one of the steps.
func (o *outcome) intends(j objection) bool {
	return slices.ContainsFunc(o.steps, func(p *remedy.Proposal) bool {
		return j.runsMore && p.RunsMore || slices.Contains(p.MayDrop, j.dropped)
	})
}
