package report

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Release says which release an entry is for. One for a file that could not be read has only a location.
type Release struct {
	// ID is the same from run to run, and is what a baseline has as the chart.
	ID        string `json:"id"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// Object is what declares it, such as HelmRelease/web, and Location where.
	Object   string         `json:"object,omitempty"`
	Location model.Location `json:"location"`
	// Cluster is the folder or file from which its cluster is declared.
	Cluster string `json:"cluster,omitempty"`
	// Version is that of a remote chart, as it is declared.
	Version string `json:"version,omitempty"`
}

// Identity tells an entry from the others of its report, and finds it in another.
func (c Chart) Identity() string {
	if c.Release != nil {
		return c.Release.ID
	}
	return c.Path
}

// label names an entry in prose.
func (c Chart) label() string {
	if c.Release == nil || c.Release.Object == "" {
		return c.Path
	}
	return c.Release.Object + " (" + c.Release.Location.File + ":" + strconv.Itoa(max(c.Release.Location.Line, 1)) + ")"
}

// stepsDir is the folder that the places of steps leave out. A release's steps lead through many.
func (c Chart) stepsDir() string { return when(c.Release == nil, c.Path) }

// releaseFact says whose finding it is, since many releases may share a chart and a file.
func (c Chart) releaseFact() fact {
	r := c.Release
	if r == nil || r.Name == "" {
		return fact{}
	}
	text := r.Name + " in namespace " + cmp.Or(r.Namespace, "default") + ", chart " + c.Path +
		when(r.Version != "", " "+r.Version)
	isElsewhere := r.Cluster != "" && r.Cluster != r.Location.File && r.Cluster != "."
	return fact{label: "release", text: text + when(isElsewhere, ", deployed from "+r.Cluster)}
}

// noun is what the report's entries are.
func (r Report) noun() string {
	if r.OfReleases || slices.ContainsFunc(r.Charts, func(c Chart) bool { return c.Release != nil }) {
		return "release"
	}
	return "chart"
}
