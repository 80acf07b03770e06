package pipeline

import (
	"cmp"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Problem is one cause of failure, with every occurrence of it.
type Problem struct {
	Rule        string
	Severity    model.Severity
	Fingerprint string
	// Occurrences are sorted, the most severe first. The first one words the finding.
	Occurrences []Occurrence
}

// causeKey ties occurrences together.
type causeKey struct {
	rule string
	ref  model.Ref
}

// gather joins the occurrences of one rule that share a cause.
func gather(occurrences []Occurrence) []*Problem {
	slices.SortStableFunc(occurrences, func(a, b Occurrence) int {
		return cmp.Or(rank(b.Severity)-rank(a.Severity), actionRank(a.Scenario.Action)-actionRank(b.Scenario.Action))
	})
	// Each occurrence leads to an earlier one of its group, and the earliest to itself.
	leader := make([]int, len(occurrences))
	find := func(i int) int {
		for leader[i] != i {
			leader[i] = leader[leader[i]]
			i = leader[i]
		}
		return i
	}
	first := map[causeKey]int{}
	for i, o := range occurrences {
		leader[i] = i
		for _, cause := range o.Causes {
			key := causeKey{o.Rule, o.Case.StableRef(cause)}
			if earlier, seen := first[key]; seen {
				a := find(i)
				b := find(earlier)
				leader[max(a, b)] = min(a, b)
			} else {
				first[key] = i
			}
		}
	}
	var problems []*Problem
	byLeader := map[int]*Problem{}
	for i, o := range occurrences {
		if find(i) == i {
			byLeader[i] = &Problem{Rule: o.Rule, Severity: o.Severity}
			problems = append(problems, byLeader[i])
		}
		byLeader[find(i)].Occurrences = append(byLeader[find(i)].Occurrences, o)
	}
	problems = withoutSecondary(problems)
	fingerprint(problems)
	slices.SortStableFunc(problems, func(a, b *Problem) int {
		return cmp.Or(rank(b.Severity)-rank(a.Severity), a.remoteness()-b.remoteness(),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Occurrences[0].Causes[0].String(), b.Occurrences[0].Causes[0].String()))
	})
	return problems
}

// remoteness puts what fails today before what may fail later. Within an action, a stall
// happens as things are, while other faults need a race or a further change.
func (p *Problem) remoteness() int {
	o := p.Occurrences[0]
	if o.Stall != nil {
		return 2 * actionRank(o.Scenario.Action)
	}
	return 2*actionRank(o.Scenario.Action) + 1
}

func rank(severity model.Severity) int { return slices.Index(model.Severities(), severity) }

func actionRank(action model.Action) int { return slices.Index(model.Actions(), action) }

// withoutSecondary drops the problems that only repeat the cause of a stall which is as severe.
func withoutSecondary(problems []*Problem) []*Problem {
	stalled := map[model.Ref]int{}
	for _, problem := range problems {
		for _, o := range problem.Occurrences {
			if cause := o.Case.StableRef(o.Causes[0]); o.Stall != nil && !o.Secondary {
				stalled[cause] = max(stalled[cause], rank(o.Severity)+1)
			}
		}
	}
	return slices.DeleteFunc(problems, func(problem *Problem) bool {
		o := problem.Occurrences[0]
		return o.Secondary && stalled[o.Case.StableRef(o.Causes[0])] > rank(o.Severity)
	})
}

// Objects returns what the problem involves, each object once, by its name in the first occurrence.
func (p *Problem) Objects() []model.Ref {
	var refs []model.Ref
	seen := map[model.Ref]bool{}
	for _, o := range p.counted() {
		for _, ref := range o.Objects {
			if key := o.Case.StableRef(ref); !seen[key] {
				seen[key] = true
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// Scenarios returns those in which the problem has its full severity, or lacks it only as their values are unfinished.
func (p *Problem) Scenarios() []model.Scenario {
	var scenarios []model.Scenario
	for _, o := range p.Occurrences {
		if o.Severity != p.Severity && !o.isUnfinished {
			continue
		}
		i := slices.IndexFunc(scenarios, func(listed model.Scenario) bool {
			listed.NeedsWait = o.Scenario.NeedsWait
			listed.From = o.Scenario.From
			return listed == o.Scenario
		})
		if i < 0 {
			scenarios = append(scenarios, o.Scenario)
		} else {
			scenarios[i].NeedsWait = scenarios[i].NeedsWait && o.Scenario.NeedsWait
		}
	}
	return scenarios
}

// Finding words the problem, and finds its template lines. Its fixes are advice only.
func (p *Problem) Finding() model.Finding {
	return p.finding(func(site model.Site) model.Location { return p.Occurrences[0].Case.Sources(site.Object).Locate(site) })
}

// Unlocated is Finding without the locations, for which the chart is rendered again.
func (p *Problem) Unlocated() model.Finding {
	return p.finding(func(model.Site) model.Location { return model.Location{} })
}

func (p *Problem) finding(locate func(model.Site) model.Location) model.Finding {
	o := p.Occurrences[0]
	finding := model.Finding{
		Rule: p.Rule, Severity: p.Severity, Message: o.Message, Fingerprint: p.Fingerprint, Location: locate(o.At),
		Scenarios: p.Scenarios(), Cycle: o.Cycle, Symptom: p.symptom(), Workaround: p.workaround(),
		ThirdParty: len(o.Links) > 0 && !o.Combined, Group: o.Group,
	}
	finding.Impacts = p.impacts()
	if o.Stall != nil {
		finding.Heuristics = o.Stall.Heuristics
	}
	for _, ref := range p.Objects() {
		finding.Objects = append(finding.Objects, ref.String())
	}
	for _, link := range o.Links {
		finding.Steps = append(finding.Steps, model.Step{Message: link.Message, Location: locate(link.At)})
		finding.ThirdParty = finding.ThirdParty && o.Case.Sources(link.At.Object).ThirdParty(link.At.Object)
	}
	for _, remedy := range o.Remedies {
		if remedy.Advice != "" {
			finding.Fixes = append(finding.Fixes, model.Fix{Title: remedy.Advice, Kind: remedy.Kind})
		}
	}
	return finding
}
