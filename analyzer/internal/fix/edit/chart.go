package edit

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/source"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Release is what a draft has to know about the objects that it edits.
type Release interface {
	// Sources returns the source map of the render that an object is from.
	Sources(*model.Object) *source.Map
	// TemplateName returns Helm's name for an object's template, such as "shop/charts/db/templates/job.yaml".
	TemplateName(*model.Object) string
}

// Chart is a rendered chart. It keeps what its drafts have read, so that a draft costs no more than its own lines.
type Chart struct {
	loaded  *load.Chart
	release Release

	layouts map[string]*layout
	origins map[siteKey]source.Origin
	listed  []templateFile
}

type siteKey struct {
	object     *model.Object
	path, text string
}

type templateFile struct {
	load.File
	text string
}

// Open prepares a chart for edits of one release's objects.
func Open(loaded *load.Chart, release Release) *Chart {
	return &Chart{loaded: loaded, release: release, layouts: map[string]*layout{},
		origins: map[siteKey]source.Origin{}}
}

// NewDraft returns an empty draft.
func (c *Chart) NewDraft() *Draft { return &Draft{Chart: c, files: map[string]*file{}} }

func (c *Chart) layout(loaded load.File) *layout {
	// The release that an upgrade starts from may have another file of the same path.
	if known := c.layouts[loaded.Path]; known == nil || !bytes.Equal(known.Data, loaded.Data) {
		c.layouts[loaded.Path] = newLayout(c.loaded, loaded)
	}
	return c.layouts[loaded.Path]
}

func (c *Chart) origin(site model.Site) source.Origin {
	key := siteKey{site.Object, strings.Join(site.Path, "\x00"), site.Text}
	if _, known := c.origins[key]; !known {
		c.origins[key] = c.release.Sources(site.Object).Origin(site)
	}
	return c.origins[key]
}

// templates lists the template files of the chart and its subcharts.
func (c *Chart) templates() []templateFile {
	if c.listed != nil {
		return c.listed
	}
	for _, file := range c.loaded.Templates() {
		c.listed = append(c.listed, templateFile{file, string(file.Text())})
	}
	return c.listed
}

// Mentions reports whether a template of the chart, or its own values or README, has a match, be it in a comment.
func (c *Chart) Mentions(pattern *regexp.Regexp) bool {
	files := slices.Clone(c.loaded.Templates())
	for _, name := range []string{valuesFile, readmeFile} {
		file, _ := c.loaded.File(path.Join(c.loaded.Name(), name))
		files = append(files, file)
	}
	return slices.ContainsFunc(files, func(file load.File) bool { return file.Editable && pattern.Match(file.Data) })
}

// Subchart returns the names that lead from the root chart to the one that renders an object.
func (c *Chart) Subchart(object *model.Object) []string {
	folder, _, _ := strings.Cut(c.release.TemplateName(object), "/templates/")
	return strings.Split(folder, "/charts/")[1:]
}

// folder returns what the paths start with in the chart that renders an object.
func (c *Chart) folder(object *model.Object) string {
	_, within, _ := strings.Cut(c.release.TemplateName(object), "/templates/")
	return strings.TrimSuffix(c.origin(object.At()).Template.Path, "templates/"+within)
}

// ownsFolder reports whether the folder is in a chart that the user may edit.
func (c *Chart) ownsFolder(folder string) bool {
	for ; ; folder = path.Dir(folder) {
		if file, found := c.loaded.File(path.Join(folder, "Chart.yaml")); found || folder == path.Dir(folder) {
			return file.Editable
		}
	}
}

// SubchartSwitch returns the condition on which the root chart has the dependency that a name seems to belong to.
func (c *Chart) SubchartSwitch(name string) (condition string, ok bool) {
	for _, own := range c.loaded.Switches() {
		if !strings.Contains(own.Conditions[0], "-") && strings.Contains(name+"-", "-"+own.Dependency+"-") {
			return Root + ".Values." + own.Conditions[0], true
		}
	}
	return "", false
}
