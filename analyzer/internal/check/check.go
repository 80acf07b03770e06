// Package check is the work that a worker process does on one chart. Everything here crosses
// a pipe, so it is plain data.
package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/accept"
	"github.com/waitlint/waitlint/analyzer/internal/analysis"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/fetch"
	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/internal/worker"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Stdin is the path that stands for rendered manifests on standard input.
const Stdin = "-"

// Source says where a chart is.
type Source struct {
	Path    string
	Options load.Options
	// Manifests, if there are any, stand in the place of a chart.
	Manifests []Manifests
	// AtBase says that the chart is an earlier one, whose dependencies may be published no longer.
	AtBase bool
}

// Manifests is one file of a rendered release. Path is how the user spelt it, and Name how reports do.
type Manifests struct {
	Path, Name string
	Data       []byte
}

// Base is a chart and its sets of values before the change under review.
type Base struct {
	Name   string
	Chart  Source
	Values []model.Values
}

// KnowledgeFile holds the user's own entries as text, since the pipe would drop their empty lists and texts.
type KnowledgeFile struct {
	Name string
	Data []byte
}

// Request asks for one chart's analysis.
type Request struct {
	Chart      Source
	Release    config.Release
	Values     []model.Values
	From       *Source
	FromValues *model.Values
	Base       *Base
	Knowledge  []KnowledgeFile
	Task       analysis.Task
	// Edited holds contents, by real path, that another chart's fix gives this chart's files.
	// The answer then has no findings, and a gap if the verifier objects.
	Edited map[string][]byte
	// FindDeclarations asks for Response.DeclaresReleases too.
	FindDeclarations bool
	// ListDependencies asks for Response.Dependencies, and for nothing else.
	ListDependencies bool
	// Declared is set for a release of a GitOps repository.
	Declared *Declared
	// Read and Order ask about such a repository, in place of a chart.
	Read  *gitops.Input
	Order *Order
	// Downloads holds what --fetch made of the dependencies. Others can come from the cache alone.
	Downloads map[fetch.Chart]Download
	// Filter names the findings that need no fix.
	Filter accept.Filter
	// Timeout is the parent's limit. Knowing it, the analysis stops trying fixes in time to give its verdict.
	Timeout time.Duration

	// Group, if set, names the requests that load their charts and render their revisions once between them.
	// EndsGroup asks for nothing but to forget those.
	Group     string
	EndsGroup bool
	// Anticipate asks for no answer, but for a start on the install that a request of the group will need.
	Anticipate bool
	// Busy says that other requests use every core.
	Busy  bool
	cache *load.Cache
}

// Response holds the result, or why there is none.
type Response struct {
	Result model.Result
	// DeclaresReleases says that one of the chart's own templates prints a declaration of Flux or Argo CD.
	DeclaresReleases bool
	// Error says why Read or Order has no answer.
	Error string
	// Dependencies are those that the request's charts lack.
	Dependencies []fetch.Chart
	// Reading and Cluster answer Read and Order.
	Reading gitops.Reading
	Cluster *analysis.ClusterResult
}

// GapOf returns the gap that an error leaves.
func GapOf(err error) model.Gap {
	if gap, isGap := errors.AsType[model.Gap](err); isGap {
		gap.Message = err.Error()
		return gap
	}
	return model.Broken.Gap("%v", err)
}

func (r Request) answer(ctx context.Context, progress worker.Progress) Response {
	// The rest of the time is for ending a trial that is under way, and for the answer.
	fixesUntil := time.Now().Add(r.Timeout * 2 / 3)
	var response Response
	var result *model.Result
	chart, err := r.load(ctx, r.Chart)
	if err == nil {
		response.DeclaresReleases = r.FindDeclarations && gitops.ChartDeclares(chart)
		result, err = analyze(ctx, r, chart, progress, fixesUntil)
	}
	if err != nil {
		result = &model.Result{Gaps: model.Gaps{r.explainFailure(ctx, err)}}
	}
	response.Result = *result
	return response
}

func analyze(
	ctx context.Context, request Request, chart *load.Chart, progress worker.Progress, fixesUntil time.Time,
) (*model.Result, error) {
	options, err := request.options()
	if err != nil {
		return nil, err
	}
	options.Progress = progress
	options.FixesUntil = fixesUntil
	if request.Chart.Manifests == nil {
		options.Umbrella = sync.OnceValue(func() string { return new(repo.Catalog).Umbrella(repo.At(request.Chart.Path)) })
	}
	if request.From != nil {
		options.From, err = request.load(ctx, *request.From)
		if err != nil {
			return nil, fmt.Errorf("the chart of --from: %w", err)
		}
	}
	// The base's own analysis tells why it does not load.
	if base := request.Base; base != nil {
		if earlier, err := request.load(ctx, base.Chart); err == nil {
			options.Base = &analysis.Base{Name: base.Name, Chart: earlier, Values: base.Values}
		}
	}
	if request.Edited != nil {
		return &model.Result{}, request.verifyShared(ctx, chart, options)
	}
	if request.Declared != nil {
		return request.analyzeDeclared(ctx, chart, options)
	}
	return analysis.Analyze(ctx, chart, options)
}

func (r Request) options() (analysis.Options, error) {
	options := analysis.Options{
		Release:    r.Release,
		Task:       r.Task,
		Values:     r.Values,
		KeepGoing:  true,
		FromValues: r.FromValues,
		Skip:       r.Filter.Hides,
		Shared:     r.Group != "",
		Busy:       r.Busy,
	}
	options.CountNotes = r.Task.CountNotes && r.Declared == nil && !r.Filter.LocatesNotes()
	for _, file := range r.Knowledge {
		entries, err := knowledge.Parse(file.Name, file.Data)
		if err != nil {
			return options, err
		}
		options.Knowledge = append(options.Knowledge, entries)
	}
	return options, nil
}

// load reads a chart once for the request's group.
func (r Request) load(ctx context.Context, source Source) (*load.Chart, error) {
	if source.Manifests != nil {
		return source.load(r.cache, nil)
	}
	type chartKey string
	key := chartKey(fmt.Sprintf("%#v %#v", source, r.Downloads))
	return load.RememberOrFail(r.cache, key, func() (*load.Chart, error) { return source.load(r.cache, r.download(ctx)) })
}

func (s Source) load(cache *load.Cache, download downloader) (*load.Chart, error) {
	var parts []*load.Chart
	for _, file := range s.Manifests {
		part, err := load.Manifests(file.Name, bytes.NewReader(file.Data))
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if len(parts) > 0 {
		return load.Join(parts)
	}
	s.Options.Download = func(repository, name, version string) (string, error) {
		archive, err := download(repository, name, version)
		if s.AtBase {
			return archive, nil
		}
		return archive, err
	}
	return cache.Open(s.Path, s.Options)
}
