package workspace

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// refuseNewDoubts keeps a change from hiding an error behind values that cannot be read. No error may rest on such
// a release, so the finding stays a warning. But if the same change brings both, the release has no verdict.
func (w *Workspace) refuseNewDoubts(analyses []*job) {
	for _, a := range analyses {
		if !w.isNewlyUnread(a) {
			continue
		}
		for _, other := range analyses {
			i := slices.IndexFunc(other.Verdict.Shown, func(shown model.Shown) bool {
				return restsOn(a, other, shown.Finding) && w.failsOnlyAsError(other, shown)
			})
			if i >= 0 {
				a.Result.Gaps = append(a.Result.Gaps, model.UnreadRelease.Gap(
					"this change makes that part unreadable, and adds a %s finding that may be an error; "+
						"fix the finding, or ignore it with a reason", other.Verdict.Shown[i].Rule))
				break
			}
		}
	}
}

// isNewlyUnread reports whether a part of a release cannot be read, which was not so at the base.
func (w *Workspace) isNewlyUnread(a *job) bool {
	if a.Declared == nil || a.Declared.Helm == nil || len(a.Declared.Helm.Gaps) == 0 {
		return false
	}
	base := w.baseOf(a)
	return base != nil && slices.ContainsFunc(a.Gaps(), func(gap model.Gap) bool {
		return gap.Cause == model.UnreadPart && !slices.Contains(base.Gaps, gap)
	})
}

// restsOn reports whether what was not read of a release may be all that keeps the owner's finding from being an error.
func restsOn(release, owner *job, finding model.Finding) bool {
	if release == owner && finding.Doubted {
		return true
	}
	inCycle := finding.Cycle && slices.Contains(finding.Objects, release.Declared.String())
	return inCycle && owner.Declared.Cluster == release.Declared.Cluster
}

// failsOnlyAsError reports whether a new warning lets the run pass, which it would not as an error.
func (w *Workspace) failsOnlyAsError(a *job, shown model.Shown) bool {
	asError := shown.Finding
	asError.Severity = model.Error
	isNewWarning := !shown.Existing && shown.Severity == model.Warning
	return isNewWarning && !w.Fails(shown.Finding) && w.Fails(a.Request.Filter.Graded(asError))
}
