package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/internal/setup"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Init writes the configuration and the baseline with which the repository passes today, and tells what to do next.
// It moves the working folder to the top, so that the run sees what a later one there will.
func Init(ctx context.Context, options Options, advice io.Writer) error {
	top := cmp.Or(repo.Root("."), repo.Real("."))
	if err := os.Chdir(top); err != nil {
		return err
	}
	plan, err := setup.New(top)
	if err != nil {
		return err
	}
	options.Release.Deployers = plan.DeployerNames()
	options.AllowMissingDeps = config.On
	plan.Fetched = options.Fetch.Online
	w, err := Open(options)
	if err != nil {
		return err
	}
	defer w.Close()
	targets, err := w.targets(ctx)
	if err != nil {
		return err
	}
	analyses, err := w.analyze(ctx, targets, Task{})
	if err != nil {
		return err
	}
	for _, a := range analyses {
		// Neither is the fault of a chart, so neither is a reason to exclude one.
		if a.Gaps().Has(model.FailedDownload) || a.Failure() != nil && !repo.IsChart(a.Path) {
			return fmt.Errorf("%s: %w", a.Name(), a.Failure())
		}
		plan.Add(repo.Relative(w.cwd, a.Real), a.Gaps(), a.Result)
	}
	return plan.Write(advice)
}
