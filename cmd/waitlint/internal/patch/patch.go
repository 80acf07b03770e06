// Package patch turns the edits of fixes into a diff, or into changed files.
package patch

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
)

// Patch holds new contents for files. The zero value is empty.
type Patch struct {
	// files is keyed by real path, so that a link stays a link and its target is edited.
	files map[string]change
}

type change struct {
	before, after []byte
}

// Add takes in one chart's edits, all or none. They were worked out from the files as they
// were at the time analysed, and may touch nothing outside the boundary.
func (p *Patch) Add(edits []model.Edit, boundary string, analysed time.Time) error {
	byFile := map[string][]model.Edit{}
	for _, edit := range edits {
		path := repo.Real(edit.File)
		byFile[path] = append(byFile[path], edit)
	}
	added := map[string]change{}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		name := byFile[path][0].File
		before, err := repo.ReadFile(boundary, name)
		if err != nil {
			return err
		}
		if modifiedSince(path, analysed) {
			return changedError(name)
		}
		after, err := apply(before, byFile[path])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if other, taken := p.files[path]; taken && !bytes.Equal(other.after, after) {
			return fmt.Errorf("another chart's fix edits %s too; apply that one, and run waitlint fix again", name)
		}
		added[path] = change{before, after}
	}
	maps.Copy(added, p.files)
	p.files = added
	return nil
}

// modifiedSince passes over a time in the future, which comes from another machine's clock.
func modifiedSince(path string, then time.Time) bool {
	info, err := os.Stat(path)
	return err != nil || info.ModTime().After(then) && !info.ModTime().After(time.Now())
}

func changedError(name string) error {
	return fmt.Errorf("%s changed while waitlint was running; run it again", name)
}

// Files lists the real paths of the files that the patch changes.
func (p *Patch) Files() []string { return slices.Sorted(maps.Keys(p.files)) }

// Diff returns the patch with its paths spelt from dir. It has no "diff --git" lines, with
// which git apply would read paths from the top of the repository.
func (p *Patch) Diff(dir string) string {
	var diff strings.Builder
	for _, path := range p.Files() {
		name, file := repo.Relative(dir, path), p.files[path]
		diff.WriteString(udiff.Unified(label("a/"+name), label("b/"+name), string(file.before), string(file.after)))
	}
	return diff.String()
}

// label spells a file's name as git does in a diff's header.
func label(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return `"` + octal(name) + `"`
	}
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

func octal(name string) string {
	var quoted strings.Builder
	for _, char := range []byte(name) {
		if char < ' ' || char == '"' || char == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, char)
		} else {
			quoted.WriteByte(char)
		}
	}
	return quoted.String()
}
