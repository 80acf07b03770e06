package repo

import (
	"context"
)

// Committed returns the files that a commit has just as the working tree does, by their paths from the top.
func (g Git) Committed(ctx context.Context, ref string) (map[string]bool, error) {
	commit, err := g.Commit(ctx, ref)
	if err != nil {
		return nil, err
	}
	blobs, err := g.blobs(ctx, commit)
	if err != nil {
		return nil, err
	}
	changed, err := g.diff(ctx, commit)
	if err != nil {
		return nil, err
	}
	files := map[string]bool{}
	for _, file := range blobs {
		files[file.path] = true
	}
	for _, path := range changed {
		delete(files, Relative(g.Root, path))
	}
	return files, nil
}
