// Package explore searches for values, other than the user's, under which a chart hangs.
package explore

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/gates"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Options bounds a search.
type Options struct {
	// Budget is the most renders to spend.
	Budget int
	// Progress may be nil.
	Progress func(done, budget int)
}

// Outcome is what a search found, and how far it got.
type Outcome struct {
	// Findings are warnings. Ignored holds those that an annotation silences.
	Findings []model.Finding
	Ignored  []model.Ignored
	// Filled holds the arguments that the chart needed in order to render at all.
	Filled  []string
	Notices []string
	// Tried, Refused and Left count combinations of values.
	Renders, Tried, Refused, Left int
}

var errUnrenderable = errors.New("exploring found no values with which the chart renders")

type search struct {
	Outcome
	options Options
	chart   *load.Chart
	config  pipeline.Config
	gates   *gates.Chart
	// values are the user's, and base is what the chart needs on top of them to render.
	values  pipeline.Values
	base    gates.Changes
	start   *pipeline.Case
	release string
	name    string

	// results is keyed by input, and byWaits by what the install render waits for.
	results map[string]*result
	byWaits map[digest]*result
	// anticipated holds, by input, the charts whose installs are being rendered already.
	anticipated map[string]*load.Chart
	// shown holds the causes that the user's own values show, and settled those of the findings so far.
	shown, settled map[cause]bool
	// causing holds the reduced inputs that cause a fault at each place.
	causing map[place][]input
	// notesPass says, once asked, whether NOTES.txt renders for the start.
	notesPass  *bool
	suspicions []suspicion
}

// Run searches from the first case of an analysis, and leaves out what the analysis shows already.
// The analysis is nil if the chart refuses the user's values; Run then looks for what it lacks.
func Run(
	ctx context.Context, chart *load.Chart, config pipeline.Config, analysis *pipeline.Analysis, options Options,
) (*Outcome, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &search{
		options: options, chart: chart, config: config, values: config.Values[0],
		release: cmp.Or(config.Render.ReleaseName, render.DefaultReleaseName),
		results: map[string]*result{}, byWaits: map[digest]*result{}, anticipated: map[string]*load.Chart{},
		shown: map[cause]bool{}, settled: map[cause]bool{}, causing: map[place][]input{},
	}
	if analysis != nil {
		s.values = analysis.Cases[0].Values
	}
	outline, err := render.NewOutline(chart, s.values.Values)
	if err != nil {
		return nil, err
	}
	s.name = outline.Root.Name
	s.gates = gates.Read(ctx, outline)
	if analysis != nil {
		s.startFrom(analysis)
	} else if !s.fill(ctx) {
		return nil, cmp.Or(ctx.Err(), errUnrenderable)
	}
	s.run(ctx)
	s.noticeSuspicions()
	if s.gates.CutShort {
		s.notice("the templates have too many conditions to explore them all, " +
			"so some values were not tried; a larger --explore-budget does not help")
	}
	slices.SortStableFunc(s.Findings, func(a, b model.Finding) int {
		return cmp.Compare(len(a.Explored.Args), len(b.Explored.Args))
	})
	return &s.Outcome, ctx.Err()
}

func (s *search) notice(text string) {
	if !slices.Contains(s.Notices, text) {
		s.Notices = append(s.Notices, text)
	}
}

func (s *search) startFrom(analysis *pipeline.Analysis) {
	s.start = analysis.Cases[0]
	for _, problem := range analysis.Problems {
		// An absent target may be only a note because the user has set no value.
		// Then any value at all would make it a warning.
		if problem.Severity == model.Note && problem.Rule != "missing-target" {
			continue
		}
		for _, c := range s.faultOf(problem, input{}).causes {
			s.shown[c] = true
		}
	}
	nothingNew := &result{}
	s.results[input{}.String()] = nothingNew
	for _, c := range analysis.Cases {
		s.byWaits[waitsOf(c)] = nothingNew
	}
}

// fill finds what the chart needs in order to render, and reports what it shows with only that.
func (s *search) fill(ctx context.Context) bool {
	in, r := s.tryRepairing(ctx, input{}, s.options.Budget)
	if r.err != nil {
		return false
	}
	s.Filled = s.args(in)
	s.start = r.analysis.Cases[0]
	s.Tried++
	s.base = in.changes
	s.results = map[string]*result{input{}.String(): r}
	s.report(ctx, input{}, r)
	return true
}
