package repo

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/boundary"
)

// This file handles the paths that the user names. They may lie anywhere, but whoever wrote the
// repository may have put a link in the place of one.

// Open opens a file that the user names, which may be a pipe.
func Open(path string) (*os.File, error) {
	if err := CheckReadable(path); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	return file, Plain(err)
}

// ReadAny reads a file that the user names.
func ReadAny(path string) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ReadAll(path, file, maxFileSize)
}

// CheckReadable refuses a path that a repository's link takes out of that repository, or into .git.
func CheckReadable(path string) error {
	link, root := heldLink(path)
	if link != "" && !boundary.Dir(root).Holds(Real(path)) {
		return fmt.Errorf("%s is a link that leads out of the repository's files; name its target instead",
			Relative(Real("."), link))
	}
	return nil
}

// CheckWritable refuses a path that goes through any link which a repository holds.
func CheckWritable(path string) error {
	if link, _ := heldLink(path); link != "" {
		return fmt.Errorf("%s is a symbolic link, which waitlint does not write through; name its target instead",
			Relative(Real("."), link))
	}
	return nil
}

// heldLink returns the first link on a path that lies in a working tree, and the top of that tree.
// The way to the working folder is the user's own, so it does not count.
func heldLink(path string) (link, root string) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(Real("."), path)
	}
	for _, step := range slices.Backward(Upwards(filepath.Clean(path))) {
		info, err := os.Lstat(step)
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		if root := Root(filepath.Dir(step)); root != "" {
			return step, root
		}
	}
	return "", ""
}
