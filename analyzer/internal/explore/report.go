package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/source"
	"github.com/waitlint/waitlint/analyzer/model"
)

func (s *search) unreported(r *result, in input) []*pipeline.Problem {
	return slices.DeleteFunc(errorsAndWarnings(r.analysis), func(p *pipeline.Problem) bool {
		return madeUp(p) || !s.isNew(s.faultOf(p, in))
	})
}

// report turns each new problem of a result into a finding with the fewest changes.
func (s *search) report(ctx context.Context, in input, r *result) {
	for _, problem := range s.unreported(r, in) {
		f := s.faultOf(problem, in)
		if !s.isNew(f) || s.restates(f.place, in) {
			continue
		}
		if err := s.confirm(ctx, s.reduce(ctx, in, f.place), f.place); errors.Is(err, errBudget) {
			s.Left++
			s.notice("the budget ran out while a possible finding was being confirmed; raise --explore-budget")
		}
	}
}

// restates reports whether a part of an input is known to cause a fault at the same place.
func (s *search) restates(at place, in input) bool {
	return slices.ContainsFunc(s.causing[at], in.extends)
}

// confirm reports the faults at a place, from a full analysis of exactly the input that it prints.
func (s *search) confirm(ctx context.Context, in input, at place) error {
	r := s.try(ctx, in)
	if r.analysis == nil {
		r = s.evaluate(ctx, in, false)
	}
	problems := slices.DeleteFunc(s.unreported(r, in), func(p *pipeline.Problem) bool {
		return s.faultOf(p, in).place != at
	})
	if len(problems) == 0 {
		return r.err
	}
	// Whatever comes of it, larger inputs that hold this one need no second look.
	s.causing[at] = append(s.causing[at], in)
	_, ignored, _, err := r.analysis.Ignoring(s.config.Rules)
	if err != nil {
		return err
	}
	if err := s.checkNotes(ctx, r.analysis.Cases[0]); err != nil {
		s.suspect(ctx, problems[0], in, err)
		return err
	}
	for _, problem := range problems {
		var ignores []model.Ignore
		if i := slices.IndexFunc(ignored, func(p pipeline.IgnoredProblem) bool { return p.Problem == problem }); i >= 0 {
			ignores = ignored[i].Ignores
		}
		err = errors.Join(err, s.add(ctx, problem, in, ignores))
	}
	return err
}

// suspicion is a fault that has shown only with values that the chart's NOTES.txt refuses.
type suspicion struct {
	fault
	notice string
}

// suspect remembers such a fault. The chart may only want a value that cannot be made up, such as an image's version.
func (s *search) suspect(ctx context.Context, problem *pipeline.Problem, in input, refusal error) {
	f := s.faultOf(problem, in)
	isKnown := slices.ContainsFunc(s.suspicions, func(other suspicion) bool { return other.place == f.place })
	if isKnown || errors.Is(refusal, errBudget) || s.checkSupply(ctx, problem, in) != nil {
		return
	}
	s.suspicions = append(s.suspicions, suspicion{f, fmt.Sprintf(
		"there may be a %s fault with `%s`, but exploring cannot give the chart all that it then asks for: %v",
		problem.Rule, strings.Join(s.args(in), " "), refusal)})
}

// noticeSuspicions tells of those that no other values have turned into a finding.
func (s *search) noticeSuspicions() {
	for _, suspected := range s.suspicions {
		if s.isNew(suspected.fault) {
			s.notice(suspected.notice)
		}
	}
}

func (s *search) add(ctx context.Context, problem *pipeline.Problem, in input, ignores []model.Ignore) error {
	if err := s.checkSupply(ctx, problem, in); err != nil {
		return err
	}
	if !s.affords(traces(problem)) {
		return errBudget
	}
	s.spend(traces(problem))
	for _, c := range s.faultOf(problem, in).causes {
		s.settled[c] = true
	}
	finding := problem.Finding()
	finding.Severity = model.Warning
	finding.Explored = &model.Explored{Args: s.args(in)}
	for i := range finding.Impacts {
		finding.Impacts[i].Severity = model.Warning
		finding.Impacts[i].Defaults = false
	}
	if len(ignores) > 0 {
		s.Ignored = append(s.Ignored, model.Ignored{Finding: finding, Ignores: ignores})
	} else {
		s.Findings = append(s.Findings, finding)
	}
	return nil
}

// traces counts the renders that finding a problem's template lines can take.
func traces(problem *pipeline.Problem) int {
	occurrence := problem.Occurrences[0]
	renders := map[*source.Map]bool{occurrence.Case.Sources(occurrence.At.Object): true}
	for _, link := range occurrence.Links {
		renders[occurrence.Case.Sources(link.At.Object)] = true
	}
	return len(renders)
}
