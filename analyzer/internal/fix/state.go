package fix

import (
	"context"
	"maps"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// state is the chart after some edits, with its analysis.
type state struct {
	*pipeline.Analysis
	chart *load.Chart
	// files holds the content of every file that differs from the original's.
	files map[string][]byte
	names *identities

	// These are filled when they are first needed.
	underOthers *[]*pipeline.Problem
	ledgers     []ledger
	places      map[*pipeline.Problem]model.Location
}

func newState(parent *state, chart *load.Chart, files map[string][]byte, analysis *pipeline.Analysis) *state {
	s := &state{Analysis: analysis, chart: chart, files: map[string][]byte{}, names: newIdentities(), places: map[*pipeline.Problem]model.Location{}}
	if parent != nil {
		s.files, s.names = maps.Clone(parent.files), parent.names.clone()
	}
	maps.Copy(s.files, files)
	for _, c := range analysis.Cases {
		s.names.learn(c)
	}
	return s
}

// try renders and simulates a state with some files changed.
func (x *Fixer) try(ctx context.Context, s *state, files map[string][]byte, config pipeline.Config) (*state, error) {
	chart, err := s.chart.With(files)
	if err != nil {
		return nil, err
	}
	analysis, err := pipeline.Run(ctx, chart, config)
	if err != nil {
		return nil, err
	}
	return newState(s, chart, files, analysis), nil
}

// same reports whether two problems, of this state or of earlier ones, are one fault.
func (s *state) same(a, b *pipeline.Problem) bool { return a.Rule == b.Rule && s.overlap(a, b) }

func (s *state) overlap(a, b *pipeline.Problem) bool {
	causes := s.causes(a)
	return slices.ContainsFunc(s.causes(b), func(ref model.Ref) bool { return slices.Contains(causes, ref) })
}

func (s *state) causes(problem *pipeline.Problem) []model.Ref {
	var refs []model.Ref
	for _, sighting := range serious(problem) {
		for _, cause := range sighting.Causes {
			if ref := s.names.of(cause); !slices.Contains(refs, ref) {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// find returns what is left in this state of an earlier one's problem, or nil. An error
// or a warning that has become a note is gone.
func (s *state) find(earlier *pipeline.Problem) *pipeline.Problem {
	if slices.Contains(s.Problems, earlier) {
		return earlier
	}
	for _, problem := range s.Problems {
		if (problem.Severity != model.Note || earlier.Severity == model.Note) && s.same(earlier, problem) {
			return problem
		}
	}
	return nil
}

// fresh returns those of the problems that an earlier state did not have, or not as severely.
func (s *state) fresh(earlier *state, problems []*pipeline.Problem) []*pipeline.Problem {
	return filter(problems, func(problem *pipeline.Problem) bool { return s.isFresh(earlier, problem) })
}

func (s *state) isFresh(earlier *state, problem *pipeline.Problem) bool {
	return !slices.ContainsFunc(earlier.Problems, func(old *pipeline.Problem) bool {
		return old.Severity.AtLeast(problem.Severity) && s.same(old, problem)
	})
}

// serious returns the sightings that make a problem what it is.
func serious(problem *pipeline.Problem) []pipeline.Sighting {
	i := slices.IndexFunc(problem.Sightings, func(s pipeline.Sighting) bool { return s.Severity == model.Note })
	if i <= 0 {
		return problem.Sightings
	}
	return problem.Sightings[:i]
}

func (s *state) place(problem *pipeline.Problem) model.Location {
	if _, ok := s.places[problem]; !ok {
		first := problem.Sightings[0]
		s.places[problem] = first.Case.Sources(first.At.Object).Locate(first.At)
	}
	return s.places[problem]
}
