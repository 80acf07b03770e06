package report

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// fact is one labelled line below a finding's steps. It is not escaped yet.
type fact struct {
	label, text string
	style       factStyle
	// diff is set for a fix that has one.
	diff string
}

type factStyle int

const (
	prose factStyle = iota
	verifiedFix
	// underFix belongs to the fix before it.
	underFix
	// command has to stay as it is, so that it can be copied.
	command
)

// thirdPartyAdvice blames nobody: the lines are the dependency's, but the chart's values for it may be the cause.
const thirdPartyAdvice = "these templates are a dependency's; if your values for it are not the cause, report it upstream"

// briefFacts says when a finding shows, what a person sees then, and the best thing to do.
func (d diagnostic) briefFacts() []fact {
	facts := append(d.circumstances(), d.bestFix()...)
	// Only that command gives an explored finding its true severity, and a verified fix.
	if d.Explored != nil {
		facts = append(facts, d.reproduction()...)
	}
	return facts
}

// bestFix words the first fix and its main caveat, without the patch.
func (f Finding) bestFix() []fact {
	fixes := f.rankedFixes()
	if len(fixes) == 0 {
		return nil
	}
	facts := f.fixFacts(fixes, 0)
	facts[0].diff = ""
	return facts[:min(len(facts), 2)]
}

// allFacts is briefFacts with every fix, patch and cost.
func (d diagnostic) allFacts() []fact { return append(d.circumstances(), d.details()...) }

func (d diagnostic) circumstances() []fact {
	facts := []fact{
		d.chart.releaseFact(),
		d.chartFact(),
		{label: "same cause", text: d.otherVictims()},
		{label: d.scenarioVerb() + " under", text: describeScenarios(d.Scenarios, d.chart.valuesSets())},
	}
	if d.Explored != nil {
		facts = append(facts, fact{label: "explored", text: "happens only with " + ShellCommand(d.Explored.Args)})
	}
	facts = append(facts,
		fact{label: "third party", text: when(d.ThirdParty, thirdPartyAdvice)},
		fact{label: "symptom", text: d.Symptom},
		fact{label: "workaround", text: d.Workaround},
	)
	return stated(facts)
}

// chartFact names the chart where the finding's place does not, as in a template that several umbrellas share.
func (d diagnostic) chartFact() fact {
	isPlainChart := d.chart.Release == nil && len(d.chart.valuesSets()) > 0
	return fact{label: "chart", text: when(isPlainChart && LiesOutside(d.Location, d.chart.Path), d.chart.Path)}
}

// LiesOutside reports whether a location's path does not lead through the chart's.
func LiesOutside(location model.Location, chart string) bool {
	if location.File == "" {
		return false
	}
	inner, err := filepath.Rel(chart, location.File)
	return err != nil || !filepath.IsLocal(inner)
}

// scenarioVerb says what happens in the finding's scenarios. Of a wait that was not understood, no failure is known.
func (f Finding) scenarioVerb() string {
	if f.Rule == "unresolved-wait" {
		return "waits"
	}
	return "fails"
}

func (d diagnostic) details() []fact {
	var facts []fact
	fixes := d.rankedFixes()
	for i := range fixes {
		facts = append(facts, d.fixFacts(fixes, i)...)
	}
	for _, rejected := range d.Rejected {
		facts = append(facts, fact{label: "would not work", text: rejected.Title + ", because " + rejected.Reason})
	}
	for _, alike := range d.Alike {
		facts = append(facts, fact{label: "similar", text: alike.Message})
	}
	return append(facts, d.reproduction()...)
}

func (f Finding) reproduction() []fact {
	return stated([]fact{{label: "reproduce", text: f.Reproduce, style: command}})
}

func stated(facts []fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool { return f.text == "" })
}

// rankedFixes puts the verified fixes before the advice.
func (f Finding) rankedFixes() []model.Fix {
	advice := slices.DeleteFunc(slices.Clone(f.Fixes), func(fix model.Fix) bool { return fix.Verified })
	return append(f.verifiedFixes(), advice...)
}

func (f Finding) verifiedFixes() []model.Fix {
	return slices.DeleteFunc(slices.Clone(f.Fixes), func(fix model.Fix) bool { return !fix.Verified })
}

// fixFacts words one of the ranked fixes and its caveats, the main one first.
func (f Finding) fixFacts(fixes []model.Fix, i int) []fact {
	fix := fixes[i]
	facts := []fact{{label: "advice (unverified)", text: fix.Title, diff: fix.Diff}}
	if verified := len(f.verifiedFixes()); fix.Verified {
		number := when(verified > 1, fmt.Sprintf(", %d of %d", i+1, verified))
		facts[0].label = "fix (verified" + number + ")"
		facts[0].style = verifiedFix
	}
	if fix.Question != "" {
		facts = append(facts, fact{label: "your call", text: "take it " + fix.Question, style: underFix})
	}
	for _, cost := range fix.Costs {
		facts = append(facts, fact{label: "caveat", text: cost, style: underFix})
	}
	return facts
}
