package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/helmpath"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/check"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
)

// analysis is the work on one target: what a worker is asked, and what comes of it.
type analysis struct {
	target
	request check.Request
	result  analyzer.Result
	// notices are the command's own, beside the result's.
	notices []string
	// earlier is the same chart at the base of a comparison, if it was there.
	earlier *analysis
}

func (a *analysis) pending() bool { return a.err == nil && a.excluded == "" }

// shown returns the findings that the configuration and the baseline leave.
func (a *analysis) shown() []model.Finding {
	var findings []model.Finding
	for _, finding := range a.result.Findings {
		if !a.request.Filter.Hides(finding) {
			findings = append(findings, finding)
		}
	}
	return a.request.Filter.Graded(findings)
}

// analyze checks the targets. An error is about the whole run; a chart's own is in its analysis.
func (s *session) analyze(ctx context.Context, targets []target, task check.Task) ([]*analysis, error) {
	if from := s.flags.String("from"); len(targets) > 1 && from != "" && !strings.HasPrefix(from, gitPrefix) {
		return nil, fmt.Errorf("--from names one chart, but %d are selected; name one, or use --from git:REF", len(targets))
	}
	analyses := make([]*analysis, len(targets))
	for i, t := range targets {
		analyses[i] = &analysis{target: t}
		if err := s.prepare(ctx, analyses[i], task); err != nil {
			return nil, err
		}
	}
	return analyses, s.runAll(ctx, "checking", analyses)
}

func (s *session) prepare(ctx context.Context, a *analysis, task check.Task) error {
	if !a.pending() {
		return nil
	}
	a.request = check.Request{
		Chart:      s.source(a.Chart, a.name()),
		Release:    s.release.Over(s.settingsOf(a.Chart).Release),
		FromValues: s.fromValues,
		Task:       task,
		Filter:     s.stored.config.Filter(s.stored.configKey(a.Chart), a.name()),
	}
	a.request.Filter.Baseline = s.stored.baseline.Of(s.stored.baselineKey(a.Chart))
	if a.Path == check.Stdin {
		a.request.Chart.Manifests = s.manifests
		return nil
	}
	a.request.Values, a.err = s.valuesFor(a.Chart)
	if err := s.prepareFrom(ctx, a); err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	return nil
}

func (s *session) source(chart repo.Chart, name string) check.Source {
	return check.Source{Path: cmp.Or(chart.Real, chart.Path), Options: analyzer.LoadOptions{
		Name:             name,
		Root:             chart.Repo,
		Siblings:         s.catalog.Siblings(chart),
		HelmCache:        cmp.Or(os.Getenv("HELM_REPOSITORY_CACHE"), helmpath.CachePath("repository")),
		AllowMissingDeps: s.switchFlag("allow-missing-deps").Or(s.stored.config.AllowMissingDeps),
	}}
}

const gitPrefix = "git:"

func (s *session) prepareFrom(ctx context.Context, a *analysis) error {
	from := s.flags.String("from")
	if from == "" {
		return nil
	}
	ref, inGit := strings.CutPrefix(from, gitPrefix)
	if !inGit {
		_, err := os.Stat(from)
		earlier := target{Chart: repo.At(from)}
		a.request.From = new(s.source(earlier.Chart, earlier.name()))
		return repo.Plain(err)
	}
	snapshot, err := s.history.snapshot(ctx, a.target, ref, false)
	if err != nil {
		return err
	}
	earlier, existed, err := snapshot.Chart(ctx, a.Chart)
	if existed {
		a.request.From = new(s.source(earlier, a.name()))
	} else {
		a.notices = append(a.notices, fmt.Sprintf("the chart does not exist at %s, so the upgrade starts from the chart itself", ref))
	}
	return err
}

// runAll has the workers answer the requests, in the order given.
func (s *session) runAll(ctx context.Context, activity string, analyses []*analysis) error {
	queue := make(chan *analysis, len(analyses))
	for _, a := range analyses {
		if a.pending() {
			queue <- a
		}
	}
	close(queue)
	meter := newMeter(activity, len(queue))
	defer meter.clear()
	var running sync.WaitGroup
	for range min(s.limits.jobs, len(queue)) {
		running.Go(func() {
			for a := range queue {
				s.run(ctx, a, meter)
			}
		})
	}
	running.Wait()
	return ctx.Err()
}

func (s *session) run(ctx context.Context, a *analysis, meter *meter) {
	meter.begin(a.name())
	defer meter.finish()
	a.request.Timeout = s.limits.timeout
	response, err := s.pool.Do(ctx, a.request, s.limits.timeout, func(done, total int) { meter.explored(a.name(), done, total) })
	switch {
	case err != nil:
		a.err = errors.New(s.limits.explain(err))
	case response.Error != "":
		a.err = errors.New(response.Error)
	}
	a.result = response.Result
}
