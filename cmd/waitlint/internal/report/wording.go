package report

import (
	"fmt"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
)

// This file holds the phrases that formats share. None of them is escaped yet.

// backToStart closes a cycle where no bracket is drawn.
const backToStart = "That leads back to step 1."

// fact is one labelled line below a finding's steps.
type fact struct {
	label, text string
	// diff is set for a fix that has one.
	diff string
}

// The labels that formats set apart from the others.
const (
	labelVerifiedFix = "fix (verified)"
	labelReproduce   = "reproduce"
)

// facts says when a finding shows, and what to do about it.
func (f Finding) facts() []fact {
	var facts []fact
	for _, phrase := range describeScenarios(f.Scenarios) {
		facts = append(facts, fact{label: "fails under", text: phrase})
	}
	if f.Explored != nil {
		facts = append(facts, fact{label: "explored", text: "happens only with " + shellWords(f.Explored.Args)})
	}
	if f.ThirdParty {
		facts = append(facts, fact{label: "third party", text: "the fault lies wholly in a subchart from elsewhere"})
	}
	for _, fix := range f.Fixes {
		facts = append(facts, fixFacts(fix)...)
	}
	for _, rejected := range f.Rejected {
		facts = append(facts, fact{label: "would not work", text: rejected.Title + ", because " + rejected.Reason})
	}
	if f.Reproduce != "" {
		facts = append(facts, fact{label: labelReproduce, text: f.Reproduce})
	}
	return facts
}

func fixFacts(fix model.Fix) []fact {
	facts := []fact{{label: "advice (unverified)", text: fix.Title, diff: fix.Diff}}
	if fix.Verified {
		facts[0].label = labelVerifiedFix
	}
	for _, cost := range fix.Costs {
		facts = append(facts, fact{label: "cost", text: cost})
	}
	return facts
}

func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		// Quote takes "=" for an assignment, which it is only in a command's first word.
		plain := strings.ReplaceAll(word, "=", "_")
		if q, err := syntax.Quote(plain, syntax.LangBash); err == nil && q == plain {
			quoted[i] = word
		} else if quoted[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			quoted[i] = strconv.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// headline is the message, marked where the finding is not an ordinary new one.
func (f Finding) headline() string {
	headline := f.Message
	if f.Explored != nil {
		headline += " (explored)"
	}
	if f.Existing {
		headline += " (not new)"
	}
	return headline
}

// place spells a location as path:line, relative to dir if it lies inside.
func place(location model.Location, dir string) string {
	spelt := location.File
	if dir != "" {
		spelt = strings.TrimPrefix(spelt, strings.TrimSuffix(dir, "/")+"/")
	}
	if spelt != "" && location.Line > 0 {
		spelt += ":" + strconv.Itoa(location.Line)
	}
	if location.Packaged != "" {
		spelt += " (in the archive: " + location.Packaged + ")"
	}
	return spelt
}

// shortfall says why a chart's status is not Checked.
func (c Chart) shortfall() string {
	var what string
	switch c.Status {
	case Partial:
		what = "was only partly checked"
	case Skipped:
		what = "was not checked"
	default:
		what = "could not be checked"
	}
	if c.Error != "" {
		what += ": " + c.Error
	}
	return c.Path + " " + what
}

// remarks lists what a reader should know about a chart, besides findings and shortfall.
func (c Chart) remarks() []string {
	if c.Coverage == nil {
		return c.Notices
	}
	return append(list(c.Notices), describeCoverage(*c.Coverage))
}

func describeCoverage(c analyzer.Coverage) string {
	text := fmt.Sprintf("explored %s of values in %s", count(c.Tried, "combination"), count(c.Renders, "render"))
	if c.Refused > 0 {
		text += fmt.Sprintf(" (the chart refuses %d)", c.Refused)
	}
	if c.Left > 0 {
		return text + fmt.Sprintf("; %d more did not fit the budget", c.Left)
	}
	return text + "; none is left"
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// remarks lists those of every chart, and then the run's notices. One that
// several charts share stands once.
func (r Report) remarks() []string {
	var remarks []string
	charts := map[string][]string{}
	for _, chart := range r.Charts {
		for _, remark := range chart.remarks() {
			if charts[remark] == nil {
				remarks = append(remarks, remark)
			}
			charts[remark] = append(charts[remark], chart.Path)
		}
	}
	for i, remark := range remarks {
		who := charts[remark][0]
		if others := len(charts[remark]) - 1; others > 0 {
			who += " (and " + count(others, "more chart") + ")"
		}
		remarks[i] = who + ": " + remark
	}
	return append(remarks, r.Notices...)
}
