// Package load reads a chart and its dependencies into memory, as Helm would,
// without using the network or reading outside a given folder.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/boundary"
)

// Options says where a chart may reach while it is loaded.
type Options struct {
	// Name is how paths spell the chart. It defaults to the path that is opened.
	Name string
	// Root is the folder that links and file:// dependencies must stay in. It defaults to the chart.
	Root string
	// Siblings lists chart folders that may stand in for a dependency that is not in charts/.
	Siblings []string
	// HelmCache is a folder of chart archives that may do the same.
	HelmCache string
	// AllowMissingDeps lets the chart render without the dependencies that were not found.
	AllowMissingDeps bool
	// Download, if set, returns the path of an archive for a dependency, or "" if it has none.
	// A path beside an error is that of an earlier download.
	Download func(repository, name, version string) (string, error)
}

// Chart is a chart with its subcharts, or a set of rendered manifests. It never changes.
type Chart struct {
	name         string
	root         *unit
	manifests    []File
	allowMissing bool
	cache        *Cache
}

// Open reads a chart folder or archive, which gets a cache of its own.
func Open(location string, options Options) (*Chart, error) {
	return new(Cache).Open(location, options)
}

// Open reads a chart folder or archive, which shares this cache.
func (c *Cache) Open(location string, options Options) (*Chart, error) {
	name := path.Clean(filepath.ToSlash(cmp.Or(options.Name, location)))
	l, err := newLoading(location, name, options)
	if err != nil {
		return nil, err
	}
	l.cache = c
	root, err := l.open()
	if err != nil {
		return nil, err
	}
	c.size.Add(l.budget.bytes)
	return &Chart{name: name, root: root, allowMissing: options.AllowMissingDeps, cache: c}, nil
}

// Name returns the chart's path as results spell it.
func (c *Chart) Name() string { return c.name }

// IsLibrary reports whether the chart is a library, which cannot be installed.
func (c *Chart) IsLibrary() bool {
	return c.root != nil && strings.EqualFold(c.root.helm.Metadata.Type, "library")
}

// AllowsMissingDeps returns Options.AllowMissingDeps.
func (c *Chart) AllowsMissingDeps() bool { return c.allowMissing }

// File returns a file of the chart or of a subchart by its File.Path.
func (c *Chart) File(filePath string) (File, bool) {
	if i := c.manifestIndex(filePath); i >= 0 {
		return c.manifests[i], true
	} else if c.IsRendered() {
		return File{}, false
	}
	for u := range c.root.all() {
		if i := u.index(filePath); i >= 0 {
			return u.files[i], true
		}
	}
	return File{}, false
}

// loading is the state of one call of Open.
type loading struct {
	options Options
	name    string
	cache   *Cache
	// top and root are the chart and Options.Root, absolute and free of links.
	top    string
	root   boundary.Dir
	budget budget
	// resolving holds the folders whose dependencies are being resolved, to catch cycles.
	resolving map[string]bool
	// standIns keeps folders that several subcharts depend on from being read again.
	standIns map[string]*unit
}

func newLoading(location, name string, options Options) (*loading, error) {
	top, err := realPath(location)
	if err != nil {
		return nil, fileError(name, err)
	}
	root, err := realPath(cmp.Or(options.Root, location))
	if err != nil {
		return nil, fileError(options.Root, err)
	}
	return &loading{
		options: options, name: name, top: top, root: boundary.Dir(root),
		resolving: map[string]bool{}, standIns: map[string]*unit{},
	}, nil
}

func (l *loading) open() (*unit, error) {
	info, err := os.Stat(l.top)
	if err != nil {
		return nil, fileError(l.name, err)
	}
	if info.IsDir() {
		return l.openFolder(l.top, place{dir: l.name, disk: l.top, required: true})
	}
	data, err := l.readArchive(l.top, l.name)
	if err != nil {
		return nil, err
	}
	return l.openArchive(File{Path: l.name, Data: data}, place{required: true})
}

// spell returns the path by which results name a file on disk.
func (l *loading) spell(disk string) string {
	relative, err := filepath.Rel(l.top, disk)
	if err != nil {
		return filepath.ToSlash(disk)
	}
	return path.Join(l.name, filepath.ToSlash(relative))
}

func realPath(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// fileError words an error of the file system without the machine's own path.
func fileError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
