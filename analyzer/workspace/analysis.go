package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"helm.sh/helm/v3/pkg/helmpath"

	"github.com/waitlint/waitlint/analyzer/internal/accept"
	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// job is the work on one target: what a worker is asked, and what comes of it.
type job struct {
	target
	Request check.Request
	Result  model.Result
	// Verdict parts the result's findings by who has accepted them.
	Verdict accept.Verdict
	// Notices are the workspace's own, beside the result's.
	Notices []string
	// Earlier is the same target at the base of a comparison, if it was there.
	Earlier *job
	// atBase holds the settings of that base. It is nil without a comparison.
	atBase *stored
	// untouched says that neither the target nor the settings have changed since that base.
	untouched bool
	// underUmbrella says that the run checks a subchart as a part of its umbrella.
	underUmbrella bool
	// declaresReleases says that the chart prints declarations of Flux or Argo CD.
	declaresReleases bool
}

// Gaps returns all that was not checked of the target.
func (a *job) Gaps() model.Gaps {
	var gaps model.Gaps
	if a.Err != nil {
		gaps = append(gaps, check.GapOf(a.Err))
	}
	gaps = append(gaps, a.Result.Gaps...)
	wasReadable := a.Earlier != nil && !a.Earlier.Gaps().Has(model.UnreadRelease)
	for i, gap := range gaps {
		needsVerdict := gap.Cause == model.NotFetched || gap.Cause == model.UnreadRelease && wasReadable ||
			gap.Cause == model.NeedsUmbrella && !a.underUmbrella
		if a.asked && needsVerdict {
			gaps[i].Excused = false
		}
	}
	return gaps
}

// Failure returns why the target fails the run whatever its findings are, or nil.
func (a *job) Failure() error {
	if gaps := a.Gaps(); gaps.Status() == model.Failed {
		return errors.New(gaps.Reason())
	}
	return nil
}

// Shown returns the findings that nothing hides.
func (a *job) Shown() []model.Finding {
	findings := make([]model.Finding, len(a.Verdict.Shown))
	for i, shown := range a.Verdict.Shown {
		findings[i] = shown.Finding
	}
	return findings
}

// analyze checks the targets, and with Options.NewSince also their earlier selves.
// An error is about the whole run; a chart's own is in its analysis.
func (w *Workspace) analyze(ctx context.Context, targets []target, task Task) ([]*job, error) {
	analyses, err := w.prepareAll(ctx, targets, task)
	if err != nil {
		return nil, err
	}
	if ref := w.options.NewSince; ref != "" {
		if err := w.prepareComparison(ctx, analyses, ref); err != nil {
			return nil, err
		}
	}
	err = w.runAll(ctx, analyses)
	w.askChanged(ctx, analyses)
	for _, a := range analyses {
		w.finishRelease(a)
		w.judge(a)
		if a.declaresReleases {
			w.notices = append(w.notices, "the chart declares further releases, which `waitlint releases` checks, given the same arguments")
		}
	}
	w.finishReleaseFixes(analyses, task)
	return analyses, err
}

func (w *Workspace) prepareAll(ctx context.Context, targets []target, task Task) ([]*job, error) {
	if from := w.options.From; len(targets) > 1 && from != "" && !strings.HasPrefix(from, GitPrefix) {
		return nil, fmt.Errorf("--from names one chart, but %d are selected; name one, or use --from git:REF", len(targets))
	}
	defer w.options.NewMeter("preparing", 0).Clear()
	analyses := make([]*job, len(targets))
	for i, t := range targets {
		analyses[i] = &job{target: t}
	}
	w.fetchCharts(ctx, analyses)
	for _, a := range analyses {
		if err := w.prepare(ctx, a, task); err != nil {
			return nil, err
		}
	}
	return analyses, nil
}

func (w *Workspace) prepare(ctx context.Context, a *job, task Task) error {
	if !a.pending() {
		return nil
	}
	a.Request = check.Request{
		Chart:      w.source(a.target, a.chartName()),
		Release:    w.releaseOf(a.target, w.stored),
		FromValues: w.options.FromValues,
		Knowledge:  w.stored.knowledge,
		Task:       task,
		Edited:     a.edited,
		Filter:     w.stored.filterOf(a.target),
	}
	a.Request.FindDeclarations = a.alone
	a.Request.Filter.HasBase = w.options.NewSince != ""
	if a.Declared != nil {
		w.prepareDeclared(a)
	}
	if a.Manifests == nil {
		a.Request.Values, a.Err = w.valuesFor(a.target)
		a.Request.Values = append(a.Request.Values, a.partsOn...)
	} else if err := w.checkRendered(task); err != nil {
		return err
	}
	if err := w.prepareFrom(ctx, a); err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	return nil
}

// filterOf lets an ignore name a release by its chart, or by the file that declares it.
func (s stored) filterOf(t target) accept.Filter {
	filter := accept.Filter{
		Prefix:     t.chartName(),
		Ignores:    s.config.IgnoresOf(s.configKey(t.Chart)),
		Severities: s.config.Levels(s.rules),
		Rules:      s.rules,
		Baseline:   s.baseline.Of(s.baselineKey(t)),
	}
	if t.Declared != nil {
		filter.Ignores = lists.AppendNew(filter.Ignores, s.config.IgnoresOf(s.configKey(repo.At(t.Declared.At.File)))...)
	}
	return filter
}

func (w *Workspace) releaseOf(t target, settings stored) config.Release {
	release := settings.of(t.Chart).Release
	if t.Declared != nil {
		release = t.Declared.release().Over(release)
	}
	return w.options.Release.Over(release)
}

func (w *Workspace) source(t target, name string) check.Source {
	return check.Source{Path: cmp.Or(t.archive, t.Real, t.Path), Manifests: t.Manifests, Options: load.Options{
		Name:             name,
		Root:             t.Repo,
		Siblings:         w.catalog.Siblings(t.Chart),
		HelmCache:        cmp.Or(os.Getenv("HELM_REPOSITORY_CACHE"), helmpath.CachePath("repository")),
		AllowMissingDeps: w.options.AllowMissingDeps.Or(w.stored.config.AllowMissingDeps),
	}}
}

// GitPrefix marks an Options.From that is a ref.
const GitPrefix = "git:"

func (w *Workspace) prepareFrom(ctx context.Context, a *job) error {
	from := w.options.From
	if from == "" {
		return nil
	}
	ref, inGit := strings.CutPrefix(from, GitPrefix)
	if !inGit {
		earlier, err := w.fromTarget(ctx)
		a.Request.From = new(w.source(earlier, earlier.chartName()))
		return err
	}
	if a.Manifests != nil {
		return errors.New("with rendered manifests, --from takes a file or a chart, not a git ref")
	}
	snapshot, err := w.history.snapshot(ctx, a.target, ref, false)
	if err != nil {
		return err
	}
	earlier, existed, err := snapshot.Chart(ctx, a.Chart)
	if existed {
		a.Request.From = new(w.source(target{Chart: earlier}, a.chartName()))
	} else {
		a.Notices = append(a.Notices, fmt.Sprintf("the chart does not exist at %s, so the upgrade starts from the chart itself", ref))
	}
	return err
}

func (w *Workspace) fromTarget(ctx context.Context) (target, error) {
	remote, err := w.options.remote(w.options.From, w.options.FromVersion)
	if err != nil {
		return target{}, err
	}
	if from := w.options.From; remote == nil {
		info, err := os.Stat(from)
		if from == check.Stdin || err == nil && !info.IsDir() && !repo.IsArchive(from) {
			earlier := w.manifestsTarget([]string{from})
			return earlier, earlier.Err
		}
		return target{Chart: repo.At(from)}, repo.Plain(err)
	}
	earlier := remoteTarget(remote)
	earlier.archive, err = w.fetcher.Get(ctx, *remote)
	return earlier, err
}
