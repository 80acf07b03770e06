package pipeline

import (
	"context"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/simulate"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Sighting is a fault in one scenario. Its severity is final.
type Sighting struct {
	model.Fault
	Rule     string
	Scenario model.Scenario
	Run      *model.Run
	Case     *Case
}

func (c *Case) simulate(ctx context.Context) error {
	c.Runs = map[*deployer.Deployer][]*model.Run{}
	for _, d := range c.config.Deployers {
		history, err := c.history(ctx, d)
		if err != nil {
			return err
		}
		config := simulate.Config{
			Deployer: d, Flags: deployer.Flags{WaitForJobs: c.config.WaitForJobs}, Actions: c.config.Actions, Existing: c.config.Existing,
			Floor: model.Indicated,
		}
		c.Runs[d] = simulate.Simulate(history, config)
		c.sightings = append(c.sightings, c.judge(history, config, c.Runs[d])...)
	}
	return ctx.Err()
}

// judge reads the runs in which every need with a positive sign counted. If they stall, they are
// simulated again without the guesses, so that a guess neither makes nor hides an error. What is
// only possible gets a simulation of its own, for the notes.
func (c *Case) judge(history simulate.History, config simulate.Config, runs []*model.Run) []Sighting {
	sightings := c.sight(history, config, runs)
	stallsAt := func(floor model.Evidence) []Sighting {
		config.Floor = floor
		return slices.DeleteFunc(c.sight(history, config, simulate.Simulate(history, config)), func(s Sighting) bool { return s.Stall == nil })
	}
	if slices.ContainsFunc(sightings, func(s Sighting) bool { return s.Stall != nil }) {
		sightings = append(stallsAt(model.Declared), sightings...)
	}
	if history.Install.Needs.HasPossibleLinks() || history.Upgrade.Needs != nil && history.Upgrade.Needs.HasPossibleLinks() {
		seen := map[symptom]bool{}
		for _, s := range sightings {
			seen[s.symptom(s.Causes[0])] = s.Stall != nil || seen[s.symptom(s.Causes[0])]
		}
		for _, s := range stallsAt(model.Possible) {
			if s.Severity, s.Secondary = model.Note, true; !seen[s.symptom(s.Causes[0])] {
				sightings = append(sightings, s)
			}
		}
	}
	return sightings
}

func (c *Case) sight(history simulate.History, config simulate.Config, runs []*model.Run) []Sighting {
	sightings := c.applyRules(config.Deployer, runs)
	// A webhook can also fail a command that does not wait unless it is asked to, or is told not to.
	races := history.Install.Needs.HasWebhooks() && (config.Deployer.WaitFlag() != "" || c.config.NoWait) && !config.Floor.Certain()
	if (len(sightings) > 0 || races) && config.Deployer.OptionalWait {
		config.Flags.NoWait = true
		unwaited := c.applyRules(config.Deployer, simulate.Simulate(history, config))
		anyway := map[symptom][]model.Ref{}
		for _, s := range unwaited {
			for _, cause := range s.Causes {
				anyway[s.symptom(cause)] = append(anyway[s.symptom(cause)], s.Objects...)
			}
		}
		for i, s := range sightings {
			objects, happens := anyway[s.symptom(s.Causes[0])]
			sightings[i].Scenario.NeedsWait = !happens
			if c.config.NoWait { // the deployer gets further, to hooks that hang as well
				sightings[i].Objects = slices.Concat(s.Objects, objects)
			}
		}
		if races {
			for _, s := range onlyIn(unwaited, sightings) {
				s.Scenario.OnlyWithoutWait = true
				sightings = append(sightings, s)
			}
		}
	}
	for i, s := range sightings {
		afterFailure := s.Scenario.Action == model.Rollback || s.Scenario.Action == model.Retry
		if afterFailure || c.config.NoWait && s.Scenario.NeedsWait {
			sightings[i].Severity = model.Note
		}
		if sightings[i].Severity == model.Error && c.restsOnPlaceholder(&s.Fault) {
			sightings[i].Severity, sightings[i].Message = model.Warning, s.Message+" (it may rest on a placeholder)"
		}
		sightings[i].Secondary = s.Secondary || afterFailure && s.Stall != nil
	}
	return sightings
}

// onlyIn returns the sightings of the timeline that another simulation does not have. A stall needs somebody to wait.
func onlyIn(sightings, others []Sighting) []Sighting {
	seen := map[symptom]bool{}
	for _, s := range others {
		seen[s.symptom(s.Causes[0])] = true
	}
	return slices.DeleteFunc(sightings, func(s Sighting) bool { return s.Stall != nil || seen[s.symptom(s.Causes[0])] })
}

// symptom identifies a fault across runs with and without the wait. A stall may get another rule's name there.
type symptom struct {
	action model.Action
	rule   string
	cause  model.Ref
}

func (s *Sighting) symptom(cause model.Ref) symptom {
	if s.Stall != nil {
		return symptom{action: s.Scenario.Action, cause: cause}
	}
	return symptom{s.Scenario.Action, s.Rule, cause}
}

func (c *Case) applyRules(d *deployer.Deployer, runs []*model.Run) []Sighting {
	var sightings []Sighting
	for _, run := range runs {
		scenario := model.Scenario{Deployer: d.Name, Action: run.Action, Values: c.Values.Name, From: c.fromBase}
		for _, rule := range c.config.Rules {
			for _, fault := range rule.Check(run) {
				sightings = append(sightings, Sighting{Fault: fault, Rule: rule.Name, Scenario: scenario, Run: run, Case: c})
			}
		}
	}
	return sightings
}
