package report

import (
	"strings"

	"github.com/mitchellh/go-wordwrap"
)

// dotLabelWidth is where edge labels wrap, as Graphviz does not wrap them.
const dotLabelWidth = 28

func (p picture) dot() string {
	t := &terminal{}
	t.linef("digraph release {")
	t.linef(`  graph [label=%s, labelloc=t, fontname=Helvetica, rankdir=LR, newrank=true, pad=0.2];`, dotString(oneLine(p.title)))
	t.linef(`  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=12];`)
	t.linef(`  edge [fontname=Helvetica, fontsize=10];`)
	for i, phase := range p.phases {
		t.linef(`  subgraph cluster_%s {`, phase.id)
		t.linef(`    graph [label="", style="rounded,filled", fillcolor="#f6f8fa", color=%q];`, lineColour(phase.stalled))
		t.linef(`    %s [label=%s, shape=plaintext, style="", fontname="Helvetica-Bold"%s];`, phase.id,
			dotString(oneLine(phase.caption())+when(phase.hidden > 0, "\n("+phase.hiddenNote()+")")), when(phase.stalled, `, fontcolor="`+stallLine+`"`))
		for _, node := range phase.nodes {
			t.linef(`    %s [label=%s, color=%q%s];`, node.id, dotString(oneLine(node.object)), lineColour(node.stalled), when(node.stalled, `, fillcolor="`+stallFill+`"`))
		}
		t.linef("  }")
		if i > 0 {
			before := p.phases[i-1]
			t.linef(`  %s -> %s [label="then", style=dashed, weight=100, color=%q];`, before.id, phase.id, lineColour(before.stalled))
		}
	}
	for _, edge := range p.edges {
		t.linef(`  %s -> %s [label=%s, color=%q%s];`, edge.from.id, edge.to.id,
			dotString(wordwrap.WrapString(oneLine(edge.label), dotLabelWidth)), lineColour(edge.stalled), when(edge.stalled, ", penwidth=2"))
	}
	t.linef("}")
	return t.String()
}

// dotString quotes text. Graphviz reads backslash sequences and HTML entities in labels.
func dotString(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace(text) + `"`
}
