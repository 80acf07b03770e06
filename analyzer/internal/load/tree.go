package load

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"helm.sh/helm/v3/pkg/chart"
)

// Tree is a chart in Helm's types. Helm changes it while it processes dependencies,
// so each set of values needs a Tree of its own.
type Tree struct {
	Root *chart.Chart
	// Name is the chart's path as results spell it.
	Name string
	// Helm copies a chart for each alias, but the copies share Raw[0] and their entries.
	units   map[*chart.File]*unit
	entries map[*chart.Dependency]Dependency
}

// Dependency says how a dependency entry was met, or why it was not.
type Dependency struct {
	Name, Version string
	// StandIn says what was used because the dependency is not in charts/.
	StandIn string
	// Downloaded is the version that its repository gave, if it comes from there.
	Downloaded string
	// Missing says that nothing was found, and Cause may say why.
	Missing bool
	Cause   error
	// Remote says that the entry names a chart repository, and DownloadFailed that asking it was in vain.
	Remote, DownloadFailed bool
	// ValuesKey is the key under which the parent sees its values. With ImportsValues, some stand elsewhere too.
	ValuesKey     string
	ImportsValues bool
	// Required is false for the dependencies of a chart in charts/, which Helm renders without them.
	Required bool

	parent *unit
	index  int
}

// Place returns the "file:line" of the entry.
func (d Dependency) Place() string {
	file, line := d.parent.entryLine(d.index)
	return fmt.Sprintf("%s:%d", file.Path, line)
}

// Folder returns the path of the chart that has the entry.
func (d Dependency) Folder() string { return d.parent.dir }

// Tree returns a new Tree. The chart must not be a set of rendered manifests.
func (c *Chart) Tree() *Tree {
	tree := &Tree{Name: c.name, units: map[*chart.File]*unit{}, entries: map[*chart.Dependency]Dependency{}}
	tree.Root = tree.add(c.root)
	return tree
}

func (t *Tree) add(u *unit) *chart.Chart {
	metadata := *u.helm.Metadata
	helm := *u.helm
	helm.Metadata = &metadata
	helm.Raw = []*chart.File{{Name: chartFile}}
	t.units[helm.Raw[0]] = u
	metadata.Dependencies = slices.Clone(metadata.Dependencies)
	for i, shared := range metadata.Dependencies {
		entry := *shared
		metadata.Dependencies[i] = &entry
		t.entries[&entry] = u.dependency(i)
	}
	for _, child := range u.children {
		helm.AddDependency(t.add(child))
	}
	return &helm
}

func (u *unit) dependency(index int) Dependency {
	entry := u.helm.Metadata.Dependencies[index]
	dependency := Dependency{
		Name: entry.Name, Version: entry.Version, Missing: true, Cause: u.unresolved[entry.Name],
		Remote: isRemote(entry), ValuesKey: cmp.Or(entry.Alias, entry.Name), ImportsValues: len(entry.ImportValues) > 0,
		Required: u.required, parent: u, index: index,
	}
	_, dependency.DownloadFailed = errors.AsType[downloadError](dependency.Cause)
	for _, child := range u.children {
		if child.helm.Name() == entry.Name && (dependency.Cause == nil || accepts(entry, child.helm.Metadata.Version)) {
			dependency.Missing = false
			dependency.StandIn = child.standIn
			if child.downloaded {
				dependency.Downloaded = child.helm.Metadata.Version
			}
		}
	}
	return dependency
}

// Dependency describes an entry in the metadata of one of the tree's charts.
func (t *Tree) Dependency(entry *chart.Dependency) Dependency { return t.entries[entry] }

// File returns a file of one of the tree's charts, by its path within that chart.
func (t *Tree) File(c *chart.Chart, name string) File {
	file, _ := t.units[c.Raw[0]].file(name)
	return file
}
