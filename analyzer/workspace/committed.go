package workspace

import (
	"cmp"
	"context"

	"github.com/waitlint/waitlint/analyzer/internal/repo"
)

// Committed returns the files that a commit has just as they were checked, by their paths from the repository's top.
// It reports false where there is no repository, or git does not know the commit.
func (o Outcome) Committed(ctx context.Context, ref string) (map[string]bool, bool) {
	// The working folder comes first, since a chart may lie in a submodule.
	top := repo.Root(".")
	for _, chart := range o.Charts {
		top = cmp.Or(top, chart.repository)
	}
	if top == "" || ref == "" {
		return nil, false
	}
	files, err := repo.Git{Root: top}.Committed(ctx, ref)
	return files, err == nil
}
