package load

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"helm.sh/helm/v3/pkg/ignore"

	"github.com/waitlint/waitlint/analyzer/internal/boundary"
)

// openFolder reads the chart in a folder whose path is free of links.
func (l *loading) openFolder(dir string, at place) (*unit, error) {
	l.resolving[dir] = true
	defer delete(l.resolving, dir)

	if _, err := os.Lstat(filepath.Join(dir, chartFile)); err != nil {
		return nil, noChartFile(at.dir)
	}
	w := &walk{loading: l, dir: dir}
	if err := w.readIgnoreRules(); err != nil {
		return nil, err
	}
	if err := w.folder(dir, "", nil); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(w.files, func(file File) bool { return file.name == chartFile }) {
		return nil, fmt.Errorf("%s: its %s leaves %s out, so Helm refuses the chart; "+
			"a line that starts with ! leaves out all that it does not match",
			at.dir, ignore.HelmIgnore, chartFile)
	}
	return l.assemble(w.files, at)
}

var subchartValues = regexp.MustCompile(`^(charts/[^/_.][^/]*/)+values\.yaml$`)

// walk collects a folder's files as Helm's loader.LoadDir does, but follows only links that stay inside.
type walk struct {
	*loading
	dir   string
	rules *ignore.Rules
	files []File
}

func (w *walk) readIgnoreRules() error {
	disk := filepath.Join(w.dir, ignore.HelmIgnore)
	data, err := w.readInside(w.dir, disk)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	w.rules, err = ignore.Parse(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("%s: %w", w.spell(disk), err)
	}
	w.rules.AddDefaults()
	return nil
}

func (w *walk) folder(disk, name string, above []string) error {
	if slices.Contains(above, disk) {
		return fmt.Errorf("%s: the link leads to a folder that holds it; remove it", path.Join(w.spell(w.dir), name))
	}
	if err := w.budget.spend(w.spell(disk), 0, 0); err != nil {
		return err
	}
	entries, err := os.ReadDir(disk)
	if err != nil {
		return fileError(w.spell(disk), err)
	}
	opened, err := w.around(w.dir, disk).Open(disk)
	if err != nil {
		return fileError(w.spell(disk), err)
	}
	defer opened.Close()
	above = append(slices.Clip(above), disk)
	for _, entry := range entries {
		if err := w.entry(opened, filepath.Join(disk, entry.Name()), path.Join(name, entry.Name()), entry, above); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) entry(parent boundary.Folder, disk, name string, entry fs.DirEntry, above []string) error {
	info, err := os.Stat(disk)
	if err != nil {
		return fileError(w.spell(disk), err)
	}
	if entry.Name() == boundary.GitFolder || w.rules.Ignore(name, info) {
		return nil
	}
	read := func(limit int64) ([]byte, error) { return parent.ReadFile(entry.Name(), limit) }
	if entry.Type()&fs.ModeSymlink != 0 {
		disk, err = w.follow(w.dir, disk)
		if err != nil {
			return err
		}
		read = func(limit int64) ([]byte, error) { return w.around(w.dir, disk).ReadFile(disk, limit) }
	}
	if info.IsDir() {
		return w.folder(disk, name, above)
	}
	spelled := w.spell(disk)
	data, err := w.readWithin(info, spelled, maxFileBytes, read)
	file := File{Path: spelled, Data: data, name: name}
	w.files = append(w.files, file)
	if subchartValues.MatchString(name) {
		// Another core parses them while the rest is read. The subchart reports their error.
		go func() { _, _ = w.cache.parseValues(file.Text()) }()
	}
	return err
}

// follow resolves the links in a path, which must end inside the chart's folder or the root.
func (l *loading) follow(chartDir, disk string) (string, error) {
	target, err := filepath.EvalSymlinks(disk)
	if err != nil {
		return "", fileError(l.spell(disk), err)
	}
	if !l.around(chartDir, target).Holds(target) {
		return "", fmt.Errorf("%s: the link leads outside the repository (or the chart, where there is none); "+
			"copy its target in", l.spell(disk))
	}
	return target, nil
}

// around returns the boundary for a path that a chart names: the root, or else the chart's own folder.
func (l *loading) around(chartDir, target string) boundary.Dir {
	if l.root.Holds(target) {
		return l.root
	}
	return boundary.Dir(chartDir)
}

// readInside reads a file that may be a link.
func (l *loading) readInside(chartDir, disk string) ([]byte, error) {
	target, err := l.follow(chartDir, disk)
	if err != nil {
		return nil, err
	}
	return l.readFile(l.around(chartDir, target), target, l.spell(disk), maxFileBytes)
}

// readFile reads a file whose path is free of links, and charges it to the budget.
func (l *loading) readFile(within boundary.Dir, disk, name string, limit int64) ([]byte, error) {
	info, err := os.Stat(disk)
	if err != nil {
		return nil, fileError(name, err)
	}
	return l.readWithin(info, name, limit, func(limit int64) ([]byte, error) { return within.ReadFile(disk, limit) })
}

// readWithin reads a file if it is a regular one, and within its limit and the budget.
func (l *loading) readWithin(info fs.FileInfo, name string, limit int64, read func(limit int64) ([]byte, error)) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file; remove it", name)
	}
	if err := l.budget.spend(name, info.Size(), limit); err != nil {
		return nil, err
	}
	data, err := read(limit)
	if err != nil {
		return nil, fileError(name, err)
	}
	return data, nil
}

// readArchive reads an archive that the user names, or that a cache holds. It may lie anywhere.
func (l *loading) readArchive(disk, name string) ([]byte, error) {
	disk, err := realPath(disk)
	if err != nil {
		return nil, fileError(name, err)
	}
	return l.readFile(boundary.Dir(filepath.Dir(disk)), disk, name, maxChartBytes)
}
