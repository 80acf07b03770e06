package repo

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/waitlint/waitlint/analyzer/internal/load"
)

// Catalog finds charts by name, searching each repository at most once. The zero value is ready.
type Catalog struct {
	byRepo map[string]map[string][]string
	// siblings is by a chart's real path, since many releases ask about the same.
	siblings map[string][]string
}

func (c *Catalog) named(root, name string) []string {
	if c.byRepo == nil {
		c.byRepo = map[string]map[string][]string{}
	}
	if c.byRepo[root] == nil {
		c.byRepo[root] = map[string][]string{}
		// A folder that cannot be read only offers no stand-in.
		dirs, _ := find(root, root)
		for _, dir := range dirs {
			found := readMetadata(root, dir).Name
			c.byRepo[root][found] = append(c.byRepo[root][found], dir)
		}
	}
	return c.byRepo[root][name]
}

// Siblings lists the repository's charts that are named like a dependency which the chart,
// or one of its dependencies, lacks.
func (c *Catalog) Siblings(chart Chart) []string {
	if chart.Repo == "" {
		return nil
	}
	if c.siblings == nil {
		c.siblings = map[string][]string{}
	}
	if _, known := c.siblings[chart.Real]; !known {
		c.siblings[chart.Real] = c.findSiblings(chart)
	}
	return c.siblings[chart.Real]
}

func (c *Catalog) findSiblings(chart Chart) []string {
	siblings := map[string]bool{}
	closure(chart.Repo, chart.Real, func(dir string) []string {
		next := subcharts(dir)
		for _, needed := range readMetadata(chart.Repo, dir).Dependencies {
			if folder, local := needed.folder(dir); local {
				next = append(next, folder)
			} else if !needed.vendored(dir) {
				for _, sibling := range c.named(chart.Repo, needed.Name) {
					siblings[sibling] = true
					next = append(next, sibling)
				}
			}
		}
		return next
	})
	delete(siblings, chart.Real)
	return slices.Sorted(maps.Keys(siblings))
}

// Touched reports whether one of the real paths is among what the chart is built from: its
// own files, its file:// dependencies, and whatever links in these lead to.
func (c Chart) Touched(paths []string) bool {
	boundary := c.Boundary()
	sources := closure(boundary, c.Real, func(path string) []string { return leadsTo(boundary, path) })
	return slices.ContainsFunc(paths, func(path string) bool {
		// Git names a changed submodule, and not the files in it.
		return slices.ContainsFunc(sources, func(source string) bool { return Inside(source, path) || Inside(path, source) })
	})
}

// leadsTo lists the targets of the links and file:// dependencies at or below a path.
func leadsTo(boundary, top string) []string {
	var targets []string
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			targets = append(targets, linkTarget(path))
		case entry.Name() == "Chart.yaml":
			for _, needed := range readMetadata(boundary, filepath.Dir(path)).Dependencies {
				if folder, local := needed.folder(filepath.Dir(path)); local {
					targets = append(targets, folder)
				}
			}
		}
		return nil
	})
	return targets
}

// linkTarget follows one link, whether or not its target exists.
func linkTarget(link string) string {
	target, err := os.Readlink(link)
	if err != nil {
		return link
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link), target)
	}
	return filepath.Join(Real(filepath.Dir(target)), filepath.Base(target))
}

// closure lists start and all that next leads to, inside the boundary.
func closure(boundary, start string, next func(string) []string) []string {
	reached := []string{start}
	seen := map[string]bool{start: true}
	for i := 0; i < len(reached); i++ {
		for _, path := range next(reached[i]) {
			if !seen[path] && Inside(boundary, path) {
				reached = append(reached, path)
				seen[path] = true
			}
		}
	}
	return reached
}

func subcharts(dir string) []string {
	entries, _ := os.ReadDir(filepath.Join(dir, "charts"))
	var dirs []string
	for _, entry := range entries {
		if path := filepath.Join(dir, "charts", entry.Name()); IsChart(path) {
			dirs = append(dirs, Real(path))
		}
	}
	return dirs
}

// accepts reports whether an archive is of a version that the dependency allows.
func (d dependency) accepts(file string) bool {
	version := load.ArchiveVersion(file, d.Name)
	allowed, err := semver.NewConstraint(d.Version)
	return version != nil && err == nil && allowed.Check(version)
}
