package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// resolveDependencies does in memory what `helm dependency build` would, as far as the disk allows.
// A failure is only recorded, since the values may yet disable the dependency.
func (l *loading) resolveDependencies(u *unit) {
	if u.disk == "" {
		return
	}
	vendored := &unit{children: u.children}
	for index, entry := range u.helm.Metadata.Dependencies {
		if vendored.has(entry.Name) || u.satisfies(entry) {
			continue
		}
		switch child, err := l.resolve(u, index); {
		case err != nil:
			u.unresolved[entry.Name] = err
		case child != nil:
			u.children = append(u.children, child)
		}
	}
}

func (u *unit) satisfies(entry *chart.Dependency) bool {
	return slices.ContainsFunc(u.children, func(child *unit) bool {
		return child.helm.Name() == entry.Name && accepts(entry, child.helm.Metadata.Version)
	})
}

func accepts(entry *chart.Dependency, version string) bool {
	return entry.Version == "" || chartutil.IsCompatibleRange(entry.Version, version)
}

// resolve returns nil where nothing could stand in for the dependency.
func (l *loading) resolve(parent *unit, index int) (*unit, error) {
	entry := parent.helm.Metadata.Dependencies[index]
	if relative, ok := strings.CutPrefix(entry.Repository, fileScheme); ok {
		return l.fromPath(parent, entry, filepath.FromSlash(relative))
	}
	child, failure := l.fromDownload(parent, index)
	var err error
	if child == nil {
		// A version that is not published yet is often in the same repository.
		child, err = l.fromStandIns(parent, index)
	}
	switch {
	case failure == nil:
		return child, err
	case child == nil:
		return nil, downloadError{failure}
	}
	parent.unresolved[entry.Name] = downloadError{failure}
	return child, nil
}

type downloadError struct{ error }

// fromDownload returns a chart beside the failure where an earlier download stands in.
func (l *loading) fromDownload(parent *unit, index int) (*unit, error) {
	entry := parent.helm.Metadata.Dependencies[index]
	if l.options.Download == nil || !isRemote(entry) {
		return nil, nil
	}
	version := cmp.Or(parent.lockedVersion(entry), entry.Version)
	disk, failure := l.options.Download(entry.Repository, entry.Name, version)
	if disk == "" {
		return nil, failure
	}
	child, err := l.fromArchive(parent, index, disk)
	if err != nil {
		return nil, fmt.Errorf("the download cannot be used: %w", err)
	}
	switch found := child.helm.Metadata; {
	case found.Name != entry.Name || !accepts(entry, found.Version):
		return nil, fmt.Errorf("the download holds %s %s", found.Name, found.Version)
	case failure != nil:
		child.standIn = "the cached version " + found.Version
	}
	child.downloaded = true
	return child, failure
}

func (l *loading) fromStandIns(parent *unit, index int) (*unit, error) {
	entry := parent.helm.Metadata.Dependencies[index]
	archive := l.cachedArchive(parent, entry)
	if archive == "" {
		return l.fromSiblings(parent, entry)
	}
	child, err := l.fromArchive(parent, index, filepath.Join(l.options.HelmCache, archive))
	if err != nil {
		return nil, fmt.Errorf("the copy in Helm's cache cannot be used: %w", err)
	}
	child.standIn = archive + " from Helm's cache"
	return child, nil
}

func (l *loading) fromPath(parent *unit, entry *chart.Dependency, dir string) (*unit, error) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(parent.disk, dir)
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || !l.around(l.top, dir).Holds(dir) {
		return nil, fmt.Errorf("%.200s is not a folder inside the repository (or the chart, where there is none)",
			entry.Repository)
	}
	child, err := l.openStandIn(parent, dir)
	if err != nil {
		return nil, err
	}
	if found := child.helm.Metadata; found.Name != entry.Name || !accepts(entry, found.Version) {
		return nil, fmt.Errorf("%s holds %s %s", child.dir, found.Name, found.Version)
	}
	return child, nil
}

func (l *loading) openStandIn(parent *unit, dir string) (*unit, error) {
	if l.resolving[dir] {
		return nil, fmt.Errorf("%s depends on itself", l.spell(dir))
	}
	if known, ok := l.standIns[dir]; ok {
		return known, l.budget.admit(known.dir, len(slices.Collect(known.all())), parent.depth+1)
	}
	child, err := l.openFolder(dir, place{dir: l.spell(dir), disk: dir, depth: parent.depth + 1, required: true})
	if err == nil {
		l.standIns[dir] = child
	}
	return child, err
}

// cachedArchive returns the name of the locked version's archive in Helm's cache, or else the highest that fits.
func (l *loading) cachedArchive(parent *unit, entry *chart.Dependency) string {
	if l.options.HelmCache == "" {
		return ""
	}
	archives, _ := os.ReadDir(l.options.HelmCache) // An unreadable cache is an empty one.
	var best string
	var highest *semver.Version
	for _, archive := range archives {
		version := ArchiveVersion(archive.Name(), entry.Name)
		switch {
		case version == nil || !accepts(entry, version.Original()):
		case parent.lockedVersion(entry) == version.Original():
			return archive.Name()
		case highest == nil || version.GreaterThan(highest):
			best = archive.Name()
			highest = version
		}
	}
	return best
}

// lockedVersion returns the version to which Chart.lock pins an entry, unless the entry has moved on.
func (u *unit) lockedVersion(entry *chart.Dependency) string {
	if u.helm.Lock == nil {
		return ""
	}
	for _, locked := range u.helm.Lock.Dependencies {
		if locked != nil && locked.Name == entry.Name && accepts(entry, locked.Version) {
			return locked.Version
		}
	}
	return ""
}

// fromArchive reads an archive from outside the repository as if it were in charts/.
func (l *loading) fromArchive(parent *unit, index int, disk string) (*unit, error) {
	data, err := l.readArchive(disk, filepath.ToSlash(disk))
	if err != nil {
		return nil, err
	}
	file := File{Path: path.Join(parent.dir, "charts", filepath.Base(disk)), Data: data}
	return l.openArchive(file, place{entry: parent.entryLocation(index), depth: parent.depth + 1, thirdParty: true})
}

func (l *loading) fromSiblings(parent *unit, entry *chart.Dependency) (*unit, error) {
	// Most charts are in a folder of their name, which spares reading every Chart.yaml.
	hasOtherName := func(dir string) bool { return filepath.Base(dir) != entry.Name }
	named := slices.DeleteFunc(slices.Clone(l.options.Siblings), hasOtherName)
	dir, mismatch := l.bestSibling(named, entry)
	if dir == "" {
		dir, mismatch = l.bestSibling(l.options.Siblings, entry)
	}
	if dir == "" {
		return nil, mismatch
	}
	found, err := l.openStandIn(parent, dir)
	if err != nil {
		return nil, err
	}
	child := *found
	child.standIn = fmt.Sprintf("%s (version %s) from the same repository", child.dir, child.helm.Metadata.Version)
	return &child, nil
}

// bestSibling returns the folder with the highest version that fits, or else says which one does not.
func (l *loading) bestSibling(dirs []string, entry *chart.Dependency) (best string, mismatch error) {
	var highest *semver.Version
	for _, dir := range dirs {
		dir, version := l.siblingVersion(dir, entry.Name)
		switch {
		case version == nil || l.resolving[dir]:
		case !accepts(entry, version.Original()):
			mismatch = cmp.Or(mismatch, errors.New(l.spell(dir)+" has version "+version.Original()))
		case highest == nil || version.GreaterThan(highest):
			best = dir
			highest = version
		}
	}
	return best, mismatch
}

// siblingVersion returns a folder's real path and its chart's version, or nil if the chart has another name.
func (l *loading) siblingVersion(dir, chartName string) (string, *semver.Version) {
	dir, err := realPath(dir)
	if err != nil {
		return "", nil
	}
	// Looking at a chart does not make it part of this one.
	spent := l.budget
	data, err := l.readInside(dir, filepath.Join(dir, chartFile))
	l.budget = spent
	if err != nil || !bytes.Contains(data, []byte(chartName)) {
		return "", nil
	}
	name, spelled := identify(data)
	version, err := semver.NewVersion(spelled)
	if name != chartName || err != nil {
		return "", nil
	}
	return dir, version
}
