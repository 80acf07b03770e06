package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/check"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/config"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
)

// target is a chart that the report will name.
type target struct {
	repo.Chart
	// excluded says why it is to be skipped, and err why it cannot be checked.
	excluded string
	err      error
}

// name is how reports spell the target.
func (t target) name() string {
	if t.Path == check.Stdin {
		return "stdin"
	}
	return filepath.ToSlash(t.Path)
}

// targets returns the charts that the operands and --changed-since select.
func (s *session) targets(ctx context.Context) ([]target, error) {
	paths := s.paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var all []target
	var files []string
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case path == check.Stdin:
			all = append(all, target{Chart: repo.Chart{Path: path}})
		case err != nil && !wasCommitted(ctx, path):
			all = append(all, s.missing(path, err))
		case err == nil && (repo.IsChart(path) || !info.IsDir() && repo.IsArchive(path)):
			all = append(all, target{Chart: repo.At(path)})
		case err == nil && info.IsDir():
			all = append(all, s.searchOperand(path)...)
		default:
			files = append(files, path)
		}
	}
	all = distinct(append(all, s.ofFiles(files)...))
	if ref := s.flags.String("changed-since"); ref != "" {
		return s.changedSince(ctx, ref, all)
	}
	return all, nil
}

// wasCommitted tells a deleted file, as git diff --name-only lists one, from a slip of the keys.
func wasCommitted(ctx context.Context, path string) bool {
	root := repo.Root(path)
	return root != "" && repo.Git{Root: root}.Knew(ctx, repo.Real(path))
}

func (s *session) missing(path string, err error) target {
	if !os.IsNotExist(err) {
		return target{Chart: repo.At(path), err: repo.Plain(err)}
	}
	hint := ""
	if command, ok := config.Nearest(path, commandNames(s.flags.App)); ok {
		hint = fmt.Sprintf("; did you mean the command %q?", command)
	} else if strings.Contains(path, "://") {
		hint = "; waitlint never uses the network, so fetch the chart with helm pull"
	}
	return target{Chart: repo.At(path), err: fmt.Errorf("no such file or folder%s", hint)}
}

// searchOperand is search, but finding nothing is a failure unless only changes were asked for.
func (s *session) searchOperand(dir string) []target {
	found := s.search(dir)
	if len(found) > 0 || s.flags.String("changed-since") != "" {
		return found
	}
	hint := ""
	if owner, ok := repo.Owner(filepath.Join(dir, "file")); ok {
		hint = "; it is part of the chart " + s.shown(owner)
	}
	return []target{{Chart: repo.At(dir), err: fmt.Errorf("found no chart: there is no Chart.yaml at or below this folder%s", hint)}}
}

// search finds the charts below a folder, as far as ct.yaml and the configuration allow.
func (s *session) search(dir string) []target {
	folders := []string{dir}
	if repo.Real(dir) == s.stored.ctDir {
		var err error
		if folders, err = s.stored.ct.Folders(dir); err != nil {
			return []target{{Chart: repo.At(dir), err: err}}
		}
	}
	var found []target
	for _, folder := range folders {
		paths, err := repo.Find(folder)
		// ct.yaml may list a folder that has no chart yet, and so is not in git.
		if err != nil && repo.IsDir(folder) {
			found = append(found, target{Chart: repo.At(folder), err: fmt.Errorf("the search is incomplete: %w", err)})
		}
		for _, path := range paths {
			chart := repo.At(path)
			found = append(found, target{Chart: chart, excluded: s.exclusion(chart)})
		}
	}
	return found
}

func (s *session) exclusion(chart repo.Chart) string {
	switch {
	case s.stored.config.Excludes(s.stored.configKey(chart)):
		return "excluded in waitlint's configuration"
	case s.stored.ct.Excludes(chart):
		return "excluded in chart-testing's configuration"
	}
	return ""
}

// distinct keeps one target for each place, and prefers one that is to be checked.
func distinct(targets []target) []target {
	var kept []target
	index := map[string]int{}
	for _, next := range targets {
		place := cmp.Or(next.Real, next.Path)
		if i, seen := index[place]; !seen {
			index[place], kept = len(kept), append(kept, next)
		} else if next.excluded == "" && kept[i].excluded != "" {
			kept[i] = next
		}
	}
	return slices.Clip(kept)
}
