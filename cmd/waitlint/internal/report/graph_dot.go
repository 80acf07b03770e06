package report

import (
	"strings"

	"github.com/mitchellh/go-wordwrap"
)

// dotLabelWidth is where edge labels wrap, as Graphviz does not wrap them.
const dotLabelWidth = 20

// dot puts the phases in their order. Graphviz cannot order clusters, so each has an unseen point
// at its top and its bottom, which are its left and its right in a wide diagram.
func (d diagram) dot() string {
	t := &terminal{}
	t.linef("digraph release {")
	t.linef(`  graph [label=%s, labelloc=t, fontname=Helvetica, pad=0.2];`, dotString(oneLine(d.title)))
	t.linef(`  graph [rankdir=%s, compound=true, newrank=true, ranksep=0.25];`, d.direction())
	t.linef(`  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=12];`)
	t.linef(`  edge [fontname=Helvetica, fontsize=10];`)
	isWide := d.isWide()
	for i, phase := range d.phases {
		// The last phase has its title at the bottom, where no edge crosses it.
		t.dotPhase(phase, !isWide && i > 0 && i == len(d.phases)-1)
		if i > 0 {
			t.dotOrder(d.phases[i-1], phase)
		}
	}
	for _, a := range d.arrows {
		first, second := a.ends()
		direction := "forward"
		if first != a.from {
			direction = "back"
		}
		// The space keeps the label off its line.
		label := " " + strings.ReplaceAll(wordwrap.WrapString(oneLine(a.label), dotLabelWidth), "\n", "\n ")
		t.linef(`  %s -> %s [label=%s, dir=%s, %s];`, first.id, second.id, dotString(label), direction, dotPen(a.stalled))
	}
	t.linef("}")
	return t.String()
}

func (t *terminal) dotPhase(phase diagramPhase, titleBelow bool) {
	const look = `labeljust=l, fontname="Helvetica-Bold", fontsize=12, style="rounded,filled", fillcolor="#f6f8fa"`
	heading := oneLine(phase.caption()) + when(phase.hidden > 0, "\n("+phase.hiddenNote()+")")
	t.linef(`  subgraph cluster_%s {`, phase.id)
	t.linef(`    graph [label=%s, %s, %s%s];`,
		dotString(heading), look, dotPen(phase.stalled), when(titleBelow, ", labelloc=b"))
	t.linef(`    %[1]stop, %[1]sbottom [shape=point, style=invis];`, phase.id)
	if len(phase.boxes) == 0 {
		t.linef(`    %[1]stop -> %[1]sbottom [style=invis, minlen=0];`, phase.id)
	}
	for _, b := range phase.boxes {
		fill := when(b.stalled, `, fillcolor="`+stallFill+`"`)
		t.linef(`    %s [label=%s, %s%s];`, b.id, dotLines(b.objects), dotPen(b.stalled), fill)
		t.linef(`    %[1]stop -> %[2]s -> %[1]sbottom [style=invis, minlen=0, weight=0];`, phase.id, b.id)
	}
	t.linef("  }")
}

// dotOrder puts a phase after the one before it.
func (t *terminal) dotOrder(before, phase diagramPhase) {
	style := "style=invis"
	if phase.follows(before.picturePhase) {
		style = `label=" starts after", dir=back, style=dashed, ` + dotPen(before.stalled)
	}
	t.linef(`  %[1]sbottom -> %[2]stop [ltail=cluster_%[1]s, lhead=cluster_%[2]s, minlen=2, %[3]s];`,
		before.id, phase.id, style)
}

func dotPen(stalled bool) string {
	return `color="` + lineColour(stalled) + `"` + when(stalled, ", penwidth=2")
}

// dotEscapes is for labels, in which Graphviz reads backslash sequences and HTML entities.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)

func dotString(text string) string { return `"` + dotEscapes.Replace(text) + `"` }

// dotLines quotes lines, and aligns them on the left.
func dotLines(lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(dotEscapes.Replace(oneLine(line)) + `\l`)
	}
	return `"` + out.String() + `"`
}
