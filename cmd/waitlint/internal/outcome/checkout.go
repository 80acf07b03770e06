package outcome

import (
	"context"

	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// Linked returns the view with what its reports need to link to the lines on a code host.
func (view View) Linked(ctx context.Context, found workspace.Outcome, site report.Site) View {
	checkout := checkoutOf(ctx, found, view(FromRepository).Files(), site)
	return func(spell Speller) report.Report {
		whole := view(spell)
		whole.Site = site
		whole.Checkout = checkout
		return whole
	}
}

// checkoutOf asks git which of the files are not at the site's head as they were checked.
func checkoutOf(ctx context.Context, found workspace.Outcome, files []string, site report.Site) report.Checkout {
	var checkout report.Checkout
	if len(files) == 0 {
		return checkout
	}
	atHead, headKnown := found.Committed(ctx, site.Head)
	// A shallow clone of a merge commit lacks the head.
	atMerge, mergeKnown := found.Committed(ctx, site.Merge)
	if !headKnown && !mergeKnown {
		var inRepository bool
		if atHead, inRepository = found.Committed(ctx, "HEAD"); !inRepository {
			return checkout
		}
	}
	for _, file := range files {
		switch {
		case atHead[file]:
		case atMerge[file]:
			checkout.MergeCommit = site.Merge
			checkout.Merged = append(checkout.Merged, file)
		default:
			checkout.Uncommitted = append(checkout.Uncommitted, file)
		}
	}
	return checkout
}
