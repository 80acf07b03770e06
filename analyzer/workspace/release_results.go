package workspace

import (
	"cmp"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/model"
)

// finishRelease adds the findings between releases, which a release has whether its chart could be checked or not.
func (w *Workspace) finishRelease(a *job) {
	d := a.Declared
	if d == nil || a.isExcluded() {
		return
	}
	if then := a.Earlier; then != nil {
		w.finishRelease(then)
		if a.pending() && then.Err != nil && a.Gaps().Status().HasVerdict() {
			const format = "the upgrade from %s was not simulated, as the release could not be checked there: %v"
			gap := model.UncheckedUpgrade.Gap(format, w.options.NewSince, then.Err)
			a.Result.Gaps = append(a.Result.Gaps, gap)
		}
	}
	a.Result.Findings = slices.Concat(d.order, a.Result.Findings)
	if inventory := a.Result.Inventory; inventory != nil {
		inventory.Assumed = slices.DeleteFunc(inventory.Assumed, func(name string) bool { return slices.Contains(d.supplied, name) })
	}
}

// finishReleaseFixes joins the fixes in the files that declare releases.
func (w *Workspace) finishReleaseFixes(analyses []*job, task Task) {
	var edits []model.Edit
	for _, a := range analyses {
		if a.Declared == nil || a.isExcluded() {
			continue
		}
		w.noteSharedValues(a)
		if task.Patch {
			a.Result.Patch, a.Result.Patched = patchOf(a, task, &edits)
		}
	}
	// Releases share files, so each has the edits of all.
	for _, a := range analyses {
		if a.Declared != nil && a.Result.Patch != nil {
			a.Result.Patch.Edits = edits
		}
	}
}

// noteSharedValues says where a fix, which was verified for one release, changes a value of others too.
func (w *Workspace) noteSharedValues(a *job) {
	for _, finding := range a.Result.Findings {
		if len(finding.Fixes) == 0 || finding.Fixes[0].Kind != model.UseValue || len(finding.Fixes[0].Edits) == 0 {
			continue
		}
		edit := finding.Fixes[0].Edits[0]
		others := 0
		reads := func(s gitops.Setting) bool { return edit.Count > 0 && s.At.File == edit.File && s.At.Line == edit.Line }
		for _, c := range w.clusters {
			for _, u := range c.Units {
				if u != a.Declared.Unit && u.Helm != nil && slices.ContainsFunc(u.Helm.Values.Settings, reads) {
					others++
				}
			}
		}
		if others > 0 {
			question := "the value also suits the " + config.Count(others, "other release") + " for which that line sets it"
			if earlier := finding.Fixes[0].Question; earlier != "" {
				finding.Fixes[0].Costs = append([]string{"also " + earlier}, finding.Fixes[0].Costs...)
			}
			finding.Fixes[0].Safe = false
			finding.Fixes[0].Question = "only if " + question
		}
	}
}

// patchOf adds the best fixes in the user's own files to the edits. A chart is shared, and so is mended on its own.
func patchOf(a *job, task Task, edits *[]model.Edit) (whole *model.Fix, mended []string) {
	number := max(task.Choice, 1)
	for _, finding := range a.Shown() {
		if len(finding.Fixes) < number || finding.Severity == model.Note && !task.FixNotes || !task.Finding.Selects(finding) {
			continue
		}
		fix := finding.Fixes[number-1]
		added := slices.DeleteFunc(slices.Clone(fix.Edits), func(edit model.Edit) bool { return slices.Contains(*edits, edit) })
		clashes := slices.ContainsFunc(added, func(edit model.Edit) bool {
			return slices.ContainsFunc(*edits, func(other model.Edit) bool { return other.File == edit.File && other.Line == edit.Line })
		})
		if (fix.Safe || fix.Verified && task.Unsafe) && len(fix.Edits) > 0 && fix.OfRelease && !clashes {
			whole = cmp.Or(whole, &model.Fix{Verified: true})
			*edits, whole.Costs = append(*edits, added...), append(whole.Costs, fix.Costs...)
			mended = append(mended, finding.Fingerprint)
		}
	}
	return whole, mended
}
