package workspace

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"

	"github.com/waitlint/waitlint/analyzer/internal/accept"
	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// prepareComparison prepares to check the same charts as they were where this branch left a ref,
// and the upgrade from there.
func (w *Workspace) prepareComparison(ctx context.Context, analyses []*job, ref string) error {
	defer w.options.NewMeter("reading "+ref, 0).Clear()
	if len(analyses) > 0 {
		w.anticipate(ctx, analyses[0])
	}
	for _, now := range analyses {
		if err := w.prepareEarlier(ctx, now, ref); err != nil {
			return fmt.Errorf("cannot compare with %s: %w", ref, err)
		}
		then := now.Earlier
		if then == nil || !then.pending() {
			continue
		}
		// Under another name it is another release, and no upgrade.
		before := then.Request.Release
		after := now.Request.Release
		if now.Manifests == nil && before.Name == after.Name && before.Namespace == after.Namespace {
			now.Request.Base = &check.Base{Name: ref, Chart: then.Request.Chart, Values: then.Request.Values}
		}
	}
	return nil
}

// needsBaseUpgrade reports whether the base has to be upgraded to itself as well. What an upgrade that changes
// nothing would show is not the change's fault, but that matters only where something seems new.
func (a *job) needsBaseUpgrade() bool {
	if a.Request.Base == nil || a.Earlier.Err != nil {
		return false
	}
	base := accept.Base{Findings: a.Earlier.allFindings()}
	return a.Result.Gaps.Has(model.UncheckedUpgrade) || !base.Covers(a.allFindings())
}

func (w *Workspace) prepareEarlier(ctx context.Context, now *job, ref string) error {
	// A change that only excludes charts still has its settings compared.
	if now.Declared == nil && !now.pending() && (!now.isExcluded() || now.Repo == "") {
		return nil
	}
	snapshot, err := w.history.snapshot(ctx, now.target, ref, true)
	if err != nil {
		return err
	}
	now.atBase = w.storedAt(ctx, snapshot)
	if now.Declared != nil {
		return w.prepareEarlierRelease(ctx, now)
	}
	if !now.pending() {
		return nil
	}
	if now.Manifests != nil {
		now.Earlier = earlierManifests(ctx, snapshot, now)
		return nil
	}
	chart, existed, err := snapshot.Chart(ctx, now.Chart)
	if err != nil || !existed {
		return err
	}
	then := &job{target: now.target, Request: now.Request}
	then.Request.Chart = w.source(target{Chart: chart}, now.Name())
	then.asked = false
	then.Request.Chart.Options.AllowMissingDeps = true
	then.Request.Chart.AtBase = true
	then.Request.Task.VerifyFixes = false
	then.Request.Task.Patch = false
	then.Request.FindDeclarations = false
	now.Earlier = then
	w.applyEarlierSettings(ctx, snapshot, now, chart)
	return nil
}

func (w *Workspace) prepareEarlierRelease(ctx context.Context, now *job) error {
	if now.Declared.Earlier == nil {
		return nil
	}
	now.Earlier = &job{target: *now.Declared.Earlier}
	if !now.pending() {
		return nil
	}
	w.fetchCharts(ctx, []*job{now.Earlier})
	err := w.prepare(ctx, now.Earlier, Task{})
	now.Earlier.Request.Chart.AtBase = true
	return err
}

// applyEarlierSettings has the earlier chart checked as the base would check it, so that a fault which new
// values or a new deployer bring to light counts as new. A base without a configuration borrows today's.
func (w *Workspace) applyEarlierSettings(ctx context.Context, snapshot *repo.Snapshot, now *job, earlier repo.Chart) {
	then := now.Earlier
	settings := w.stored
	if now.atBase.configFile != "" && snapshot.Holds(earlier, now.Chart) {
		settings = *now.atBase
	}
	then.Request.Release = w.releaseOf(now.target, settings)
	then.Request.Release.Name = now.Request.Release.Name
	then.Request.Release.Namespace = now.Request.Release.Namespace
	sets := settings.of(now.Chart).Values
	switch {
	case w.options.Values != nil:
		then.Request.Values = w.earlierValues(ctx, snapshot, now.Request.Values)
	case len(sets) > 0:
		then.Request.Values, then.Err = w.configuredValues(sets, func(file settingsFile) ([]byte, error) {
			// A file that the base lacks sets nothing there.
			data, _ := snapshot.File(ctx, file.path)
			return data, nil
		})
	default:
		then.Request.Values, then.Err = ciValues(earlier)
		renameFiles(then.Request.Values, now.Name())
	}
	then.Request.Values = append(then.Request.Values, now.partsOn...)
}

// storedAt returns the configuration and the baseline of a base. What that lacks, or cannot read, is empty.
func (w *Workspace) storedAt(ctx context.Context, snapshot *repo.Snapshot) *stored {
	if known := w.history.settings[snapshot]; known != nil {
		return known
	}
	then := &stored{config: &config.Config{}, configDir: w.stored.configDir, baselineDir: w.stored.baselineDir}
	then.rules = w.stored.rules
	if file := w.stored.configFile; file != "" && !snapshot.Covers(file) {
		// A file from outside the repository is no part of the change.
		then.config = w.stored.config
	} else if data, existed := snapshot.File(ctx, file); existed {
		if parsed, err := config.Parse(data); err == nil {
			then.config = parsed
			then.configFile = file
		}
	}
	if file := w.stored.baselineFile; file != "" && !snapshot.Covers(file) {
		then.baseline = w.stored.baseline
	} else if data, existed := snapshot.File(ctx, file); existed {
		then.baseline, _ = config.ParseBaseline(data)
	}
	for _, file := range w.stored.otherFiles {
		today, _ := repo.ReadAny(file)
		if earlier, _ := snapshot.File(ctx, file); snapshot.Covers(file) && !bytes.Equal(today, earlier) {
			w.changedSettings = lists.AppendNew(w.changedSettings, filepath.ToSlash(file))
		}
	}
	w.history.settings[snapshot] = then
	w.changedSettings = lists.AppendNew(w.changedSettings, w.stored.config.ChangedKeys(then.config)...)
	return then
}

// renameFiles names a snapshot's ci/ files as if they were in the chart, and not in a scratch folder.
func renameFiles(sets []model.Values, chart string) {
	for _, set := range sets {
		for i := range set.Files {
			set.Files[i].Name = chart + "/" + set.Name
		}
	}
}

// earlierValues takes each values file from the snapshot, so that a fault which a change to
// that file brings in counts as new. A file from the command line may never have been committed.
func (w *Workspace) earlierValues(ctx context.Context, snapshot *repo.Snapshot, sets []model.Values) []model.Values {
	var earlier []model.Values
	for _, set := range sets {
		var files []model.ValuesFile
		for _, file := range set.Files {
			if data, existed := snapshot.File(ctx, file.Name); existed {
				files = append(files, model.ValuesFile{Name: file.Name, Data: data})
			} else if w.options.Values != nil {
				files = append(files, file)
			}
		}
		set.Files = files
		earlier = append(earlier, set)
	}
	return earlier
}
