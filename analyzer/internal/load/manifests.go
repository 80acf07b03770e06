package load

import (
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Manifests reads manifests that are already rendered.
func Manifests(name string, input io.Reader) (*Chart, error) {
	text := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, maxChartBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return ofManifests([]File{{Path: name, Data: data}})
}

// Join makes one release of several sets of rendered manifests. It has the name of the first.
func Join(parts []*Chart) (*Chart, error) {
	var files []File
	for _, part := range parts {
		if !part.IsRendered() {
			return nil, fmt.Errorf("%s: only rendered manifests can be joined, and this is a chart", part.name)
		}
		files = append(files, part.manifests...)
	}
	return ofManifests(files)
}

func ofManifests(files []File) (*Chart, error) {
	size := 0
	for _, file := range files {
		size += len(file.Data)
		if size > maxChartBytes {
			return nil, fmt.Errorf("%s: the manifests are over the limit of %d MiB", file.Path, maxChartBytes>>20)
		}
	}
	return &Chart{name: files[0].Path, manifests: files, cache: new(Cache)}, nil
}

// IsRendered reports whether the chart is a set of rendered manifests.
func (c *Chart) IsRendered() bool { return c.root == nil }

// Manifests returns the files of rendered manifests.
func (c *Chart) Manifests() []File { return c.manifests }

// manifestIndex returns the place of a file among the manifests, or -1.
func (c *Chart) manifestIndex(filePath string) int {
	return slices.IndexFunc(c.manifests, func(file File) bool { return file.Path == filePath })
}
