package render

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/waitlint/waitlint/analyzer/internal/load"
)

// ahead runs jobs on a second core, until stop is called. They only fill the chart's memo, so
// how far they get changes no result. They are a tenth to a sixth of the work of loading and
// rendering a large chart; see BenchmarkFirstRender.
func ahead(jobs []func()) (stop func()) {
	var stopped atomic.Bool
	var running sync.WaitGroup
	running.Go(func() {
		for _, job := range jobs {
			if !stopped.Load() {
				job()
			}
		}
	})
	return func() {
		stopped.Store(true)
		running.Wait()
	}
}

// preparations compile the schemas and scan the templates, while the values are merged.
func preparations(loaded *load.Chart, tree *load.Tree, functions functionSet) []func() {
	var schemas, scans []func()
	scanner := &templates{functions: functions, replaced: functions.replaced()}
	for _, c := range charts(tree.Root) {
		if schema := c.Schema; schema != nil {
			schemas = append(schemas, func() { compiled(loaded, schema) })
		}
		for _, file := range c.Templates {
			scans = append(scans, func() { scanner.scan(loaded, string(file.Data), false) })
		}
	}
	slices.Reverse(scans) // the main work starts at the other end
	return append(schemas, scans...)
}

// decodings decode the documents of a render, from the last one, while the main work starts at the first.
func (r *Renderer) decodings(outputs []*Output) []func() {
	var jobs []func()
	for _, output := range outputs {
		for start, end := range documents(output.Text) {
			if len(jobs) < maxObjects {
				jobs = append(jobs, func() { _, _ = r.decodeOnce(output.Text[start:end]) })
			}
		}
	}
	slices.Reverse(jobs)
	return jobs
}
