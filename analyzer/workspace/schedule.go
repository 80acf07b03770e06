package workspace

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/worker"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Limits bound what a run spends on each chart.
type Limits struct {
	Timeout time.Duration
	Memory  resource.Quantity
	Jobs    int
}

// Meter shows the progress of one activity. Its methods are called concurrently.
type Meter interface {
	Begin(name string)
	Explored(name string, done, budget int)
	Finish()
	Clear()
}

// releasesGroup is that of all requests about declared releases, which share their charts and their installs.
const releasesGroup = "releases"

// runAll has the workers answer the requests, in the order given.
func (w *Workspace) runAll(ctx context.Context, analyses []*job) error {
	analyses = pendingOf(analyses)
	meter := w.options.NewMeter("checking", len(analyses))
	defer meter.Clear()
	w.inParallel(analyses, func(a *job) {
		meter.Begin(a.Name())
		defer meter.Finish()
		a.Request.Busy = len(analyses) >= runtime.GOMAXPROCS(0)
		if a.Earlier != nil && a.Earlier.pending() {
			w.runWithEarlier(ctx, a, meter)
		} else {
			w.run(ctx, a, meter)
		}
	})
	return ctx.Err()
}

// runWithEarlier checks a chart beside its earlier self, with which it has most of the work in common.
func (w *Workspace) runWithEarlier(ctx context.Context, now *job, meter Meter) {
	then := now.Earlier
	if now.Declared == nil {
		now.Request.Group = groupOf(now)
		defer w.tell(ctx, check.Request{Group: now.Request.Group, EndsGroup: true})
	}
	then.Request.Group = now.Request.Group
	then.Request.Busy = now.Request.Busy
	var earlier sync.WaitGroup
	earlier.Go(func() { w.run(ctx, then, meter) })
	w.run(ctx, now, meter)
	earlier.Wait()
	switch {
	case now.Request.Base != nil && now.Gaps().Has(model.OverLimit) && then.Gaps().Has(model.OverLimit):
		w.runWithoutBase(ctx, now, meter)
	case now.needsBaseUpgrade():
		then.Request.Base = now.Request.Base
		w.run(ctx, then, meter)
	}
}

// runWithoutBase checks a chart whose base breaks a limit, since the change may be what mends that.
func (w *Workspace) runWithoutBase(ctx context.Context, a *job, meter Meter) {
	name := a.Request.Base.Name
	a.Request.Base = nil
	a.Err = nil
	w.run(ctx, a, meter)
	if a.Gaps().Status().HasVerdict() {
		const format = "the upgrade from %s was not simulated, as there it %s"
		a.Result.Gaps = append(a.Result.Gaps, model.UncheckedUpgrade.Gap(format, name, a.Earlier.Gaps().Reason()))
	}
}

// groupOf names the group of a chart and its earlier self.
func groupOf(a *job) string { return "chart " + a.Name() }

// anticipate gives the worker a start on a chart, since it would be idle while git is asked for the base.
func (w *Workspace) anticipate(ctx context.Context, a *job) {
	// With --fetch, the chart's dependencies are not known yet.
	if !a.pending() || a.Declared != nil || a.Manifests != nil || w.options.Fetch.Online {
		return
	}
	a.Request.Group = groupOf(a)
	request := a.Request
	request.Anticipate = true
	w.tell(ctx, request)
}

// tell sends a request that only saves time or memory, and so may fail.
func (w *Workspace) tell(ctx context.Context, request check.Request) {
	request.Timeout = w.options.Limits.Timeout
	_, _ = w.pool.Do(ctx, request, request.Timeout, nil)
}

func pendingOf(analyses []*job) []*job {
	return slices.DeleteFunc(slices.Clone(analyses), func(a *job) bool { return !a.pending() })
}

func (w *Workspace) inParallel(analyses []*job, work func(*job)) {
	var running errgroup.Group
	running.SetLimit(w.options.Limits.Jobs)
	for _, a := range analyses {
		running.Go(func() error {
			work(a)
			return nil
		})
	}
	_ = running.Wait()
}

func (w *Workspace) run(ctx context.Context, a *job, meter Meter) {
	limits := w.options.Limits
	a.Request.Timeout = limits.Timeout
	if w.options.Fetch.Online {
		if err := w.fetchDependencies(ctx, &a.Request); err != nil {
			a.Err = limits.explain(err)
			return
		}
	}
	response, err := w.ask(ctx, a.Request, func(done, total int) { meter.Explored(a.Name(), done, total) })
	switch {
	case errors.Is(err, worker.ErrTimeout) && a.Request.Task.Patch:
		a.Err = model.OverLimit.Gap("checking the chart and its fixes took longer than the limit of %s; "+
			"raise --timeout, or fix one finding with --finding", limits.Timeout)
	case err != nil:
		a.Err = limits.explain(err)
	}
	a.Result = response.Result
	a.declaresReleases = response.DeclaresReleases
}

// ask tries once more without fixes if the worker dies, since a trial of one may be what it died of.
func (w *Workspace) ask(ctx context.Context, request check.Request, progress worker.Progress) (check.Response, error) {
	response, err := w.pool.Do(ctx, request, request.Timeout, progress)
	if !errors.Is(err, worker.ErrMemory) && !errors.Is(err, worker.ErrStack) || !request.Task.VerifyFixes || request.Task.Patch {
		return response, err
	}
	request.Task.VerifyFixes = false
	response, again := w.pool.Do(ctx, request, request.Timeout, progress)
	if again == nil && len(response.Result.Findings) > 0 {
		response.Result.Notices = append(response.Result.Notices,
			"the fixes were not verified, since the chart with a fix applied "+w.options.Limits.explain(err).Message)
	}
	return response, again
}

// explain words a worker's end for the user.
func (l Limits) explain(err error) model.Gap {
	switch {
	case errors.Is(err, worker.ErrTimeout):
		return model.OverLimit.Gap("took longer than the limit of %s; "+
			"raise --timeout if the chart is very large, or else look for a template that loops", l.Timeout)
	case errors.Is(err, worker.ErrMemory):
		return model.OverLimit.Gap("needed more memory than the limit of %sB; look for runaway output, or raise --max-memory", &l.Memory)
	case errors.Is(err, worker.ErrStack):
		return model.OverLimit.Gap("nests deeper than the stack limit allows; look for endless recursion, or a value that contains itself")
	}
	return model.Broken.Gap("%v", err)
}
