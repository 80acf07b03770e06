package explore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/explore/gates"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/source"
	"github.com/waitlint/waitlint/analyzer/model"
)

// cause identifies a fault across values and release names.
type cause struct{ rule, kind, name string }

func (s *search) causesOf(problem *pipeline.Problem, in input) []cause {
	words := func(name string) []string { return strings.Split(strings.ToLower(name), "-") }
	common := words(cmp.Or(in.release, s.release) + "-" + s.name)
	var causes []cause
	for _, sighting := range problem.Sightings {
		for _, ref := range sighting.Causes {
			own := slices.DeleteFunc(words(sighting.Case.Lasting(ref).Name), func(word string) bool { return slices.Contains(common, word) })
			if c := (cause{problem.Rule, ref.Kind, strings.Join(own, "-")}); !slices.Contains(causes, c) {
				causes = append(causes, c)
			}
		}
	}
	return causes
}

func (s *search) learn(problem *pipeline.Problem, in input) {
	for _, c := range s.causesOf(problem, in) {
		s.known[c] = true
	}
}

func (s *search) isNew(problem *pipeline.Problem, in input) bool {
	return problem.Severity != model.Note && !slices.ContainsFunc(s.causesOf(problem, in), func(c cause) bool { return s.known[c] })
}

func (s *search) unreported(r *result, in input) []*pipeline.Problem {
	if r.analysis == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.analysis.Problems), func(p *pipeline.Problem) bool { return !s.isNew(p, in) || leftToUser(p, in) })
}

// report turns each new problem of a result into a finding with the fewest changes.
func (s *search) report(ctx context.Context, in input, r *result) {
	for _, problem := range s.unreported(r, in) {
		if !s.isNew(problem, in) {
			continue
		}
		target := s.causesOf(problem, in)[0]
		least := s.reduce(ctx, in, target)
		if err := s.confirm(ctx, least, target); errors.Is(err, errBudget) {
			s.Left++
			s.Notices = []string{"the budget ran out while a possible finding was being confirmed; raise --explore-budget"}
		}
	}
}

// reduce drops changes, by halves and then one by one, as long as a cause stays.
func (s *search) reduce(ctx context.Context, in input, target cause) input {
	for size := (len(in.changes) + 1) / 2; size > 0 && len(in.changes) > 1; {
		before := len(in.changes)
		for at := 0; at < len(in.changes) && size < len(in.changes); {
			fewer := in.with(slices.Delete(slices.Clone(in.changes), at, min(at+size, len(in.changes))))
			if !s.gates.Refuses(s.base.Overlay(fewer.changes)) && s.try(ctx, fewer).causes[target] {
				in = fewer
			} else {
				at += size
			}
		}
		// Without one change, another may have become needless.
		if size > 1 || len(in.changes) == before {
			size = min(size/2, (len(in.changes)+1)/2)
		}
	}
	return in
}

// confirm adds the finding for a cause, from a full analysis of exactly the input that it prints.
func (s *search) confirm(ctx context.Context, in input, target cause) error {
	r := s.try(ctx, in)
	if r.analysis == nil {
		r = s.evaluate(ctx, in, false)
	}
	problems := s.unreported(r, in)
	i := slices.IndexFunc(problems, func(p *pipeline.Problem) bool { return slices.Contains(s.causesOf(p, in), target) })
	if i < 0 {
		return r.err
	}
	problem := problems[i]
	if err := s.checkNotes(ctx, r.analysis.Cases[0]); err != nil {
		return err
	}
	_, ignored, _, err := r.analysis.Ignoring(s.config.Rules)
	if err != nil {
		return err
	}
	if !s.affords(traces(problem)) {
		return errBudget
	}
	s.spend(traces(problem))
	s.learn(problem, in)
	finding := problem.Finding()
	finding.Severity, finding.Explored = model.Warning, &model.Explored{Args: s.args(in)}
	if slices.Contains(ignored, problem) {
		s.Ignored = append(s.Ignored, finding)
	} else {
		s.Findings = append(s.Findings, finding)
	}
	return nil
}

// checkNotes fails where NOTES.txt refuses a case, unless it refuses the start too.
func (s *search) checkNotes(ctx context.Context, c *pipeline.Case) error {
	if c == s.start {
		return nil
	}
	if !s.affords(2) {
		return errBudget
	}
	s.spend(1)
	err := c.RenderNotes(ctx)
	if err != nil && s.notesPass == nil {
		s.spend(1)
		s.notesPass = new(s.start.RenderNotes(ctx) == nil)
	}
	if err != nil && *s.notesPass {
		return err
	}
	return nil
}

// traces counts the renders that finding a problem's template lines can take.
func traces(problem *pipeline.Problem) int {
	sighting := problem.Sightings[0]
	renders := map[*source.Map]bool{sighting.Case.Sources(sighting.At.Object): true}
	for _, link := range sighting.Links {
		renders[sighting.Case.Sources(link.At.Object)] = true
	}
	return len(renders)
}

// leftToUser reports whether all that is missing is what the changes tell the user to supply.
func leftToUser(problem *pipeline.Problem, in input) bool {
	stall := problem.Sightings[0].Stall
	if stall == nil || stall.Cause != model.Missing {
		return false
	}
	root := stall.Root()
	if strings.Contains(root.Target.Name, gates.Placeholder) {
		return true
	}
	return root.Kind == model.ForPermission && slices.ContainsFunc(in.changes, gates.Change.SwitchesOff)
}
