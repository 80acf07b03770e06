package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/internal/spelling"
	"github.com/waitlint/waitlint/analyzer/model"
)

// targets returns the charts that the operands and --changed-since select.
func (w *Workspace) targets(ctx context.Context) ([]target, error) {
	if err := checkLinks(w.options.operandsToRead()...); err != nil {
		return nil, err
	}
	defer w.options.NewMeter("finding the charts", 0).Clear()
	if w.options.Releases {
		return w.releases(ctx, w.options.paths(), changeSet{})
	}
	var all []target
	var files []string
	for _, path := range w.options.paths() {
		remote, err := w.options.remote(path, w.options.Version)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		switch {
		case remote != nil:
			all = append(all, remoteTarget(remote))
		case path == check.Stdin:
			files = append(files, path)
		case err != nil && !wasCommitted(ctx, path):
			all = append(all, w.missing(path, err))
		case len(w.options.Paths) == 0 && repo.IsChart(path) && w.cwd == w.stored.configDir:
			// A repository that is one chart can exclude that too.
			all = append(all, target{Chart: repo.At(path), Err: w.exclusion(repo.At(path))})
		case err == nil && (repo.IsChart(path) || !info.IsDir() && repo.IsArchive(path)):
			all = append(all, target{Chart: repo.At(path), asked: len(w.options.Paths) > 0})
		case err == nil && info.IsDir():
			all = append(all, w.searchOperand(path)...)
		default:
			files = append(files, path)
		}
	}
	all = distinct(append(all, w.ofOperands(ctx, files)...))
	if len(all) == 1 {
		all[0].alone = true
	}
	if ref := w.options.ChangedSince; ref != "" {
		return w.changedSince(ctx, ref, all)
	}
	return all, nil
}

// wasCommitted tells a deleted file, as git diff --name-only lists one, from a slip of the keys.
func wasCommitted(ctx context.Context, path string) bool {
	root := repo.Root(path)
	return root != "" && repo.Git{Root: root}.Knew(ctx, repo.Real(path))
}

func (w *Workspace) missing(path string, err error) target {
	if !os.IsNotExist(err) {
		return target{Chart: repo.At(path), Err: repo.Plain(err)}
	}
	hint := ""
	if command, ok := spelling.Nearest(path, w.options.Commands); ok {
		hint = fmt.Sprintf("; did you mean the command %q?", command)
	} else if strings.Contains(path, "://") {
		hint = "; --fetch takes only https://, http:// and oci:// addresses"
	}
	return target{Chart: repo.At(path), Err: fmt.Errorf("no such file or folder%s", hint)}
}

// searchOperand is search, but finding nothing is a failure unless only changes were asked for.
func (w *Workspace) searchOperand(dir string) []target {
	found := w.search(dir)
	if len(found) == 0 && w.options.ChangedSince != "" && gitops.Declares(repo.Real(dir)) {
		w.notices = append(w.notices, dir+" has no chart, but it declares releases, which `waitlint releases` checks")
	}
	if len(found) > 0 || w.options.ChangedSince != "" {
		return found
	}
	hint := ""
	var instead Instead
	if owner, ok := repo.Owner(filepath.Join(dir, "file")); ok {
		instead.Chart = w.shown(owner)
		hint = "; it is part of the chart " + instead.Chart
	} else if gitops.Declares(repo.Real(dir)) {
		instead.Releases = true
		hint = "; it declares releases, which `waitlint releases` checks"
	}
	err := fmt.Errorf("found no chart: there is no Chart.yaml at or below this folder%s", hint)
	return []target{{Chart: repo.At(dir), Err: err, instead: instead}}
}

// search finds the charts below a folder, as far as ct.yaml and the configuration allow.
func (w *Workspace) search(dir string) []target {
	folders := []string{dir}
	if repo.Real(dir) == w.stored.ctDir {
		var err error
		folders, err = w.stored.ct.Folders(dir)
		if err != nil {
			return []target{{Chart: repo.At(dir), Err: err}}
		}
	}
	var found []target
	for _, folder := range folders {
		paths, err := repo.Find(folder)
		// ct.yaml may list a folder that has no chart yet, and so is not in git.
		if err != nil && repo.IsDir(folder) {
			found = append(found, target{Chart: repo.At(folder), Err: fmt.Errorf("the search is incomplete: %w", err)})
		}
		for _, path := range paths {
			chart := repo.At(path)
			found = append(found, target{Chart: chart, Err: w.exclusion(chart)})
		}
	}
	return found
}

func (w *Workspace) exclusion(chart repo.Chart) error {
	if err := w.usersExclusion(chart); err != nil {
		return err
	}
	if w.stored.ct.Excludes(chart) {
		return model.Excluded.Excuse("excluded in chart-testing's configuration")
	}
	return nil
}

// distinct keeps one target for each place, and prefers one that is to be checked.
func distinct(targets []target) []target {
	var kept []target
	index := map[string]int{}
	for _, next := range targets {
		place := cmp.Or(next.Real, next.Path)
		if next.Remote != nil {
			place = next.Remote.String()
		}
		i, seen := index[place]
		if !seen {
			index[place] = len(kept)
			kept = append(kept, next)
			continue
		}
		asked := next.asked || kept[i].asked
		if kept[i].isExcluded() {
			kept[i] = next
		}
		kept[i].asked = asked
	}
	return slices.Clip(kept)
}
