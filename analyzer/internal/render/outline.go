package render

import (
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/template"
)

// Outline is a chart as it would be with every subchart enabled.
type Outline struct {
	// Values are merged as for a render, with the defaults of the disabled subcharts too.
	Values map[string]any
	Root   *Part
}

// Part is the chart itself, or one use of a subchart.
type Part struct {
	// Name is the alias, where there is one.
	Name string
	// Conditions and Tags are those of its dependency entry.
	Conditions, Tags []string
	Library          bool
	Templates        []TemplateFile
	Schema           []byte
	Parts            []*Part
}

// TemplateFile is a template, and its path within its chart.
type TemplateFile struct {
	Name string
	*template.Template
}

// NewOutline merges the values without rendering or validating anything.
func NewOutline(loaded *load.Chart, values Values) (*Outline, error) {
	tree := loaded.Tree()
	switches := map[*chart.Dependency]chart.Dependency{}
	for _, c := range charts(tree.Root) {
		for _, entry := range c.Metadata.Dependencies {
			switches[entry] = *entry
			entry.Condition = ""
			entry.Tags = nil
		}
	}
	given, err := values.mergeAs(Helm3)
	if err != nil {
		return nil, err
	}
	if err := processDependencies(tree, given, Helm3); err != nil {
		return nil, err
	}
	merged, err := coalesce(tree.Root, given, Helm3)
	if err != nil {
		return nil, asRefusal(tree, err)
	}
	return &Outline{Values: merged, Root: newPart(loaded, tree.Root, switches)}, nil
}

func newPart(loaded *load.Chart, c *chart.Chart, switches map[*chart.Dependency]chart.Dependency) *Part {
	part := &Part{Name: c.Name(), Schema: c.Schema, Library: strings.EqualFold(c.Metadata.Type, "library")}
	for _, file := range c.Templates {
		if !part.Library || strings.HasPrefix(path.Base(file.Name), "_") {
			part.Templates = append(part.Templates, TemplateFile{file.Name, template.Of(loaded, string(file.Data))})
		}
	}
	for _, subchart := range c.Dependencies() {
		child := newPart(loaded, subchart, switches)
		for _, entry := range c.Metadata.Dependencies {
			if entry.Name == child.Name {
				child.Conditions = strings.Fields(strings.ReplaceAll(switches[entry].Condition, ",", " "))
				child.Tags = switches[entry].Tags
			}
		}
		part.Parts = append(part.Parts, child)
	}
	slices.SortStableFunc(part.Parts, func(a, b *Part) int { return strings.Compare(a.Name, b.Name) })
	return part
}
