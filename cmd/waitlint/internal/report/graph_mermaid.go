package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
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
		if phase.hidden > 0 {
			t.linef("    %shidden[%s]:::aside", phase.id, mermaidLabel(phase.hiddenNote()))
		}
		t.linef("  end")
		t.linef("  style %s fill:none,stroke:%s", phase.id, lineColour(phase.stalled))
	}
	t.WriteString(p.mermaidLinks())
	return t.String()
}

func (p picture) mermaidLinks() string {
	t := &terminal{}
	links := 0
	link := func(stalled bool, format string, args ...any) {
		t.linef("  "+format, args...)
		if stalled {
			t.linef("  linkStyle %d stroke:%s,stroke-width:2px", links, stallLine)
		}
		links++
	}
	for i, phase := range p.phases {
		if i == 0 {
			link(false, "title ~~~ %s", phase.id)
		} else {
			link(p.phases[i-1].stalled, "%s -. then .-> %s", p.phases[i-1].id, phase.id)
		}
	}
	for _, edge := range p.edges {
		link(edge.stalled, "%s -->|%s| %s", edge.from.id, mermaidLabel(edge.shortLabel()), edge.to.id)
	}
	return t.String()
}

// mermaidCycle draws a finding's steps as a ring.
func mermaidCycle(steps []model.Step) string {
	t := &terminal{}
	t.linef("flowchart LR")
	t.WriteString(mermaidStall)
	for i, step := range steps {
		t.linef("  s%d[%s]:::stall --> s%d", i, mermaidLabel(step.Message), (i+1)%len(steps))
	}
	return t.String()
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
