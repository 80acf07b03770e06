package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/accept"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/patch"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// writeBaseline accepts the findings. It keeps the entries that this run could not have seen.
func (w *Workspace) writeBaseline(file string, analyses []*job) error {
	accepted := 0
	baseline := &w.stored.baseline
	for _, a := range analyses {
		key := w.stored.baselineKey(a.target)
		var entries []config.Entry
		for _, finding := range a.Result.Findings {
			if !a.Request.Filter.Silences(finding) {
				entries = append(entries, config.EntryOf(key, finding))
			}
		}
		accepted += len(entries)
		if !w.sawAll(a) {
			entries = accept.Renewed(baseline.Of(key), entries, a.Result.Findings)
		}
		others := slices.DeleteFunc(baseline.Findings, func(entry config.Entry) bool {
			return entry.Chart == key && !w.options.Rules.LeavesOut(entry.Rule)
		})
		baseline.Findings = slices.Concat(others, entries)
		w.applyFilter(a)
	}
	data, err := config.EncodeBaseline(baseline.Findings)
	if err != nil {
		return err
	}
	w.notices = append(w.notices, fmt.Sprintf("wrote %s, which accepts %s of this run", file, config.Count(accepted, "finding")))
	return patch.WriteFile(file, data)
}

func (w *Workspace) noticeOldBaseline() {
	if file := w.stored.baselineFile; slices.ContainsFunc(w.stored.baseline.Findings, config.Entry.AcceptsAnyImpact) {
		w.notices = append(w.notices, fmt.Sprintf(
			"%s has entries in the old format, which also hide new findings with the same cause; "+
				"renew them with --write-baseline %[1]s", file))
	}
}

// sawAll reports whether a chart was checked as the repository sets it up. Only then does the
// absence of a finding say that its ignore is of no use.
func (w *Workspace) sawAll(a *job) bool {
	narrowed := w.options.Values != nil || len(w.options.Release.Deployers) > 0 || len(w.options.Release.Actions) > 0
	return !narrowed && a.pending() && len(a.Gaps()) == 0
}

func (w *Workspace) noticeUnused(analyses []*job) {
	advice := "remove it"
	if w.options.NewSince == "" && w.options.From == "" {
		advice += ", unless it is for the upgrade from an earlier version, which this run did not simulate"
	}
	for i, ignore := range w.stored.config.Ignore {
		if w.unused(ignore, analyses) {
			w.notices = append(w.notices, fmt.Sprintf("unused ignore: entry %d (%s) matches no finding; %s", i+1, ignore, advice))
		}
	}
	for _, a := range analyses {
		stale := accept.Stale(a.Result.Findings, a.Request.Filter.Baseline)
		if len(stale) > 0 && w.sawAll(a) {
			a.Notices = append(a.Notices,
				fmt.Sprintf("the baseline lists %s that the chart no longer has; renew it with --write-baseline",
					config.Count(len(stale), "finding")))
		}
	}
}

// noticeIdleEntries counts every chart below the configuration, and not only those of this run.
func (w *Workspace) noticeIdleEntries(analyses []*job) {
	if len(w.stored.config.Charts) == 0 {
		return
	}
	var charts []string
	for _, a := range analyses {
		charts = append(charts, w.stored.configKey(a.Chart))
	}
	found, _ := repo.Find(w.stored.configDir)
	for _, entry := range w.stored.config.Charts {
		// An archive or a chart in a hidden folder can be named, though no search finds it.
		named, _ := filepath.Glob(filepath.Join(w.stored.configDir, entry.Path))
		found = append(found, slices.DeleteFunc(named, func(path string) bool { return !repo.IsChart(path) && !repo.IsArchive(path) })...)
	}
	for _, path := range found {
		charts = append(charts, w.stored.configKey(repo.At(path)))
	}
	w.notices = append(w.notices, w.stored.config.IdleEntries(charts)...)
}

// unused reports whether an ignore matched nothing, though every chart that it covers was checked.
func (w *Workspace) unused(ignore config.Ignore, analyses []*job) bool {
	// A run on charts sees no finding of a release, and one on releases not every chart.
	if w.options.Releases || strings.HasPrefix(ignore.Rule, "release-") {
		return false
	}
	for _, a := range analyses {
		matches := func(finding model.Finding) bool { return a.Request.Filter.Matches(ignore, finding) }
		if ignore.Covers(w.stored.configKey(a.Chart)) && slices.ContainsFunc(a.Result.Findings, matches) {
			return false
		}
	}
	if !slices.ContainsFunc(analyses, func(a *job) bool { return w.sawAll(a) && repo.Inside(w.stored.configDir, a.Real) }) {
		return false
	}
	return !slices.ContainsFunc(w.unseen(analyses), func(t target) bool { return ignore.Covers(w.stored.configKey(t.Chart)) })
}
