package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/repo"
)

// committed returns the charts that a commit touches, or that the commits from one ref to another do.
// It adds the deleted files, which pre-commit never passes, to the changed ones in Options.Paths.
func (w *Workspace) committed(ctx context.Context, from, to string) ([]target, error) {
	git := repo.Git{Root: repo.Root(".")}
	if git.Root == "" {
		return nil, errors.New("pre-commit needs a git repository")
	}
	deleted, err := git.Deleted(ctx, from, to)
	if err != nil {
		return nil, err
	}
	changed := append(places(w.options.Paths), deleted...)
	if w.options.Releases {
		return w.releases(ctx, []string{w.shown(git.Root)}, newChangeSet(git.Root, changed))
	}
	candidates := append(w.search(w.shown(git.Root)), w.hiddenOwners(git.Root, changed)...)
	return w.touched(distinct(candidates), changed), nil
}

// hiddenOwners returns the charts below a folder that hold changed files, and that a search passes over.
func (w *Workspace) hiddenOwners(dir string, changed []string) []target {
	if w.stored.ct.ListsFolders() {
		return nil
	}
	var found []target
	for _, file := range changed {
		if !repo.Inside(dir, file) || !strings.Contains("/"+repo.Relative(dir, filepath.Dir(file)), "/.") {
			continue
		}
		if owner, inChart := repo.Owner(file); inChart && repo.Inside(dir, owner) {
			chart := repo.At(w.shown(owner))
			found = append(found, target{Chart: chart, Err: w.exclusion(chart)})
		}
	}
	return found
}

// ofFiles returns the charts that hold the files, or are built from them.
func (w *Workspace) ofFiles(files []string) []target {
	var candidates []target
	searched := map[string]bool{"": true}
	for _, file := range files {
		if owner, ok := repo.Owner(file); ok {
			chart := repo.At(w.shown(owner))
			candidates = append(candidates, target{Chart: chart, Err: w.exclusion(chart)})
		}
		if root := repo.Root(file); !searched[root] {
			searched[root] = true
			candidates = append(candidates, w.search(w.shown(root))...)
		}
	}
	selected := w.touched(distinct(candidates), places(files))
	if len(files) > 0 && len(selected) == 0 {
		w.notices = append(w.notices, "the given files belong to no chart")
	}
	return selected
}

// places makes paths absolute. A path that is itself a link stands for the link, as in git.
func places(paths []string) []string {
	var all []string
	for _, path := range paths {
		all = append(all, filepath.Join(repo.Real(filepath.Dir(path)), filepath.Base(path)))
	}
	return all
}

// touched keeps the targets whose verdict may differ after a change. That is all of them if the settings have changed.
func (w *Workspace) touched(targets []target, changed []string) []target {
	w.selectedByChange = w.selectedByChange || len(changed) > 0
	w.noteChanges(changed)
	all := w.stored.changedBy(changed)
	var kept []target
	for _, t := range targets {
		touches := w.touches(t, changed)
		if touches || all || w.standInTouched(t, changed) {
			t.asked = touches
			kept = append(kept, t)
		}
	}
	return kept
}

// standInTouched reports whether a change is to a chart of the repository that stands in for one of the target's dependencies.
func (w *Workspace) standInTouched(t target, changed []string) bool {
	return !w.options.Fetch.Online && slices.ContainsFunc(w.catalog.Siblings(t.Chart), func(sibling string) bool {
		return slices.ContainsFunc(changed, func(file string) bool { return repo.Inside(sibling, file) })
	})
}

// touches reports whether a change is to the chart itself, or to its values.
func (w *Workspace) touches(t target, changed []string) bool {
	var valuesFiles []string
	for _, set := range w.stored.of(t.Chart).Values {
		for _, name := range set.Files {
			valuesFiles = append(valuesFiles, w.configured(name).path)
		}
	}
	if given := w.options.Values; given != nil {
		for _, file := range given.Files {
			valuesFiles = append(valuesFiles, file.Name)
		}
	}
	return t.Touched(changed) || slices.ContainsFunc(valuesFiles, func(file string) bool {
		return slices.Contains(changed, repo.Real(file))
	})
}

// changedSince keeps the targets that a change touches, and adds the changed charts in hidden folders of the operands.
func (w *Workspace) changedSince(ctx context.Context, ref string, targets []target) ([]target, error) {
	changedIn := map[string][]string{}
	readChanges := func(t target) error {
		if _, known := changedIn[t.Repo]; known {
			return nil
		}
		changed, err := w.changes(ctx, t, ref)
		if err != nil {
			return fmt.Errorf("--changed-since: %w", err)
		}
		changedIn[t.Repo] = changed
		return nil
	}
	for _, path := range w.options.paths() {
		folder := target{Chart: repo.At(path)}
		if folder.Repo == "" || !repo.IsDir(path) {
			continue
		}
		if err := readChanges(folder); err != nil {
			return nil, err
		}
		targets = append(targets, w.hiddenOwners(folder.Real, changedIn[folder.Repo])...)
	}
	var kept []target
	for _, t := range distinct(targets) {
		if t.Err != nil && !t.isExcluded() {
			kept = append(kept, t)
			continue
		}
		if err := readChanges(t); err != nil {
			return nil, err
		}
		kept = append(kept, w.touched([]target{t}, changedIn[t.Repo])...)
	}
	return kept, nil
}

// askChanged marks the charts that are as they were at the base. One that has changed counts as asked for,
// if it has no verdict.
func (w *Workspace) askChanged(ctx context.Context, analyses []*job) {
	changedIn := map[string]changeSet{}
	for _, a := range analyses {
		if a.atBase == nil || a.isExcluded() {
			continue
		}
		if _, known := changedIn[a.Repo]; !known {
			// The base has been read, so git answers. If not, nothing counts as changed.
			git := repo.Git{Root: a.Repo}
			commit, _ := w.history.commit(ctx, revision{a.Repo, w.options.NewSince, true})
			files, _ := git.Changed(ctx, commit)
			changedIn[a.Repo] = newChangeSet(a.Repo, files)
			w.noteChanges(files)
		}
		changed := changedIn[a.Repo]
		var touches bool
		if a.Declared != nil {
			touches = changed.touches(a.target)
		} else {
			touches = w.touches(a.target, changed.files)
		}
		a.asked = a.asked || touches && !a.Gaps().Status().HasVerdict()
		// Rendered manifests may come from files that git does not know.
		a.untouched = !touches && a.Manifests == nil && !w.stored.changedBy(changed.files)
	}
}

func (w *Workspace) changes(ctx context.Context, t target, ref string) ([]string, error) {
	git, err := gitOf(t)
	if err != nil {
		return nil, err
	}
	base, err := w.history.mergeBase(ctx, git.Root, ref)
	if err != nil {
		return nil, err
	}
	w.notices = append(w.notices, fmt.Sprintf("only the charts changed since %s (%.12s) were selected", ref, base))
	return git.Changed(ctx, base)
}

func gitOf(t target) (repo.Git, error) {
	if t.Repo == "" {
		return repo.Git{}, fmt.Errorf("%s is not in a git repository", t.Name())
	}
	return repo.Git{Root: t.Repo}, nil
}
