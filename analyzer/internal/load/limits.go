package load

import "fmt"

// The limits are listed in docs/limits.md.
const (
	// maxFileBytes is Helm's own limit.
	maxFileBytes = 5 << 20
	// maxChartBytes is Helm's limit for one archive. Here it covers all of them together.
	maxChartBytes = 100 << 20
	maxEntries    = 50_000
	maxSubcharts  = 1_000
	maxDepth      = 16
)

// budget counts what a chart and all its dependencies have used.
type budget struct {
	bytes              int64
	entries, subcharts int
}

// spend accounts for a file or folder before it is read.
func (b *budget) spend(name string, size, limit int64) error {
	b.bytes += size
	b.entries++
	switch {
	case size > limit:
		return fmt.Errorf("%s: the file is over Helm's limit of %d MiB; remove it or list it in .helmignore", name,
			limit>>20)
	case b.bytes > maxChartBytes:
		return fmt.Errorf("%s: the chart and its dependencies unpack to more than the limit of %d MiB", name,
			maxChartBytes>>20)
	case b.entries > maxEntries:
		return fmt.Errorf("%s: the chart and its dependencies have more than the limit of %d files and folders",
			name, maxEntries)
	}
	return nil
}

// admit accounts for charts at a depth of nesting.
func (b *budget) admit(name string, charts, depth int) error {
	if depth > 0 {
		b.subcharts += charts
	}
	switch {
	case depth > maxDepth:
		return fmt.Errorf("%s: subcharts are nested deeper than the limit of %d", name, maxDepth)
	case b.subcharts > maxSubcharts:
		return fmt.Errorf("%s: the chart has more than the limit of %d subcharts", name, maxSubcharts)
	}
	return nil
}
