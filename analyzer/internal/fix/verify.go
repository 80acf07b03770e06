package fix

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// verdict says what keeps an edited chart from being a verified fix.
type verdict struct {
	// left is what remains of the problem.
	left *pipeline.Problem
	// fresh holds the new errors and warnings, and traded those that a stall may be exchanged for.
	fresh, traded []*pipeline.Problem
	// loss says what work the chart no longer does.
	loss      string
	unordered *jobPair
}

func (a *attempt) verify(next *state, steps []*proposal) verdict {
	v := verdict{left: next.find(a.problem)}
	for _, problem := range next.fresh(a.base, next.Problems) {
		switch {
		case problem.Severity == model.Note:
		case problem.Rule == "job-gated-pod" && a.problem.Sightings[0].Stall != nil:
			v.traded = append(v.traded, problem)
		default:
			v.fresh = append(v.fresh, problem)
		}
	}
	// A set of values or an upgrade that stops rendering is only a notice, and would hide its faults.
	if len(next.Cases) != len(a.base.Cases) || len(next.records(a.config)) != len(a.base.records(a.config)) {
		v.loss = "the chart would no longer render in every scenario"
		return v
	}
	mayRunMore := slices.ContainsFunc(steps, func(p *proposal) bool { return p.runsMore })
	for i, before := range a.base.records(a.config) {
		c := comparison{before: before, after: next.records(a.config)[i], names: next.names}
		if v.loss = c.loss(mayRunMore); v.loss != "" {
			return v
		}
		if v.unordered == nil {
			v.unordered = c.unordered()
		}
	}
	for _, step := range steps {
		if step.doubt != "" && len(v.fresh) == 0 {
			v.loss = step.doubt
		}
	}
	return v
}

// screen simulates one install of an edited chart. It returns a reason if that alone rules the edit out.
func (a *attempt) screen(ctx context.Context, files map[string][]byte, step *proposal) string {
	config := a.config
	config.Values, config.Deployers, config.Actions = []pipeline.Values{a.base.Cases[0].Values}, config.Deployers[:1], []model.Action{model.Install}
	a.budget.left -= a.budget.trial / len(a.base.Cases) / 2
	next, err := a.try(ctx, a.base, files, config)
	if err != nil || a.base.records(a.config)[0].Action != model.Install {
		return ""
	}
	if loss := (comparison{before: a.base.records(a.config)[0], after: next.records(config)[0], names: next.names}).loss(step.runsMore); loss != "" {
		return loss
	}
	for _, problem := range next.fresh(a.base, next.Problems) {
		if message, ok := lacksServer(problem); ok && problem.Rule == "hook-before-dependency" {
			return message
		}
	}
	return step.doubt
}

func (v verdict) reason() string {
	switch {
	case v.loss != "":
		return v.loss
	case len(v.fresh) > 0:
		message, _ := lacksServer(v.fresh[0])
		return message
	case v.unordered != nil:
		return fmt.Sprintf("%s would no longer run after %s", v.unordered.second, v.unordered.first)
	}
	return ""
}

// lacksServer words a problem by a Service that is missing. A ConfigMap can be made a hook, but nothing brings a server forward.
func lacksServer(problem *pipeline.Problem) (message string, ok bool) {
	for _, s := range serious(problem) {
		if s.Stall != nil && s.Severity != model.Note && s.Stall.Root().Target.Kind == "Service" {
			_, cause, _ := strings.Cut(s.Message, ": ") // after the symptom
			return cmp.Or(cause, s.Message), true
		}
	}
	return problem.Sightings[0].Message, false
}
