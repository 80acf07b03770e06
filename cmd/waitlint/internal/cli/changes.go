package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
)

func preCommitCommand() *cli.Command {
	return &cli.Command{
		Name:      "pre-commit",
		Usage:     "check the charts that a commit touches, as a pre-commit hook",
		ArgsUsage: "[FILE...]",
		Flags:     lintFlags(),
		Action:    inSession(preCommit),
	}
}

// preCommit adds the deleted files, which pre-commit never passes, to the changed ones.
func preCommit(ctx context.Context, s *session) error {
	outputs, err := outputsOf(s.flags)
	if err != nil {
		return err
	}
	git := repo.Git{Root: repo.Root(".")}
	if git.Root == "" {
		return errors.New("pre-commit needs a git repository")
	}
	deleted, err := git.Deleted(ctx, os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"))
	if err != nil {
		return err
	}
	targets := s.touched(s.search(s.shown(git.Root)), append(places(s.paths), deleted...))
	if len(targets) == 0 && !s.flags.IsSet("format") {
		return nil
	}
	return s.lintTargets(ctx, distinct(targets), outputs)
}

// ofFiles returns the charts that hold the files, or are built from them.
func (s *session) ofFiles(files []string) []target {
	var candidates []target
	searched := map[string]bool{"": true}
	for _, file := range files {
		if owner, ok := repo.Owner(file); ok {
			chart := repo.At(s.shown(owner))
			candidates = append(candidates, target{Chart: chart, excluded: s.exclusion(chart)})
		}
		if root := repo.Root(file); !searched[root] {
			searched[root] = true
			candidates = append(candidates, s.search(s.shown(root))...)
		}
	}
	selected := s.touched(distinct(candidates), places(files))
	if len(files) > 0 && len(selected) == 0 {
		s.notices = append(s.notices, "no chart holds the files given; to check rendered manifests, run: waitlint - < FILE")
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

func (s *session) touched(targets []target, changed []string) []target {
	return slices.DeleteFunc(targets, func(t target) bool { return !s.touches(t, changed) })
}

func (s *session) touches(t target, changed []string) bool {
	var valuesFiles []string
	for _, set := range s.settingsOf(t.Chart).Values {
		for _, name := range set.Files {
			valuesFiles = append(valuesFiles, s.configured(name).path)
		}
	}
	valuesFiles = append(valuesFiles, commaList[string](s.flags, "values")...)
	return t.Touched(changed) || slices.ContainsFunc(valuesFiles, func(file string) bool {
		return slices.Contains(changed, repo.Real(file))
	})
}

func (s *session) changedSince(ctx context.Context, ref string, targets []target) ([]target, error) {
	var kept []target
	changedIn := map[string][]string{}
	for _, t := range targets {
		changed, known := changedIn[t.Repo]
		if !known && t.err == nil {
			var err error
			if changed, err = s.changes(ctx, t, ref); err != nil {
				return nil, fmt.Errorf("--changed-since: %w", err)
			}
			changedIn[t.Repo] = changed
		}
		if t.err != nil || s.touches(t, changed) {
			kept = append(kept, t)
		}
	}
	return kept, nil
}

func (s *session) changes(ctx context.Context, t target, ref string) ([]string, error) {
	git, err := gitOf(t)
	if err != nil {
		return nil, err
	}
	base, err := git.MergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	s.notices = append(s.notices, fmt.Sprintf("only the charts changed since %s (%.12s) were selected", ref, base))
	return git.Changed(ctx, base)
}

func gitOf(t target) (repo.Git, error) {
	if t.Repo == "" {
		return repo.Git{}, fmt.Errorf("%s is not in a git repository", t.name())
	}
	return repo.Git{Root: t.Repo}, nil
}
