package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
)

// Git asks git about the repository at Root. It never writes and never fetches.
type Git struct {
	Root string
}

// Commit returns the commit that a ref names.
func (g Git) Commit(ctx context.Context, ref string) (string, error) {
	out, err := g.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if errors.Is(err, errNoAnswer) {
		if other := g.otherTrunk(ctx, ref); other != "" {
			return "", fmt.Errorf("git does not know %q; did you mean %q?", ref, other)
		}
		advice := g.remedy(ctx, ref, "check its spelling, or run `git fetch "+g.refspec(ctx, ref)+"`")
		return "", fmt.Errorf("git does not know %q: %s", ref, advice)
	}
	return strings.TrimSpace(out), err
}

// otherTrunk returns the remote's default branch, for a ref that calls it main where it is master, or the reverse.
func (g Git) otherTrunk(ctx context.Context, ref string) string {
	remote, branch := path.Split(ref)
	other := remote + map[string]string{"main": "master", "master": "main"}[branch]
	out, _ := g.run(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/"+remote+"HEAD")
	if strings.TrimSpace(out) != other {
		return ""
	}
	return other
}

// MergeBase returns the commit at which HEAD branched off from a ref.
func (g Git) MergeBase(ctx context.Context, ref string) (string, error) {
	commit, err := g.Commit(ctx, ref)
	if err != nil {
		return "", err
	}
	out, err := g.run(ctx, "merge-base", commit, "HEAD")
	if errors.Is(err, errNoAnswer) {
		return "", fmt.Errorf("%q and HEAD share no history: %s", ref, g.remedy(ctx, ref,
			"name a ref that this branch was created from"))
	}
	return strings.TrimSpace(out), err
}

func (g Git) remedy(ctx context.Context, ref, otherwise string) string {
	if out, _ := g.run(ctx, "rev-parse", "--is-shallow-repository"); strings.TrimSpace(out) == "true" {
		return "this clone is shallow; run `git fetch --unshallow " + g.refspec(ctx, ref) + "`, " +
			"or check out with fetch-depth: 0 on GitHub or GIT_DEPTH: 0 on GitLab"
	}
	return otherwise
}

// refspec returns the arguments of git fetch that bring a ref. Without them, a clone of a single branch fetches only that one.
func (g Git) refspec(ctx context.Context, ref string) string {
	out, _ := g.run(ctx, "remote")
	remotes := append(strings.Fields(out), "origin")
	name := ref[:strings.IndexAny(ref+"~", "~^@")]
	for _, remote := range remotes {
		if branch, tracks := strings.CutPrefix(strings.TrimPrefix(name, "refs/remotes/"), remote+"/"); tracks {
			return fmt.Sprintf("%s %s:refs/remotes/%[1]s/%[2]s", remote, branch)
		}
	}
	// A commit needs no name, and git refuses to fetch into the branch that is checked out.
	_, unknown := g.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", cmp.Or(name, "HEAD"))
	if unknown == nil || strings.Trim(name, "0123456789abcdef") == "" {
		return fmt.Sprintf("%s '+refs/heads/*:refs/remotes/%[1]s/*'", remotes[0])
	}
	return fmt.Sprintf("%s %s:%[2]s", remotes[0], name)
}

// Changed lists the paths at which the working tree differs from a commit, untracked files
// included. A rename counts under both names.
func (g Git) Changed(ctx context.Context, commit string) ([]string, error) {
	var tracked []string
	var diffErr error
	var diffing sync.WaitGroup
	diffing.Go(func() { tracked, diffErr = g.diff(ctx, commit) })
	untracked, listErr := g.paths(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	diffing.Wait()
	return append(tracked, untracked...), cmp.Or(diffErr, listErr)
}

// Deleted lists the files that the next commit deletes, or that a range of commits does.
func (g Git) Deleted(ctx context.Context, from, to string) ([]string, error) {
	if from == "" || to == "" {
		return g.diff(ctx, "--diff-filter=D", "--cached")
	}
	return g.diff(ctx, "--diff-filter=D", "--end-of-options", from+"..."+to)
}

// Knew reports whether a file was ever committed at a real path.
func (g Git) Knew(ctx context.Context, path string) bool {
	out, err := g.run(ctx, "--literal-pathspecs", "rev-list", "-1", "HEAD", "--", Relative(g.Root, path))
	return err == nil && out != ""
}

// Tracks reports whether the index has a file at a real path.
func (g Git) Tracks(ctx context.Context, path string) bool {
	out, err := g.run(ctx, "--literal-pathspecs", "ls-files", "--", Relative(g.Root, path))
	return err == nil && out != ""
}

func (g Git) diff(ctx context.Context, args ...string) ([]string, error) {
	args = append([]string{"diff", "-z", "--name-only", "--no-renames"}, args...)
	return g.paths(ctx, append(args, "--")...)
}

func (g Git) paths(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.run(ctx, args...)
	var paths []string
	for _, name := range records(out) {
		paths = append(paths, filepath.Join(g.Root, name))
	}
	return paths, err
}

func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// errNoAnswer is how git says "no": it fails without a word.
var errNoAnswer = errors.New("git failed")

func (g Git) run(ctx context.Context, args ...string) (string, error) {
	out, err := g.command(ctx, args...).Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return string(out), nil
	case !exited:
		return "", fmt.Errorf("cannot run git: %w", err)
	case len(exit.Stderr) == 0:
		return "", errNoAnswer
	}
	return "", fmt.Errorf("git: %s", bytes.TrimSpace(exit.Stderr))
}

func (g Git) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir = g.Root
	// A partial clone would otherwise fetch the files that it lacks. Older gits need the empty list of protocols.
	command.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	return command
}
