package fix

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// remark is something to know about a fix that passes.
type remark struct {
	about  []model.Ref
	text   string
	weight weight
	// rerunOn, if set, is the action in which a Job would run again. Such remarks get one text for all.
	rerunOn model.Action
}

// weight says how much a remark matters.
type weight int

const (
	// question makes a fix not safe. Its text completes "only if".
	question weight = iota
	// catch could make a maintainer choose another fix.
	catch
	cost
)

// allRemarks returns what the editors and the trial say about an outcome, the weightiest first.
func (o *outcome) allRemarks() []remark {
	var remarks []remark
	add := func(w weight, texts ...string) {
		for _, text := range texts {
			remarks = append(remarks, remark{weight: w, text: text})
		}
	}
	for _, step := range o.steps {
		add(question, step.Questions...)
	}
	for _, problem := range o.warnings {
		text := fmt.Sprintf("%s (%s)", describe(problem.Occurrences[0]), problem.Rule)
		if onRestartOnly(problem) {
			add(catch, text)
		} else {
			add(question, "you accept a new warning: "+text)
		}
	}
	for _, step := range o.steps {
		add(catch, step.Catches...)
	}
	remarks = append(remarks, joinReruns(o.remarks)...)
	for _, step := range o.steps {
		add(cost, step.Costs...)
	}
	for _, problem := range o.notes {
		add(cost, describe(problem.Occurrences[0]))
	}
	slices.SortStableFunc(remarks, func(a, b remark) int { return int(a.weight - b.weight) })
	return remarks
}

// joinReruns makes one question of all that are about Jobs which would run again, in the place of the first.
func joinReruns(remarks []remark) []remark {
	var joined []remark
	var jobs, actions []string
	for _, r := range remarks {
		if r.rerunOn == "" || len(jobs) == 0 {
			joined = append(joined, r)
		}
		if r.rerunOn != "" {
			jobs = lists.AppendNew(jobs, r.about[0].String())
			actions = lists.AppendNew(actions, string(r.rerunOn))
		}
	}
	pronoun := "it"
	if len(jobs) > 1 {
		pronoun = "they"
	}
	if i := slices.IndexFunc(joined, func(r remark) bool { return r.rerunOn != "" }); i >= 0 {
		joined[i].text = fmt.Sprintf("%s can run twice: %s would also run on %s",
			view.InWords(jobs), pronoun, view.InWords(actions))
	}
	return joined
}

// conclusion is the verifier's last word on an outcome.
func (o *outcome) conclusion() Verdict {
	var v Verdict
	switch {
	case len(o.objections) > 0:
		v.Objection = o.objections[0].reason
	case len(o.left) > 0:
		v.Objection = "the finding stays"
	}
	for _, r := range o.allRemarks() {
		if r.weight == question {
			v.Questions = lists.AppendNew(v.Questions, r.text)
		} else {
			v.Costs = lists.AppendNew(v.Costs, r.text)
		}
	}
	return v
}

func (o *outcome) isSafe() bool { return len(o.conclusion().Questions) == 0 }

// remarkOnMoves notes the Jobs whose failure the deployer no longer sees.
func (c comparison) remarkOnMoves() {
	for _, before := range c.before.applies {
		now, applied := c.apply(c.after, before.Object)
		ref := c.names.Of(before.Object.Ref)
		if applied && view.IsJob(now.Object) && before.Hook && !now.Hook && !c.after.completes[ref] {
			c.remark(ref, cost, "%s notices a failed Job only with --wait-for-jobs", c.after.Deployer)
			c.askAboutFailure(before.Object, now.Object)
		}
	}
}

func (c comparison) remark(about model.Ref, w weight, format string, args ...any) {
	c.remarks = append(c.remarks, remark{about: []model.Ref{about}, text: fmt.Sprintf(format, args...), weight: w})
}
