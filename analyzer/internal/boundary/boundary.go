// Package boundary reads the paths that a repository's files name. The repository may be a stranger's,
// so such a path must not lead out of it, nor into .git, where CI jobs keep their token.
package boundary

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// GitFolder is never read.
const GitFolder = ".git"

// The reasons for which a path is refused. They come wrapped in an fs.PathError.
var (
	ErrOutside    = errors.New("it leads outside the repository (or the folder, where there is no repository)")
	ErrInGit      = errors.New("it leads into .git, which waitlint never reads")
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("the file is too large")
)

// Dir is the folder that paths have to stay in. It is absolute, and free of links.
type Dir string

// Holds reports whether an absolute path that is free of links is one of the folder's working files.
func (d Dir) Holds(path string) bool {
	_, err := d.local(path)
	return err == nil
}

func (d Dir) local(path string) (string, error) {
	relative, err := filepath.Rel(string(d), path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", ErrOutside
	}
	// Some file systems ignore case.
	if slices.Contains(strings.Split(strings.ToLower(relative), string(filepath.Separator)), GitFolder) {
		return "", ErrInGit
	}
	return relative, nil
}

// Resolve follows the links in an absolute path. It refuses a path outside whether that exists or not,
// so that an error tells nothing about the machine.
func (d Dir) Resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		resolved = Real(path)
	}
	if _, refusal := d.local(resolved); refusal != nil {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: refusal}
	}
	return resolved, err
}

// Real resolves the links in an absolute path, as far as it exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	const longest = 1024
	if parent := filepath.Dir(path); parent != path && len(path) <= longest {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// inRoot runs an operation through os.Root, which holds even if a link changes after Resolve has looked.
func inRoot[T any](d Dir, path string, operation func(root *os.Root, name string) (T, error)) (T, error) {
	var none T
	resolved, err := d.Resolve(path)
	if err != nil {
		return none, err
	}
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return none, err
	}
	defer func() { _ = root.Close() }()
	name, _ := d.local(resolved)
	return operation(root, name)
}

// Stat describes what an absolute path leads to.
func (d Dir) Stat(path string) (fs.FileInfo, error) { return inRoot(d, path, (*os.Root).Stat) }

// ReadDir lists a folder by name, without .git.
func (d Dir) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := inRoot(d, path, func(root *os.Root, name string) ([]fs.DirEntry, error) {
		return fs.ReadDir(root.FS(), filepath.ToSlash(name))
	})
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), GitFolder) }), err
}

// ReadFile reads a regular file of at most limit bytes.
func (d Dir) ReadFile(path string, limit int64) ([]byte, error) {
	return inRoot(d, path, func(root *os.Root, name string) ([]byte, error) {
		return Folder{root}.ReadFile(name, limit)
	})
}

// Folder is an open folder inside a Dir. Reading its files spares looking at each part of their paths again.
type Folder struct{ root *os.Root }

// Open opens a folder, which the caller has to close.
func (d Dir) Open(path string) (Folder, error) {
	root, err := inRoot(d, path, (*os.Root).OpenRoot)
	return Folder{root}, err
}

// Close closes the folder.
func (f Folder) Close() error { return f.root.Close() }

// ReadFile reads a regular file of at most limit bytes. Its name must be free of links.
func (f Folder) ReadFile(name string, limit int64) ([]byte, error) {
	// Opening a named pipe would block, so look first.
	info, err := f.root.Lstat(name)
	path := filepath.Join(f.root.Name(), name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	case info.Size() > limit:
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return f.root.ReadFile(name)
}

// FS returns the folder for fs.Glob, which lists it but opens no file.
func (d Dir) FS() fs.FS { return listing{d} }

type listing struct{ dir Dir }

func (l listing) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (l listing) Stat(name string) (fs.FileInfo, error) {
	return l.dir.Stat(filepath.Join(string(l.dir), name))
}

func (l listing) ReadDir(name string) ([]fs.DirEntry, error) {
	return l.dir.ReadDir(filepath.Join(string(l.dir), name))
}
