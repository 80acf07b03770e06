package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/waitlint/waitlint/analyzer/model"
)

// timeline draws the phases from top to bottom, and under each object what it waits for.
func (p picture) timeline(scenario model.Scenario, options GraphOptions) string {
	t := newTerminal(options.Color, options.Width)
	t.linef("%s\n", t.bold(oneLine(p.title)))
	hides := false
	stalled := false
	for _, phase := range p.phases {
		t.linef("%s", t.stall(phase.stalled, t.bold(oneLine(phase.caption()))))
		firstWith := map[string]*pictureNode{}
		for _, node := range phase.nodes {
			waits := p.waits(node)
			key := fmt.Sprintf("%#v", waits)
			if first := firstWith[key]; first != nil && len(waits) > 1 {
				waits = []waitLine{{"has the same waits as " + first.object, slices.ContainsFunc(waits, waitLine.isStalled)}}
			} else {
				firstWith[key] = node
			}
			t.node(node, waits)
			stalled = stalled || node.stalled
		}
		if phase.hidden > 0 {
			t.linef("│    %s", t.faint("("+phase.hiddenNote()+")"))
		}
		hides = hides || phase.hidden > 0
		stalled = stalled || phase.stalled
	}
	t.gap()
	switch {
	case stalled:
		t.linef("%s marks the stall.", t.bad("✗"))
	case len(options.Findings) == 0:
		t.linef("Nothing stalls in this scenario.")
	default:
		t.undrawn(options.Findings, scenario, options.Title == "")
	}
	if hides {
		t.linef("--all also shows the objects that neither wait nor are waited for.")
	}
	return t.String()
}

// undrawn lists the findings of a chart whose picture has no mark, and says where they happen.
func (t *terminal) undrawn(findings []model.Finding, drawn model.Scenario, ofChart bool) {
	owner := "The order"
	if ofChart {
		owner = "The chart"
	}
	t.linef("%s has %s that this picture does not mark:", owner, Count(len(findings), "finding"))
	for _, finding := range findings {
		text := finding.Message
		here := slices.ContainsFunc(finding.Scenarios, func(s model.Scenario) bool {
			s.NeedsWait = drawn.NeedsWait
			return s == drawn
		})
		if ofChart && !here && len(finding.Scenarios) > 0 {
			text += " (under " + scenarioTitle(finding.Scenarios[0]) + ")"
		}
		label := oneLine(string(finding.Severity) + "[" + finding.Rule + "]:")
		t.paragraph(paragraph{indent: 2, hanging: 6, label: label, text: text, paintLabel: t.ofSeverity(finding.Severity)})
	}
}

// waitLine says what an object waits for.
type waitLine struct {
	text    string
	stalled bool
}

func (w waitLine) isStalled() bool { return w.stalled }

func (p picture) waits(node *pictureNode) []waitLine {
	var waits []waitLine
	for _, edge := range node.waits {
		text := edge.label
		if !slices.Contains(strings.Fields(text), edge.to.object) {
			text += " → " + edge.to.object
		}
		if edge.to.phase != node.phase {
			text += " (" + p.phases[edge.to.phase].name + ")"
		}
		waits = append(waits, waitLine{text, edge.stalled})
	}
	return waits
}

func (t *terminal) node(node *pictureNode, waits []waitLine) {
	const gutter, hanging = "│      ", "    "
	t.linef("│  %s", t.stall(node.stalled, stallMark(node.stalled)+oneLine(node.object)))
	for _, wait := range waits {
		lead := stallMark(wait.stalled)
		for _, line := range t.wrap(wait.text, t.width()-utf8.RuneCountInString(gutter+hanging)) {
			t.linef("%s%s", gutter, t.stall(wait.stalled, lead+line))
			lead = hanging
		}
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
