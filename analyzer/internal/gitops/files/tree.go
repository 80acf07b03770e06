// Package files reads a repository's files as YAML and as Kubernetes objects, and knows the line of every field.
// It also edits those lines. It knows nothing of any GitOps tool.
//
// A name is a path from the repository's root, with slashes. Nothing outside the repository is ever read.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/waitlint/waitlint/analyzer/internal/boundary"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
)

// ErrMissing completes a sentence that starts with a name.
var ErrMissing = errors.New("is not in the repository")

const byteOrderMark = "\ufeff"

// Repository says where the files are.
type Repository struct {
	// Dir holds the files. It is Root, or a copy of an earlier commit.
	Dir string
	// Root is the top of the working tree.
	Root string
	// From is the folder that the paths in a report start from.
	From string
	// Extra holds files that are not on disk, or replaces those that are.
	Extra map[string][]byte
}

// ShownPath returns the path that a report shows for a name.
func (r Repository) ShownPath(name string) string {
	return repo.Relative(r.From, filepath.Join(r.Root, name))
}

// NameOf returns the name of a path that a report shows.
func (r Repository) NameOf(shown string) string {
	return repo.Relative(r.Root, filepath.Join(r.From, shown))
}

// OnDisk returns the absolute path at which a name is read.
func (r Repository) OnDisk(name string) string { return filepath.Join(r.Dir, name) }

// Tree reads the repository's files, each of them once. It is not safe for concurrent use.
type Tree struct {
	Repository
	files map[string]*File
	// stats holds nil for a name that does not exist. kustomize asks about each path many times.
	stats map[string]fs.FileInfo
}

// NewTree returns a tree that has read nothing yet.
func NewTree(repository Repository) *Tree {
	return &Tree{Repository: repository, files: map[string]*File{}, stats: map[string]fs.FileInfo{}}
}

// With returns a tree in which some files have other content.
func (t *Tree) With(changed map[string][]byte) *Tree {
	edited := &Tree{Repository: t.Repository, files: maps.Clone(t.files), stats: t.stats}
	edited.Extra = map[string][]byte{}
	maps.Copy(edited.Extra, t.Extra)
	maps.Copy(edited.Extra, changed)
	for name := range changed {
		delete(edited.files, name)
	}
	return edited
}

// File returns a file, whose Err says why it could not be read.
func (t *Tree) File(name string) *File {
	name = path.Clean(name)
	if known := t.files[name]; known != nil {
		return known
	}
	f := &File{Name: name, Shown: t.ShownPath(name)}
	t.files[name] = f
	data, isExtra := t.Extra[name]
	var err error
	if !isExtra {
		data, err = repo.ReadFile(t.Dir, t.OnDisk(name))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.Err = fmt.Errorf("%s %w", f.Shown, ErrMissing)
	case err != nil:
		f.Err = errors.New(strings.ReplaceAll(err.Error(), t.OnDisk(name), f.Shown))
	default:
		f.hasByteOrderMark = bytes.HasPrefix(data, []byte(byteOrderMark))
		f.Data, _, f.Err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return f
}

func (t *Tree) stat(name string) fs.FileInfo {
	info, known := t.stats[name]
	if !known {
		info, _ = boundary.Dir(t.Dir).Stat(t.OnDisk(name)) // what cannot be reached does not exist
		t.stats[name] = info
	}
	return info
}

// IsOnDisk is false for what is only in Extra, such as the standard input.
func (t *Tree) IsOnDisk(name string) bool { return t.stat(name) != nil }

// Exists reports whether a name is a file or a folder.
func (t *Tree) Exists(name string) bool { return t.IsOnDisk(name) || t.Extra[name] != nil }

// IsDir reports whether a name is a folder.
func (t *Tree) IsDir(name string) bool {
	info := t.stat(name)
	return info != nil && info.IsDir()
}

// IsChart reports whether a folder holds a Helm chart.
func (t *Tree) IsChart(dir string) bool { return t.Exists(path.Join(dir, "Chart.yaml")) }

// Walk visits all that lies below a folder, in the order of the names. It enters a folder if visit returns true.
func (t *Tree) Walk(dir string, visit func(name string, isDir bool) bool) {
	entries, _ := boundary.Dir(t.Dir).ReadDir(t.OnDisk(dir)) // a file has nothing below it
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if visit(name, entry.IsDir()) && entry.IsDir() {
			t.Walk(name, visit)
		}
	}
}

// Glob returns the names that match a pattern. A name without wildcards is returned whether it exists or not.
func (t *Tree) Glob(pattern string) []string {
	if !IsPattern(pattern) {
		return []string{pattern}
	}
	names, _ := fs.Glob(boundary.Dir(t.Dir).FS(), pattern) // a malformed pattern matches nothing
	return names
}

// GlobDeep is Glob with "**", which crosses any number of folders.
func (t *Tree) GlobDeep(pattern string) []string {
	if !IsPattern(pattern) {
		return []string{pattern}
	}
	// A malformed pattern matches nothing.
	names, _ := doublestar.Glob(boundary.Dir(t.Dir).FS(), pattern, doublestar.WithNoFollow())
	return names
}

// IsHidden reports whether a name lies in a folder that starts with a dot.
func IsHidden(name string) bool {
	dir, _ := path.Split(name)
	return strings.Contains("/"+dir, "/.")
}

// IsPattern reports whether a name has wildcards.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?[") }

// IsYAML goes by a file's extension.
func IsYAML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}

// Below reports whether a name is dir, or lies in it.
func Below(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// BelowAny is Below for several folders.
func BelowAny(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Below(dir, name) })
}

// ClusterFolder returns the folder right below clusters/ that a folder is or lies in, or "".
func ClusterFolder(dir string) string {
	folders := strings.Split(dir, "/")
	if at := slices.Index(folders, "clusters"); at >= 0 && at+1 < len(folders) {
		return path.Join(folders[:at+2]...)
	}
	return ""
}

// FromRoot makes a name of a path that starts at the root, with or without a slash.
func FromRoot(name string) string { return path.Join(".", name) }

// Rebase moves a name from below one folder to below another.
func Rebase(name, from, to string) string {
	if from == "." {
		return path.Join(to, name)
	}
	return path.Join(to, name[len(from):])
}
