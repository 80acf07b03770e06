package workspace

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// ofOperands makes one release of the files that are rendered manifests. Any other selects the charts that it is part of.
func (w *Workspace) ofOperands(ctx context.Context, files []string) []target {
	var manifests, empty, others []string
	for _, file := range files {
		switch kindOfFile(file) {
		case manifestsFile:
			manifests = append(manifests, filepath.Clean(file))
		case emptyFile:
			empty = append(empty, file)
		case otherFile:
			others = append(others, file)
		}
	}
	switch {
	case slices.Contains(manifests, check.Stdin):
		return append(w.ofFiles(others), w.manifestsTarget(manifests))
	case len(others) == 0 && len(files) > 0:
		// An empty file is what a command leaves that has failed, or that had no hooks to print.
		return []target{w.manifestsTarget(append(manifests, empty...))}
	}
	// The manifests in a list of changed files are pieces of anything, and no release.
	targets := w.ofFiles(files)
	if len(targets) == 0 && len(others) > 0 && !slices.ContainsFunc(others, func(file string) bool { return mayBeChanged(ctx, file) }) {
		return []target{w.manifestsTarget(files)}
	}
	for _, file := range manifests {
		if _, inChart := repo.Owner(file); !inChart {
			targets = append(targets, target{Chart: repo.At(file), Err: amongOthers})
		}
	}
	return targets
}

var amongOthers = model.Excluded.Excuse(
	"it holds rendered manifests, and was named with other files; pass it alone to check it")

// mayBeChanged tells a name from a list of changed files from the saved output of a command, which has to be read.
func mayBeChanged(ctx context.Context, file string) bool {
	if !slices.Contains(manifestsExtensions, strings.ToLower(filepath.Ext(file))) {
		return true
	}
	root := repo.Root(file)
	return root != "" && (wasCommitted(ctx, file) || repo.Git{Root: root}.Tracks(ctx, repo.Real(file)))
}

var manifestsExtensions = []string{".yaml", ".yml", ".json", ".txt"}

var (
	helmTemplateOutput = regexp.MustCompile(`\A\s*(---\s+)?# Source: `)
	helmGetAllOutput   = regexp.MustCompile(`(?ms)^NAME: .*^REVISION: \d.*^(HOOKS|COMPUTED VALUES|USER-SUPPLIED VALUES):`)
	templatePath       = regexp.MustCompile(`(^|/)(templates|crds)/`)
	yamlStart          = regexp.MustCompile(`\A(\s|#.*\n)*(---|[\w.-]+:\s)`)
	yamlAPIVersion     = regexp.MustCompile(`(?m)^apiVersion:`)
	yamlKind           = regexp.MustCompile(`(?m)^(kind|items):`)
	jsonAPIVersion     = regexp.MustCompile(`(?s)\A(\s|---|#[^\n]*\n)*[{\[].*\bapiVersion"?\s*:`)
	jsonKind           = regexp.MustCompile(`\bkind"?\s*:`)
)

type fileKind int

const (
	otherFile fileKind = iota
	emptyFile
	manifestsFile
)

func kindOfFile(path string) fileKind {
	info, err := os.Stat(path)
	switch {
	case isStream(path):
		return manifestsFile
	case err != nil || !info.Mode().IsRegular():
		return otherFile
	}
	head := headOf(path)
	fromHelm := helmTemplateOutput.Match(head) || helmGetAllOutput.Match(head)
	if owner, inChart := repo.Owner(path); inChart {
		if fromHelm && !templatePath.MatchString(repo.Relative(owner, repo.Real(path))) {
			return manifestsFile
		}
		return otherFile
	}
	// Other text, such as a README, can quote a manifest.
	namedSo := slices.Contains(manifestsExtensions, strings.ToLower(filepath.Ext(path)))
	isYAML := (namedSo || yamlStart.Match(head)) && yamlAPIVersion.Match(head) && yamlKind.Match(head)
	isJSON := jsonAPIVersion.Match(head) && jsonKind.Match(head)
	switch {
	case fromHelm || isYAML || isJSON:
		return manifestsFile
	case namedSo && len(bytes.TrimSpace(head)) == 0:
		return emptyFile
	}
	return otherFile
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return path == check.Stdin || err == nil && info.Mode()&os.ModeNamedPipe != 0
}

// headOf returns the start of a file's text. One that cannot be read has none.
func headOf(path string) []byte {
	const enough = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), enough))
	return head
}

// manifestsTarget reads the files of one release. It goes by the name of the first.
func (w *Workspace) manifestsTarget(paths []string) target {
	t := target{Chart: repo.Chart{Path: paths[0]}}
	// A stream has no place in a repository.
	if !slices.ContainsFunc(paths, isStream) {
		t.Chart = repo.At(t.Path)
	}
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		data, err := w.readManifests(path)
		t.Manifests = append(t.Manifests, check.Manifests{Path: path, Name: target{Chart: repo.Chart{Path: path}}.Name(), Data: data})
		t.Err = errors.Join(t.Err, err)
	}
	return t
}

func (w *Workspace) readManifests(path string) ([]byte, error) {
	if path == check.Stdin {
		return w.options.Manifests, nil
	}
	file, err := repo.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return repo.ReadAll(path, file, maxManifests)
}

// checkRendered refuses the options that only a chart's templates could answer to.
func (w *Workspace) checkRendered(task Task) error {
	switch {
	case task.Patch:
		return errors.New("fix edits a chart's files, so it cannot take rendered manifests")
	case w.options.Values != nil || w.options.FromValues != nil && w.options.From == "" || task.ExploreBudget > 0:
		return errors.New("the manifests are rendered already, so values and --explore do not apply")
	}
	return nil
}

// earlierManifests returns the analysis of the same files at the base of a comparison, if any of them was there.
func earlierManifests(ctx context.Context, snapshot *repo.Snapshot, now *job) *job {
	then := &job{target: now.target, Request: now.Request}
	then.Request.Chart.Manifests = nil
	for _, file := range now.Manifests {
		if data, existed := snapshot.File(ctx, file.Path); existed {
			file.Data = data
			then.Request.Chart.Manifests = append(then.Request.Chart.Manifests, file)
		}
	}
	if then.Request.Chart.Manifests == nil {
		return nil
	}
	return then
}
