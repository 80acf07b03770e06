package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/fetch"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// FetchOptions are what the command line says about downloads.
type FetchOptions = fetch.Options

func (w *Workspace) newFetcher() *fetch.Fetcher {
	if !w.options.Fetch.Online {
		return fetch.New(w.options.Fetch, w.options.named(), nil)
	}
	return fetch.New(w.options.Fetch, w.options.named(), w.distrust())
}

// named returns the charts on a server that the operands and --from name, in that order.
func (o Options) named() []fetch.Chart {
	var charts []fetch.Chart
	add := func(operand, version string) {
		// The search for the targets reports an error.
		if chart, _ := o.remote(operand, version); chart != nil {
			charts = append(charts, *chart)
		}
	}
	for _, path := range o.Paths {
		add(path, o.Version)
	}
	add(o.From, o.FromVersion)
	return charts
}

// remote returns the chart that an operand or --from names on a server: by its address, by a bare name with --repo,
// or as REPOSITORY/NAME. It returns nil for a path.
func (o Options) remote(operand, version string) (*fetch.Chart, error) {
	chart, isRemote := o.onServer(operand)
	switch {
	case !isRemote:
		return nil, nil
	case version == "" || version == chart.Version:
		return &chart, nil
	case chart.Version != "" || chart.Name == "":
		return nil, fmt.Errorf("%s already names a version, so leave out --version and --from-version",
			fetch.Public(operand))
	}
	chart.Version = version
	return &chart, nil
}

// IsRemote reports whether an operand or --from names a chart on a server.
func (o Options) IsRemote(operand string) bool {
	_, isRemote := o.onServer(operand)
	return isRemote
}

func (o Options) onServer(operand string) (fetch.Chart, bool) {
	if chart, isAddress := fetch.At(operand); isAddress {
		return chart, true
	}
	isBareName := !strings.ContainsAny(operand, `/\:`) && strings.Trim(operand, ".-") != ""
	if isBareName {
		return fetch.Chart{Repository: o.Repository, Name: operand}, o.Repository != ""
	}
	// As in Helm, a path that exists comes first.
	if _, err := os.Lstat(operand); err == nil {
		return fetch.Chart{}, false
	}
	return fetch.InHelmRepository(operand)
}

// remoteTarget returns the target for a chart on a server. Its path is its address without the version,
// so that a baseline outlasts an update.
func remoteTarget(chart *fetch.Chart) target {
	address := fetch.Chart{Repository: chart.Repository, Name: chart.Name}.Address()
	return target{Chart: repo.Chart{Path: address}, Remote: chart, asked: true}
}

// fetchCharts gets the archives of the remote targets.
func (w *Workspace) fetchCharts(ctx context.Context, analyses []*job) {
	w.inParallel(pendingOf(analyses), func(a *job) {
		if a.Remote == nil {
			return
		}
		archive, err := w.fetcher.Get(ctx, *a.Remote)
		switch {
		case errors.Is(err, fetch.ErrNotCached):
			a.Err = model.NotFetched.Excuse("%v", err)
		case err != nil:
			a.Err = model.FailedDownload.Gap("%v", err)
		}
		a.archive = archive
	})
}

// fetchDependencies asks a worker what the charts of a request lack, and downloads that.
func (w *Workspace) fetchDependencies(ctx context.Context, request *check.Request) error {
	// Helm's cache finds a chart by its name alone, so a pull request could read any private chart that lies there.
	if len(w.options.bases()) > 0 {
		request.Chart.Options.HelmCache = ""
	}
	question := *request
	question.ListDependencies = true
	response, err := w.pool.Do(ctx, question, request.Timeout, nil)
	request.Downloads = map[fetch.Chart]check.Download{}
	for _, chart := range response.Dependencies {
		request.Downloads[chart] = downloadOf(w.fetcher.Get(ctx, chart))
	}
	return err
}

// downloadOf lets the cache answer for a dependency whose server is out of reach, so that a commit needs no network.
func downloadOf(archive string, err error) check.Download {
	if stale, ok := errors.AsType[fetch.StaleError](err); ok {
		return check.Download{Archive: stale.Archive, Error: stale.Error()}
	}
	if err != nil {
		return check.Download{Error: err.Error()}
	}
	return check.Download{Archive: archive}
}
