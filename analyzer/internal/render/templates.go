package render

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/render/rewrite"
	"github.com/waitlint/waitlint/analyzer/internal/template"
)

// Template is a template of an enabled chart.
type Template struct {
	// Name is Helm's name for it, such as "shop/charts/db/templates/job.yaml".
	Name string
	File load.File
	// Library says that it belongs to a library chart.
	Library bool

	owner   *chart.Chart
	inChart string
	scanned *rewrite.Template
	// shadowed says that the engine parses another file of the same text later, as with a library that several
	// subcharts have. The named templates of that file win, so those of this one are left out.
	shadowed bool
}

// prints reports whether the template's own output is part of the release.
func (t *Template) prints() bool {
	return !strings.HasPrefix(path.Base(t.Name), "_") && !t.isNotes()
}

func (t *Template) isNotes() bool { return strings.HasSuffix(t.Name, "NOTES.txt") }

// templates holds the templates of a release, sorted by name.
type templates struct {
	list      []*Template
	byName    map[string]*Template
	functions functionSet
	// replaced names the functions that host stands in for.
	replaced map[string]bool
}

func newTemplates(loaded *load.Chart, tree *load.Tree, functions functionSet) *templates {
	all := &templates{byName: map[string]*Template{}, functions: functions, replaced: functions.replaced()}
	for _, c := range charts(tree.Root) {
		library := strings.EqualFold(c.Metadata.Type, "library")
		for _, file := range c.Templates {
			if library && !strings.HasPrefix(path.Base(file.Name), "_") {
				continue
			}
			t := &Template{
				Name: path.Join(c.ChartFullPath(), file.Name), File: tree.File(c, file.Name), Library: library,
				owner: c, inChart: file.Name,
			}
			t.scanned = all.scan(loaded, string(file.Data), t.isNotes())
			all.list = append(all.list, t)
			all.byName[t.Name] = t
		}
	}
	all.markShadowed()
	slices.SortStableFunc(all.list, func(a, b *Template) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// scan keeps only the named templates of NOTES.txt, which is for people and must not fail a render.
func (all *templates) scan(loaded *load.Chart, text string, isNotes bool) *rewrite.Template {
	type templateText struct {
		text      string
		functions functionSet
	}
	if isNotes {
		text = rewrite.New(template.Of(loaded, text), nil).Definitions()
	}
	return load.Memo(loaded, templateText{text, all.functions}, func() *rewrite.Template {
		return rewrite.New(template.Of(loaded, text), all.replaced)
	})
}

// markShadowed sets Template.shadowed. It starts with the template that pkg/engine parses last.
func (all *templates) markShadowed() {
	slices.SortStableFunc(all.list, func(a, b *Template) int {
		return cmp.Or(cmp.Compare(strings.Count(a.Name, "/"), strings.Count(b.Name, "/")), cmp.Compare(a.Name, b.Name))
	})
	seen := map[*rewrite.Template]bool{}
	for _, t := range all.list {
		t.shadowed = seen[t.scanned]
		seen[t.scanned] = true
	}
}

// chart returns a copy of the tree in which each template has the given text.
func (all *templates) chart(root *chart.Chart, text func(*Template) string) *chart.Chart {
	files := map[*chart.Chart][]*chart.File{}
	for _, t := range all.list {
		files[t.owner] = append(files[t.owner], &chart.File{Name: t.inChart, Data: []byte(text(t))})
	}
	return withTemplates(root, files)
}

func withTemplates(original *chart.Chart, files map[*chart.Chart][]*chart.File) *chart.Chart {
	copied := *original
	copied.Templates = files[original]
	copied.Metadata = copyMetadata(original.Metadata)
	var subcharts []*chart.Chart
	for _, subchart := range original.Dependencies() {
		subcharts = append(subcharts, withTemplates(subchart, files))
	}
	copied.SetDependencies(subcharts...)
	// Helm 3 leaves some subcharts of an aliased chart with the original as their parent. That decides the
	// names of their templates, so the copies get the same parent.
	for i, subchart := range original.Dependencies() {
		parent := *subchart.Parent()
		parent.SetDependencies(subcharts[i])
	}
	return &copied
}

// copyMetadata copies the lists too, since a template can change them: sortAlpha sorts in place.
func copyMetadata(original *chart.Metadata) *chart.Metadata {
	copied := *original
	copied.Keywords = slices.Clone(original.Keywords)
	copied.Sources = slices.Clone(original.Sources)
	copied.Dependencies = slices.Clone(original.Dependencies)
	for i, shared := range original.Dependencies {
		entry := *shared
		entry.Tags = slices.Clone(shared.Tags)
		entry.ImportValues, _ = copyMutable(shared.ImportValues).([]any)
		copied.Dependencies[i] = &entry
	}
	return &copied
}
