package patch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
)

// Write changes the files, all or none, since half a fix can be worse than the fault.
func (p *Patch) Write() error {
	staged := map[string]string{}
	defer func() {
		for _, draft := range staged {
			_ = os.Remove(draft)
		}
	}()
	for _, path := range p.Files() {
		draft, err := stage(path, p.files[path].after)
		if err != nil {
			return err
		}
		staged[path] = draft
	}
	for _, path := range p.Files() {
		if current, err := os.ReadFile(path); err != nil || !bytes.Equal(current, p.files[path].before) {
			return changedError(path)
		}
	}
	for i, path := range p.Files() {
		if err := os.Rename(staged[path], path); err != nil {
			return errors.Join(err, p.restore(p.Files()[:i]))
		}
	}
	return nil
}

func (p *Patch) restore(paths []string) error {
	var failures []error
	for _, path := range paths {
		failures = append(failures, WriteFile(path, p.files[path].before))
	}
	return errors.Join(failures...)
}

// WriteFile creates or replaces a file in one step, and keeps its mode and any link to it.
func WriteFile(path string, data []byte) error {
	path = repo.Real(path)
	draft, err := stage(path, data)
	if err != nil {
		return err
	}
	if err = os.Rename(draft, path); err != nil {
		_ = os.Remove(draft)
	}
	return err
}

// stage writes data to a new file beside path, with the same mode.
func stage(path string, data []byte) (string, error) {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
	}
	if !mode.IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	// Helm passes over a template whose name starts with a dot, should this one be left behind.
	draft, err := os.CreateTemp(filepath.Dir(path), ".waitlint-*")
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	_, err = draft.Write(data)
	if err = cmp.Or(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		_ = os.Remove(draft.Name())
		return "", fmt.Errorf("cannot write %s: %w", path, err)
	}
	return draft.Name(), nil
}
