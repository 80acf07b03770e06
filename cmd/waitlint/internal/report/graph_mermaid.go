package report

import (
	"cmp"
	"fmt"
	"strings"
)

const mermaidStall = "  classDef stall fill:" + stallFill + ",stroke:" + stallLine + ",color:#1f2328\n"

func (d diagram) mermaid() string {
	t := &terminal{}
	t.linef("flowchart %s", d.direction())
	rankSpacing := 24
	if d.isWide() {
		// With less room between the columns, links pass behind the boxes.
		rankSpacing = 120
	}
	t.linef("  %%%%{init: {'flowchart': {'rankSpacing': %d, 'nodeSpacing': 24}}}%%%%", rankSpacing)
	t.WriteString(mermaidStall)
	t.linef("  classDef aside fill:none,stroke:none")
	t.linef("  title[%s]:::aside", mermaidLabel(d.title))
	for _, phase := range d.phases {
		t.linef("  subgraph %s[%s]", phase.id, mermaidLabel(phase.caption()))
		for _, b := range phase.boxes {
			t.linef("    %s[%s]%s", b.id, mermaidLabel(b.objects...), when(b.stalled, ":::stall"))
		}
		if phase.hidden > 0 || len(phase.boxes) == 0 {
			t.linef("    %shidden[%s]:::aside", phase.id, mermaidLabel(phase.hiddenNote()))
		}
		t.linef("  end")
		t.linef("  style %s fill:none,stroke:%s", phase.id, lineColour(phase.stalled))
	}
	return t.String() + d.mermaidLinks() + d.mermaidLayout()
}

// mermaidLinks draws the arrows. Mermaid has no arrowhead for a link's start, so a wait on an earlier phase gets one
// in its label.
func (d diagram) mermaidLinks() string {
	t := &terminal{}
	back, _ := d.mermaidSigns()
	for i, a := range d.arrows {
		switch first, second := a.ends(); {
		case first != a.from:
			t.linef("  %s ---|%s| %s", first.id, mermaidLabel(back+" "+a.label), second.id)
		case a.label == "":
			t.linef("  %s --> %s", first.id, second.id)
		default:
			t.linef("  %s -->|%s| %s", first.id, mermaidLabel(a.label), second.id)
		}
		if a.stalled {
			t.linef("  linkStyle %d stroke:%s,stroke-width:2px", i, stallLine)
		}
	}
	return t.String()
}

// mermaidLayout adds the unseen links that keep the phases in order. It comes last, as linkStyle counts links.
func (d diagram) mermaidLayout() string {
	t := &terminal{}
	_, on := d.mermaidSigns()
	// In a wide diagram, the title would take a column of its own.
	if len(d.phases) > 0 && !d.isWide() {
		t.linef("  title ~~~ %s", d.phases[0].mermaidAnchors())
	}
	for i := 1; i < len(d.phases); i++ {
		before := d.phases[i-1]
		phase := d.phases[i]
		joint := `[" "]:::aside`
		if phase.follows(before.picturePhase) {
			joint = "([" + mermaidLabel(on+" then") + "])" + when(before.stalled, ":::stall")
		}
		t.linef("  %s ~~~ %sthen%s ~~~ %s", before.mermaidAnchors(), phase.id, joint, phase.mermaidAnchors())
	}
	return t.String()
}

// mermaidSigns returns the arrows that point to an earlier and to a later phase.
func (d diagram) mermaidSigns() (back, on string) {
	if d.isWide() {
		return "←", "→"
	}
	return "↑", "↓"
}

// mermaidAnchors names the boxes that hold a phase in its place.
func (p diagramPhase) mermaidAnchors() string {
	var ids []string
	for _, b := range p.boxes {
		ids = append(ids, b.id)
	}
	return cmp.Or(strings.Join(ids, " & "), p.id+"hidden")
}

func mermaidLabel(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = mermaidText(line)
	}
	return `"` + strings.Join(escaped, "<br>") + `"`
}

// mermaidText escapes one line. Quotes alone do not stop Mermaid from reading HTML, Markdown,
// icons and directives in a label, so nearly all but letters and digits become entity codes.
func mermaidText(text string) string {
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
	return out.String()
}
