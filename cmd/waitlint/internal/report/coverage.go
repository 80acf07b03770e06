package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Coverage is the account of what was seen of a chart.
type Coverage struct {
	// Inventory is nil in a report that an older waitlint saved.
	*model.Inventory
	// Coverage is set where values were explored.
	*model.Coverage
	// NoteRules names the rules of the chart's notes. Write sets it.
	NoteRules []string `json:"noteRules"`
}

// inventory is nil where the chart has none.
func (c Chart) inventory() *model.Inventory {
	if c.Coverage == nil {
		return nil
	}
	return c.Coverage.Inventory
}

func (c Chart) valuesSets() []string {
	if seen := c.inventory(); seen != nil {
		return seen.Values
	}
	return nil
}

func (c Chart) noteRules() []string {
	var rules []string
	for _, finding := range c.Findings {
		if finding.Severity == model.Note {
			rules = appendNew(rules, finding.Rule)
		}
	}
	slices.Sort(rules)
	return rules
}

// coverageRemarks says what the check left out.
func (c Chart) coverageRemarks() []string {
	var remarks []string
	if c.Coverage != nil && c.Coverage.Coverage != nil {
		remarks = append(remarks, describeExploration(*c.Coverage.Coverage))
	}
	if seen := c.inventory(); seen != nil {
		for _, deployer := range seen.Unselected {
			remarks = append(remarks, fmt.Sprintf("it has annotations for %s, which was not simulated; add `--deployer %[1]s`", deployer))
		}
	}
	return remarks
}

func describeExploration(c model.Coverage) string {
	text := fmt.Sprintf("explored %s of values in %s", Count(c.Tried, "combination"), Count(c.Renders, "render"))
	if c.Refused > 0 {
		text += fmt.Sprintf(" (the chart refuses %d)", c.Refused)
	}
	if c.Left > 0 {
		return text + fmt.Sprintf("; %d more did not fit the budget; raise --explore-budget", c.Left)
	}
	return text + "; it found no others to try"
}

// coverageLine sums the coverage of all charts up. It is empty where none has any. It names as many
// rules of hidden notes as fit in the width, and at least one.
func (r Report) coverageLine(notes bool, width int) string {
	var total model.Inventory
	var hidden []string
	known := false
	for _, chart := range r.Charts {
		if seen := chart.inventory(); seen != nil {
			known = true
			total.Values = append(total.Values, seen.Values...)
			total.Assumed = append(total.Assumed, seen.Assumed...)
			total.Objects += seen.Objects
			total.Waits += seen.Waits
			total.Unresolved += seen.Unresolved
			total.Limits = append(total.Limits, seen.Limits...)
			hidden = appendNew(hidden, chart.noteRules()...)
		}
	}
	if !known {
		return ""
	}
	line := when(len(total.Values) > 0, Count(len(total.Values), "set")+" of values, ") +
		Count(total.Objects, "object") + ", " + describeWaits(total) +
		when(len(total.Assumed) > 0, ", "+describeAssumed(total.Assumed)) +
		when(len(total.Limits) > 0, ", "+Count(len(total.Limits), "limit")+" reached")
	if len(hidden) == 0 || notes {
		return line
	}
	slices.Sort(hidden)
	line += "; notes: "
	most := len(hidden)
	for most > 1 && len(line+someOf(hidden, most)) > width {
		most--
	}
	return line + someOf(hidden, most)
}

func describeWaits(seen model.Inventory) string {
	switch {
	case seen.Waits == 0:
		return "no waits"
	case seen.Unresolved == 0:
		return Count(seen.Waits, "wait") + " understood"
	}
	return fmt.Sprintf("%s (%d not understood)", Count(seen.Waits, "wait"), seen.Unresolved)
}

func describeAssumed(assumed []string) string {
	kinds := map[string]bool{}
	noun := ""
	for _, object := range assumed {
		noun, _, _ = strings.Cut(object, "/")
		kinds[noun] = true
	}
	if len(kinds) > 1 || strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "y") {
		noun = "object"
	}
	return Count(len(assumed), noun) + " assumed to exist"
}

// coverageFacts is a chart's coverage in full.
func (c Chart) coverageFacts() []fact {
	seen := c.inventory()
	if seen == nil {
		return nil
	}
	actions := make([]string, len(seen.Actions))
	for i, action := range seen.Actions {
		actions[i] = string(action)
	}
	facts := []fact{
		{label: "values", text: cmp.Or(valuesNames(seen.Values), "none, as the manifests are already rendered")},
		{label: "simulated", text: joinAnd(actions) + " under " + joinAnd(seen.Deployers)},
		{label: "Kubernetes", text: when(seen.KubeVersion != "", seen.KubeVersion+", to fit the chart's kubeVersion")},
		{label: "downloaded", text: strings.Join(seen.Downloads, ", ")},
		{label: "objects", text: fmt.Sprint(seen.Objects)},
		{label: "waits", text: when(len(seen.WaitList) == 0, "none")},
	}
	for _, wait := range seen.WaitList {
		facts = append(facts, fact{label: when(!wait.Understood, "not ") + "understood", text: wait.Object + ": " + wait.Message})
	}
	for _, provision := range seen.ProvisionList {
		facts = append(facts, fact{label: "provides", text: provision.Object + ": " + provision.Message})
	}
	for _, limit := range seen.Limits {
		facts = append(facts, fact{label: "limit reached", text: limit})
	}
	return stated(append(facts,
		fact{label: "switched off", text: strings.Join(seen.IdleTemplates, ", ")},
		fact{label: "assumed to exist", text: cmp.Or(strings.Join(seen.Assumed, ", "), "nothing")},
		fact{label: "notes", text: strings.Join(c.noteRules(), ", ")},
	))
}
