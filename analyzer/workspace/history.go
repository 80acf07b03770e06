package workspace

import (
	"context"
	"os"

	"github.com/waitlint/waitlint/analyzer/internal/repo"
)

// history holds the earlier revisions that a run has copied out of git. The zero value is ready.
type history struct {
	mergeBases map[revision]string
	snapshots  map[revision]*repo.Snapshot
	settings   map[*repo.Snapshot]*stored
	scratch    []string
}

// revision is a ref of a repository. With forkPoint, it is where HEAD left that ref.
type revision struct {
	root, ref string
	forkPoint bool
}

func (h *history) snapshot(ctx context.Context, t target, ref string, forkPoint bool) (*repo.Snapshot, error) {
	key := revision{t.Repo, ref, forkPoint}
	if known := h.snapshots[key]; known != nil {
		return known, nil
	}
	git, err := gitOf(t)
	if err != nil {
		return nil, err
	}
	commit, err := h.commit(ctx, key)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "waitlint-")
	if err != nil {
		return nil, err
	}
	h.scratch = append(h.scratch, dir)
	snapshot, err := git.Snapshot(ctx, commit, dir)
	if err != nil {
		return nil, err
	}
	if h.snapshots == nil {
		h.snapshots = map[revision]*repo.Snapshot{}
		h.settings = map[*repo.Snapshot]*stored{}
	}
	h.snapshots[key] = snapshot
	return snapshot, nil
}

// commit falls back to the ref itself, as a shallow clone may hold that and no common history.
func (h *history) commit(ctx context.Context, r revision) (string, error) {
	if r.forkPoint {
		if base, err := h.mergeBase(ctx, r.root, r.ref); err == nil {
			return base, nil
		}
	}
	return repo.Git{Root: r.root}.Commit(ctx, r.ref)
}

// mergeBase returns the commit at which HEAD branched off from a ref.
func (h *history) mergeBase(ctx context.Context, root, ref string) (string, error) {
	key := revision{root, ref, true}
	if known := h.mergeBases[key]; known != "" {
		return known, nil
	}
	base, err := repo.Git{Root: root}.MergeBase(ctx, ref)
	if err != nil {
		return "", err
	}
	if h.mergeBases == nil {
		h.mergeBases = map[revision]string{}
	}
	h.mergeBases[key] = base
	return base, nil
}

func (h *history) remove() {
	for _, dir := range h.scratch {
		_ = os.RemoveAll(dir)
	}
}
