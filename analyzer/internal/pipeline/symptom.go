package pipeline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/internal/lists"
)

// words returns those of the sighting's deployer.
func (s *Sighting) words() deployer.Words {
	for _, d := range s.Case.config.Deployers {
		if d.Name == s.Scenario.Deployer {
			return d.Words
		}
	}
	return deployer.Words{}
}

// symptom says what the cluster shows, and what each deployer says, in the action that words the problem.
func (p *Problem) symptom() string {
	first := p.Sightings[0]
	var titles []string
	quotes := map[string][]string{}
	for _, s := range p.Sightings {
		quote := s.Symptom.Refusal
		if quote == "" {
			quote = s.words().On(s.Symptom.Hang, s.Scenario.Action)
		}
		if title := s.Run.Deployer; quote != "" && s.Scenario.Action == first.Scenario.Action && s.Severity == first.Severity {
			titles, quotes[title] = lists.AppendNew(titles, title), lists.AppendNew(quotes[title], strconv.Quote(quote))
		}
	}
	parts := []string{first.Symptom.Cluster}
	for _, title := range titles {
		parts = append(parts, title+" says "+strings.Join(quotes[title], " or "))
	}
	return join(parts, "; ")
}

// workaround adds what the deployer's own options can do to what the rule suggests.
func (p *Problem) workaround() string {
	s := p.Sightings[0]
	switch {
	case s.Symptom.SkipHooks:
		return join([]string{s.words().SkipHooks, s.Symptom.Workaround}, ", and then ")
	case s.Scenario.NeedsWait && s.Symptom.Hang == model.OnRegularObjects:
		return join([]string{s.words().SkipWait, s.Symptom.Workaround}, ", or ")
	}
	return s.Symptom.Workaround
}

func join(parts []string, with string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), with)
}
