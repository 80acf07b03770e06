package report

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Shortfall is a sentence on what was not checked, of one chart or of several.
type Shortfall struct {
	Status model.Status
	Text   string
}

// sharedCause is a cause that most charts of a repository can have at once.
type sharedCause struct {
	cause model.GapCause
	// examples is the number of such charts that get a sentence of their own.
	examples int
	// phrase says what the others have in common.
	phrase string
}

// sharedCauses is in order of weight: a chart with several of them is counted under the first.
var sharedCauses = []sharedCause{
	{model.FailedDownload, 3, "had a download that failed"},
	{model.NotFetched, 1, "need a download"},
	{model.MissingDependency, 1, "lack dependencies"},
	{model.MadeUpValues, 1, "were rendered with placeholders"},
}

// kinship is what the charts of one sentence have in common. It is zero for a chart that needs its own.
type kinship struct {
	sharedCause
	status model.Status
}

func (c Chart) kinship() kinship {
	for _, gap := range c.Gaps {
		if !slices.ContainsFunc(sharedCauses, func(shared sharedCause) bool { return shared.cause == gap.Cause }) {
			return kinship{}
		}
	}
	for _, shared := range sharedCauses {
		if c.Gaps.Has(shared.cause) {
			return kinship{shared, c.Status}
		}
	}
	return kinship{}
}

// Shortfalls says what was not checked, the failures last. Unless each chart is to have its own sentence,
// the many that have one cause share one, so that they do not bury the rest.
func (r Report) Shortfalls(each bool) []Shortfall {
	kin := map[kinship][]string{}
	for _, chart := range r.Charts {
		kin[chart.kinship()] = append(kin[chart.kinship()], chart.label())
	}
	var others, failures []Shortfall
	add := func(status model.Status, text string) {
		if status == model.Failed {
			failures = append(failures, Shortfall{status, text})
		} else {
			others = append(others, Shortfall{status, text})
		}
	}
	seen := map[kinship]int{}
	for _, chart := range r.Charts {
		if chart.Status == model.Checked {
			continue
		}
		kind := chart.kinship()
		seen[kind]++
		isJoined := !each && kind != kinship{} && len(kin[kind]) > kind.examples+1
		if !isJoined || seen[kind] <= kind.examples {
			add(chart.Status, chart.shortfall())
		}
		if isJoined && seen[kind] == kind.examples {
			add(chart.Status, r.sayOthers(kin[kind][kind.examples:], kind.phrase))
		}
	}
	return append(others, failures...)
}

func (r Report) sayOthers(labels []string, phrase string) string {
	const named = 3
	return fmt.Sprintf("%s %s: %s; --verbose has a line for each",
		Count(len(labels), "more "+r.noun()), phrase, someOf(labels, named))
}
