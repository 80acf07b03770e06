package load

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// With returns a copy of the chart in which files, given by File.Path, are replaced or added.
// It reads nothing, so a new dependency entry is not resolved.
func (c *Chart) With(files map[string][]byte) (*Chart, error) {
	changed := *c
	for _, filePath := range slices.Sorted(maps.Keys(files)) {
		if err := changed.put(filePath, files[filePath]); err != nil {
			return nil, err
		}
	}
	return &changed, nil
}

func (c *Chart) put(filePath string, data []byte) error {
	_, exists := c.File(filePath)
	if exists && c.IsRendered() {
		c.manifests = slices.Clone(c.manifests)
		c.manifests[c.manifestIndex(filePath)].Data = data
		return nil
	}
	file := File{Path: filePath, Data: data}
	var home string
	if !exists {
		home, file.name = c.home(filePath)
		if home == "" {
			return fmt.Errorf("%s: not a path inside the chart %s", filePath, c.name)
		}
	}
	var err error
	c.root, err = c.root.with(file, home, c.cache)
	return err
}

// home returns the folder of the innermost chart that a new file would be in, and the file's name there.
func (c *Chart) home(filePath string) (dir, name string) {
	if c.IsRendered() {
		return "", ""
	}
	for u := range c.root.all() {
		relative, err := filepath.Rel(filepath.FromSlash(u.dir), filepath.FromSlash(filePath))
		relative = filepath.ToSlash(relative)
		if err == nil && u.disk != "" && filepath.IsLocal(relative) && !strings.HasPrefix(relative, "charts/") {
			return u.dir, path.Clean(relative)
		}
	}
	return "", ""
}

// with returns a copy of the tree in which the file is replaced wherever it is, or added to the chart at home.
func (u *unit) with(file File, home string, cache *Cache) (*unit, error) {
	changed := *u
	changed.children = make([]*unit, len(u.children))
	for i, child := range u.children {
		var err error
		changed.children[i], err = child.with(file, home, cache)
		if err != nil {
			return nil, err
		}
	}
	switch i := u.index(file.Path); {
	case i >= 0:
		changed.files = slices.Clone(u.files)
		changed.files[i].Data = file.Data
	case u.dir == home:
		changed.files = append(slices.Clone(u.files), file)
		changed.own(u.thirdParty)
	default:
		return &changed, nil
	}
	return &changed, changed.parse(cache)
}
