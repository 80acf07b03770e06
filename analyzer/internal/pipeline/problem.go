package pipeline

import (
	"cmp"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Problem is one cause of failure, with every sighting of it.
type Problem struct {
	Rule        string
	Severity    model.Severity
	Fingerprint string
	// Sightings are sorted, the most severe first. The first one words the finding.
	Sightings []Sighting
}

// causeKey ties sightings together.
type causeKey struct {
	rule string
	ref  model.Ref
}

// gather joins the sightings of one rule that share a cause.
func gather(sightings []Sighting) []*Problem {
	slices.SortStableFunc(sightings, func(a, b Sighting) int {
		return cmp.Or(rank(b.Severity)-rank(a.Severity), actionRank(a.Scenario.Action)-actionRank(b.Scenario.Action))
	})
	// Each sighting leads to an earlier one of its group, and the earliest to itself.
	leader := make([]int, len(sightings))
	find := func(i int) int {
		for leader[i] != i {
			leader[i] = leader[leader[i]]
			i = leader[i]
		}
		return i
	}
	first := map[causeKey]int{}
	for i, s := range sightings {
		leader[i] = i
		for _, cause := range s.Causes {
			key := causeKey{s.Rule, s.Case.lasting(cause)}
			if earlier, seen := first[key]; seen {
				a, b := find(i), find(earlier)
				leader[max(a, b)] = min(a, b)
			} else {
				first[key] = i
			}
		}
	}
	var problems []*Problem
	byLeader := map[int]*Problem{}
	for i, s := range sightings {
		if find(i) == i {
			byLeader[i] = &Problem{Rule: s.Rule, Severity: s.Severity}
			problems = append(problems, byLeader[i])
		}
		byLeader[find(i)].Sightings = append(byLeader[find(i)].Sightings, s)
	}
	problems = withoutSecondary(problems)
	fingerprint(problems)
	slices.SortStableFunc(problems, func(a, b *Problem) int {
		return cmp.Or(rank(b.Severity)-rank(a.Severity), a.remoteness()-b.remoteness(),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Sightings[0].Causes[0].String(), b.Sightings[0].Causes[0].String()))
	})
	return problems
}

// remoteness puts what fails today before what may fail later. Within an action, a stall
// happens as things are, while other faults need a race or a further change.
func (p *Problem) remoteness() int {
	s := p.Sightings[0]
	if s.Stall != nil {
		return 2 * actionRank(s.Scenario.Action)
	}
	return 2*actionRank(s.Scenario.Action) + 1
}

func rank(severity model.Severity) int { return slices.Index(model.Severities(), severity) }

func actionRank(action model.Action) int { return slices.Index(model.Actions(), action) }

// withoutSecondary drops the problems that only repeat the cause of a stall which is as severe.
func withoutSecondary(problems []*Problem) []*Problem {
	stalled := map[model.Ref]int{}
	for _, problem := range problems {
		for _, s := range problem.Sightings {
			if cause := s.Case.lasting(s.Causes[0]); s.Stall != nil && !s.Secondary {
				stalled[cause] = max(stalled[cause], rank(s.Severity)+1)
			}
		}
	}
	return slices.DeleteFunc(problems, func(problem *Problem) bool {
		s := problem.Sightings[0]
		return s.Secondary && stalled[s.Case.lasting(s.Causes[0])] > rank(s.Severity)
	})
}

// Objects returns what the problem involves, each object once, by its name in the first sighting.
func (p *Problem) Objects() []model.Ref {
	var refs []model.Ref
	seen := map[model.Ref]bool{}
	for _, s := range p.Sightings {
		if s.Severity == model.Note && p.Severity != model.Note {
			break
		}
		for _, ref := range s.Objects {
			if key := s.Case.lasting(ref); !seen[key] {
				seen[key], refs = true, append(refs, ref)
			}
		}
	}
	return refs
}

// Scenarios returns those in which the problem has its full severity.
func (p *Problem) Scenarios() []model.Scenario {
	var scenarios []model.Scenario
	for _, s := range p.Sightings {
		if s.Severity != p.Severity {
			break
		}
		i := slices.IndexFunc(scenarios, func(listed model.Scenario) bool {
			listed.NeedsWait, listed.From = s.Scenario.NeedsWait, s.Scenario.From
			return listed == s.Scenario
		})
		if i < 0 {
			scenarios = append(scenarios, s.Scenario)
		} else {
			scenarios[i].NeedsWait = scenarios[i].NeedsWait && s.Scenario.NeedsWait
		}
	}
	return scenarios
}

// Finding words the problem, and finds its template lines. Its fixes are advice only.
func (p *Problem) Finding() model.Finding {
	s := p.Sightings[0]
	locate := func(site model.Site) model.Location { return s.Case.Sources(site.Object).Locate(site) }
	finding := model.Finding{
		Rule: p.Rule, Severity: p.Severity, Message: s.Message, Fingerprint: p.Fingerprint, Location: locate(s.At),
		Scenarios: p.Scenarios(), Cycle: s.Cycle, ThirdParty: len(s.Links) > 0, Symptom: p.symptom(), Workaround: p.workaround(),
	}
	if s.Stall != nil {
		finding.Heuristics = s.Stall.Heuristics
	}
	for _, ref := range p.Objects() {
		finding.Objects = append(finding.Objects, ref.String())
	}
	for _, link := range s.Links {
		finding.Steps = append(finding.Steps, model.Step{Message: link.Message, Location: locate(link.At)})
		finding.ThirdParty = finding.ThirdParty && s.Case.Sources(link.At.Object).ThirdParty(link.At.Object)
	}
	for _, advice := range s.Advice {
		fix := model.Fix{Title: advice}
		if i := slices.IndexFunc(s.Remedies, func(r model.Remedy) bool { return r.Advice == advice }); i >= 0 {
			fix.Kind = s.Remedies[i].Kind
		}
		finding.Fixes = append(finding.Fixes, fix)
	}
	return finding
}
