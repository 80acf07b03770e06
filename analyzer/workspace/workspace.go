// Package workspace is the command's door to the analysis. It decides which charts to check and how, from the
// operands, git and the files that the user keeps, and has worker processes check them.
//
// A run is Open, and then one of Check, CheckCommit, Fix and Draw. Each finds its targets (discovery.go, releases.go),
// prepares a request for each (analysis.go, base.go), has the workers answer (schedule.go), and applies
// the ignores, the baseline and the base (judge.go).
//
// It is there for waitlint's command, and may change with any release. Other programs use package analyzer.
package workspace

import (
	"cmp"
	"context"

	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/fetch"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/internal/worker"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Workspace is one run's view of the user's files.
type Workspace struct {
	options Options
	// cwd is the real working folder.
	cwd     string
	stored  stored
	catalog repo.Catalog
	history history
	fetcher *fetch.Fetcher
	pool    *worker.Pool[check.Request, check.Response]
	notices []string
	// changedSettings holds the keys of the configuration that differ from the base's.
	changedSettings []string
	// selectedByChange says that the charts are those which some files touch.
	selectedByChange bool
	// changed holds the real paths of the files that git or the operands give as changed.
	changed map[string]bool
	// clusters holds those of the releases that were chosen.
	clusters []*cluster
}

// Open reads the configuration.
func Open(options Options) (*Workspace, error) {
	login := options.Fetch.Login
	if err := checkLinks(options.From, login.CAFile, login.CertFile, login.KeyFile); err != nil {
		return nil, err
	}
	w := &Workspace{options: options, cwd: repo.Real("."), changed: map[string]bool{}}
	w.fetcher = w.newFetcher()
	w.pool = worker.NewPool[check.Request, check.Response](worker.Config{
		Start: options.StartWorker, Size: options.Limits.Jobs, MaxMemory: options.Limits.Memory.Value(),
	})
	if err := w.readStored(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close ends the workers, and removes the scratch files.
func (w *Workspace) Close() {
	w.pool.Close()
	w.history.remove()
}

// Options returns those that the workspace was opened with.
func (w *Workspace) Options() Options { return w.options }

// examine is analyze, followed by the upkeep of baselines and ignores.
func (w *Workspace) examine(ctx context.Context, targets []target, task Task) ([]*job, error) {
	analyses, err := w.analyze(ctx, targets, task)
	if err != nil {
		return nil, err
	}
	analyses, err = w.checkUmbrellas(ctx, analyses, task)
	if err != nil {
		return nil, err
	}
	if file := w.options.WriteBaseline; file != "" {
		if err := w.writeBaseline(file, analyses); err != nil {
			return nil, err
		}
	}
	w.refuseNewDoubts(analyses)
	w.refuseNewFailures(analyses)
	w.noticeUnused(analyses)
	w.noticeUnmatched(analyses)
	w.noticeIdleChanges(analyses)
	w.noticeOldBaseline()
	w.noticeIdleEntries(analyses)
	return analyses, nil
}

// Fails reports whether a finding is severe enough to fail the run.
func (w *Workspace) Fails(finding model.Finding) bool {
	settings := w.stored.config
	threshold := cmp.Or(w.options.FailOn, settings.FailOn, config.Threshold(model.Error))
	if finding.ThirdParty && threshold != config.Never {
		threshold = cmp.Or(settings.ThirdPartyFailOn, threshold)
	}
	return threshold.Fails(finding.Severity)
}

// shown spells a real path for the user.
func (w *Workspace) shown(path string) string { return repo.Relative(w.cwd, path) }

// ServeWorker answers the requests of the process that has started this one with Options.StartWorker.
func ServeWorker(ctx context.Context) error {
	go knowledge.BuiltIn() // a second core decodes the entries while the first chart loads
	return worker.Serve(ctx, new(check.Server).Answer)
}
