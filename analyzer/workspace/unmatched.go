package workspace

import (
	"fmt"
	"slices"
	"sync"

	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// noticeUnmatched tells of the entries of knowledge files and of `existing` that match nothing, as after a slip in
// a name. It is silent about an entry that something which this run has not seen could match.
func (w *Workspace) noticeUnmatched(analyses []*job) {
	// The entries may be for the order between releases, which no chart's result speaks for.
	if w.options.Releases {
		return
	}
	simulated := lists.Filter(analyses, func(a *job) bool { return a.Result.Inventory != nil })
	entries, patterns := unmatchedByAll(simulated)
	unseen := sync.OnceValue(func() []target { return w.unseen(analyses) })
	// The configuration also serves `waitlint releases`.
	servesReleases := sync.OnceValue(func() bool { return gitops.Declares(w.stored.configDir) })
	for _, entry := range entries {
		var isSettled bool
		if entry.File < len(w.options.Knowledge) {
			isSettled = w.sawWholeOperands(analyses)
		} else {
			isSettled = len(unseen()) == 0 && !servesReleases()
		}
		if isSettled {
			w.notices = append(w.notices, fmt.Sprintf("%s: %s matches nothing in the charts that were checked",
				w.stored.knowledge[entry.File].Name, entry))
		}
	}
	for _, pattern := range patterns {
		mayNeed := func(t target) bool { return slices.Contains(w.stored.of(t.Chart).Release.Existing, pattern) }
		if !slices.ContainsFunc(unseen(), mayNeed) && !servesReleases() {
			w.notices = append(w.notices, fmt.Sprintf("%s: the entry %q of existing matches nothing that a chart needs",
				w.stored.configFile, pattern))
		}
	}
}

// unmatchedByAll returns the knowledge entries and the patterns of `existing` that none of the charts has used.
func unmatchedByAll(analyses []*job) (entries []model.KnowledgeEntry, patterns []string) {
	var matched []string
	var unmatchedEntries [][]model.KnowledgeEntry
	for _, a := range analyses {
		unmatched := a.Result.Unmatched
		unmatchedEntries = append(unmatchedEntries, unmatched.Knowledge)
		for _, pattern := range a.Request.Release.Existing {
			if slices.Contains(unmatched.Existing, pattern) {
				patterns = lists.AppendNew(patterns, pattern)
			} else {
				matched = lists.AppendNew(matched, pattern)
			}
		}
	}
	return lists.Common(unmatchedEntries), lists.Without(patterns, matched)
}

// unseen returns the charts of the run, and those below the configuration, that were not checked in full.
func (w *Workspace) unseen(analyses []*job) []target {
	settled := map[string]bool{}
	candidates := w.search(w.stored.configDir)
	for _, a := range analyses {
		settled[a.Real] = w.sawAll(a) || a.Gaps().Has(model.NotInstallable)
		candidates = append(candidates, a.target)
	}
	return slices.DeleteFunc(candidates, func(t target) bool {
		return settled[t.Real] || t.isExcluded() && len(w.options.Exclude) == 0
	})
}

// sawWholeOperands reports whether the user chose the run's charts, and no change did, and all were rendered whole.
// A knowledge file that the command line names is meant for those charts.
func (w *Workspace) sawWholeOperands(analyses []*job) bool {
	return !w.selectedByChange && !slices.ContainsFunc(analyses, func(a *job) bool {
		return len(a.Gaps()) > 0 && !a.Gaps().Has(model.NotInstallable)
	})
}
