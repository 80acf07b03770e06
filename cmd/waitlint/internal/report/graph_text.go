package report

import (
	"slices"
	"strings"
)

// timeline draws the phases from top to bottom, and under each object what it waits for.
func (p picture) timeline(colours palette) string {
	t := &terminal{palette: colours}
	t.linef("%s\n", t.bold(oneLine(p.title)))
	hidden, stalled := 0, false
	for _, phase := range p.phases {
		t.linef("%s", t.stall(phase.stalled, t.bold(oneLine(phase.caption()))))
		for _, node := range phase.nodes {
			t.node(p, node)
			stalled = stalled || node.stalled
		}
		if phase.hidden > 0 {
			t.linef("│    %s", t.faint("("+phase.hiddenNote()+")"))
		}
		hidden += phase.hidden
		stalled = stalled || phase.stalled
	}
	t.gap()
	if stalled {
		t.linef("%s marks the stall.", t.bad("✗"))
	} else {
		t.linef("Nothing stalls in this scenario.")
	}
	if hidden > 0 {
		t.linef("%s hidden (shown with --all).", count(hidden, "object"))
	}
	return t.String()
}

func (t *terminal) node(p picture, node *pictureNode) {
	t.linef("│  %s", t.stall(node.stalled, stallMark(node.stalled)+oneLine(node.object)))
	for _, edge := range node.waits {
		wait := edge.label
		if !slices.Contains(strings.Fields(wait), edge.to.object) {
			wait += " → " + edge.to.object
		}
		if edge.to.phase != node.phase {
			wait += " (" + p.phases[edge.to.phase].name + ")"
		}
		t.linef("│      %s", t.stall(edge.stalled, stallMark(edge.stalled)+oneLine(wait)))
	}
}

func (t *terminal) stall(stalled bool, text string) string {
	if stalled {
		return t.bad(text)
	}
	return text
}

// stallMark keeps the stall visible without colour.
func stallMark(stalled bool) string {
	if stalled {
		return "✗ "
	}
	return "  "
}
