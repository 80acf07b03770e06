package report

import (
	"cmp"
	"fmt"
	"strings"
)

const mermaidStall = "  classDef stall fill:" + stallFill + ",stroke:" + stallLine + ",color:#1f2328\n"

func (p picture) mermaid() string {
	t := &terminal{}
	t.linef("flowchart TB")
	t.WriteString(mermaidStall)
	t.linef("  classDef aside fill:none,stroke:none")
	t.linef("  title[%s]:::aside", mermaidLabel(p.title))
	for _, phase := range p.phases {
		t.linef("  subgraph %s[%s]", phase.id, mermaidLabel(phase.caption()))
		for _, node := range phase.nodes {
			t.linef("    %s[%s]%s", node.id, mermaidLabel(node.object), when(node.stalled, ":::stall"))
		}
		if phase.hidden > 0 || len(phase.nodes) == 0 {
			t.linef("    %shidden[%s]:::aside", phase.id, mermaidLabel(phase.hiddenNote()))
		}
		t.linef("  end")
		t.linef("  style %s fill:none,stroke:%s", phase.id, lineColour(phase.stalled))
	}
	return t.String() + p.mermaidLinks() + p.mermaidLayout()
}

// mermaidLinks makes every link run downwards, as Mermaid otherwise shuffles the phases.
// It has no arrowhead for a link's start, so a wait on an earlier phase gets one in its label.
func (p picture) mermaidLinks() string {
	t := &terminal{}
	for i, edge := range p.edges {
		switch {
		case edge.to.phase < edge.from.phase:
			t.linef("  %s ---|%s| %s", edge.to.id, mermaidLabel("↑ "+edge.caption()), edge.from.id)
		case edge.caption() == "":
			t.linef("  %s --> %s", edge.from.id, edge.to.id)
		default:
			t.linef("  %s -->|%s| %s", edge.from.id, mermaidLabel(edge.caption()), edge.to.id)
		}
		if edge.stalled {
			t.linef("  linkStyle %d stroke:%s,stroke-width:2px", i, stallLine)
		}
	}
	return t.String()
}

// mermaidLayout adds the unseen links that keep the phases in order. It comes last, as linkStyle counts links.
func (p picture) mermaidLayout() string {
	t := &terminal{}
	for i, phase := range p.phases {
		for _, pair := range phase.stacked() {
			t.linef("  %s ~~~ %s", pair[0], pair[1])
		}
		if i == 0 {
			t.linef("  title ~~~ %s", phase.mermaidAnchors())
			continue
		}
		before := p.phases[i-1]
		joint := `[" "]:::aside`
		if phase.follows(before) {
			joint = "([" + mermaidLabel("↓ then") + "])" + when(before.stalled, ":::stall")
		}
		t.linef("  %s ~~~ %sthen%s ~~~ %s", before.mermaidAnchors(), phase.id, joint, phase.mermaidAnchors())
	}
	return t.String()
}

// mermaidAnchors names the nodes that hold a phase in its place. It spares those that
// no link pulls away, since Mermaid draws at most 500 links.
func (p picturePhase) mermaidAnchors() string {
	var ids []string
	for i, node := range p.nodes {
		if i == 0 || i == len(p.nodes)-1 || node.linked {
			ids = append(ids, node.id)
		}
	}
	return cmp.Or(strings.Join(ids, " & "), p.id+"hidden")
}

// mermaidLabel quotes text. Quotes alone do not stop Mermaid from reading HTML, Markdown,
// icons and directives in a label, so nearly all but letters and digits become entity codes.
func mermaidLabel(text string) string {
	var out strings.Builder
	for i, r := range cmp.Or(strings.TrimSpace(oneLine(text)), "?") {
		plain := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || i > 0 && strings.ContainsRune(" -/,", r)
		// Mermaid's lexer finds "direction TB" anywhere in a line.
		if plain && (r != ' ' || !strings.HasSuffix(out.String(), "direction")) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return `"` + out.String() + `"`
}
