package edit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/source"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Switch is another setting of a value that decides whether a field is rendered.
type Switch struct {
	Value Value
	To    string
}

var valueUse = regexp.MustCompile(`\.Values((?:\.\w+)+)`)

// Switches returns the settings that the conditions around a field offer, the innermost first:
// the other state of a boolean, and the literals with which the templates compare a string.
func (d *Draft) Switches(site model.Site) []Switch {
	origin := d.origin(site)
	var switches []Switch
	for _, at := range d.deciders(origin) {
		for _, b := range at.blocks() {
			for _, use := range valueUse.FindAllStringSubmatch(at.conditions(b), -1) {
				v := d.value(site.Object, use[1])
				for _, to := range d.alternatives(v) {
					if !slices.ContainsFunc(switches, func(s Switch) bool { return s.To == to && s.Value.String() == v.String() }) {
						switches = append(switches, Switch{v, to})
					}
				}
			}
		}
	}
	return switches
}

// deciders returns the lines that have to run for a field to be printed, the innermost first.
func (d *Draft) deciders(origin source.Origin) []line {
	var lines []line
	if key := origin.Path; !origin.Literal && len(key) > 0 {
		// The field may have been put into a dict further up.
		for at := (line{d.open(origin.Template), 0}); at.exists(); at = at.next() {
			if at.isActionOnly() && strings.Contains(at.text(), strconv.Quote(key[len(key)-1])) {
				lines = append(lines, at)
			}
		}
	}
	for _, position := range slices.Backward(append(origin.Chain, origin.Position)) {
		lines = append(lines, d.lineAt(position))
	}
	return lines
}

// conditions returns what a block tests, and the lines that give its variables their values.
func (l line) conditions(b *block) string {
	text := b.pipeline + " " + strings.Join(b.alternatives, " ")
	for _, variable := range variableUse.FindAllString(text, -1) {
		for _, above := range l.file.lines[:b.start()] {
			if strings.Contains(above, variable+" :=") {
				text += " " + above
			}
		}
	}
	return text
}

func (d *Draft) alternatives(v Value) []string {
	_, node := d.defaultOf(v)
	// Without its subchart, a chart lacks the server that it needs.
	if node == nil || d.enablesSubchart(v) {
		return nil
	}
	if on, err := strconv.ParseBool(node.Value); err == nil && node.Tag == "!!bool" {
		return []string{strconv.FormatBool(!on)}
	}
	reference := `[$.\w]*\.Values\.` + regexp.QuoteMeta(strings.Join(v.Path, "."))
	comparison := regexp.MustCompile(`\b(?:eq|ne) +(?:` + reference + ` +"([\w.-]+)"|"([\w.-]+)" +` + reference + `\b)`)
	var literals []string
	for _, template := range d.templates() {
		if node.Tag != "!!str" || !strings.Contains(string(template.Data), strings.Join(v.Path, ".")) {
			continue
		}
		for _, match := range comparison.FindAllStringSubmatch(string(template.Data), -1) {
			if literal := strconv.Quote(match[1] + match[2]); match[1]+match[2] != node.Value && !slices.Contains(literals, literal) {
				literals = append(literals, literal)
			}
		}
	}
	return literals
}

func (d *Draft) enablesSubchart(v Value) bool {
	for _, dependency := range d.chart.Tree().Root.Metadata.Dependencies {
		if slices.Contains(strings.Split(strings.ReplaceAll(dependency.Condition, " ", ""), ","), v.String()) {
			return true
		}
	}
	return false
}

// templates lists the template files of the chart and its subcharts.
func (d *Draft) templates() []load.File {
	tree := d.chart.Tree()
	var files []load.File
	for charts := []*chart.Chart{tree.Root}; len(charts) > 0; charts = charts[1:] {
		for _, template := range charts[0].Templates {
			files = append(files, tree.File(charts[0], template.Name))
		}
		charts = append(charts, charts[0].Dependencies()...)
	}
	return files
}
