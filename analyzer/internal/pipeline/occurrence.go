package pipeline

import (
	"context"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/simulate"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Occurrence is a fault in one scenario. Its severity is final.
type Occurrence struct {
	model.Fault
	Rule     string
	Scenario model.Scenario
	Run      *model.Run
	Case     *Case
	// isUnfinished says that it is a note only because the values of a real release are likely to mend it.
	isUnfinished bool
}

// InStatedUpgrade reports whether it is in the upgrade from the base, or from a release that the user named.
func (o *Occurrence) InStatedUpgrade() bool {
	return o.Scenario.Action == model.Upgrade && o.Case.statedUpgrade()
}

func (c *Case) simulate(ctx context.Context) error {
	c.Runs = map[*deployer.Deployer][]*model.Run{}
	for _, d := range c.config.Deployers {
		history, err := c.history(ctx, d)
		if err != nil {
			return err
		}
		config := simulate.Config{
			Deployer: d,
			Flags:    deployer.Flags{WaitForJobs: c.config.WaitForJobs},
			Actions:  c.config.Actions,
			Existing: c.config.Existing,
			Floor:    model.Indicated,
		}
		c.Runs[d] = simulate.Simulate(history, config)
		c.occurrences = append(c.occurrences, c.judge(history, config, c.Runs[d])...)
	}
	return ctx.Err()
}

// judge reads the runs in which every need with a positive sign counted. If they stall, they are
// simulated again without the guesses, so that a guess neither makes nor hides an error. What is
// only possible gets a simulation of its own, for the notes.
func (c *Case) judge(history simulate.History, config simulate.Config, runs []*model.Run) []Occurrence {
	occurrences := c.observe(history, config, c.applyRules(config.Deployer, runs))
	stallsAt := func(floor model.Evidence, actions []model.Action) []Occurrence {
		config.Floor = floor
		config.Actions = actions
		return onlyStalls(
			c.observe(history, config, onlyStalls(c.applyRules(config.Deployer, simulate.Simulate(history, config)))),
		)
	}
	if stalled := actionsOf(onlyStalls(occurrences)); len(stalled) > 0 {
		occurrences = append(stallsAt(model.Declared, stalled), occurrences...)
	}
	if history.Install.Needs.HasPossibleLinks() || history.Upgrade.Needs != nil && history.Upgrade.Needs.HasPossibleLinks() {
		seen := map[symptom]bool{}
		for _, o := range occurrences {
			seen[o.symptom(o.Causes[0])] = o.Stall != nil || seen[o.symptom(o.Causes[0])]
		}
		for _, o := range stallsAt(model.Possible, c.config.Actions) {
			o.Severity = model.Note
			o.Secondary = true
			if !seen[o.symptom(o.Causes[0])] {
				occurrences = append(occurrences, o)
			}
		}
	}
	return occurrences
}

func onlyStalls(occurrences []Occurrence) []Occurrence {
	return slices.DeleteFunc(slices.Clone(occurrences), func(o Occurrence) bool { return o.Stall == nil })
}

func actionsOf(occurrences []Occurrence) []model.Action {
	var actions []model.Action
	for _, o := range occurrences {
		actions = lists.AppendNew(actions, o.Scenario.Action)
	}
	return actions
}

// observe finds out which occurrences need the deployer's wait, and settles their severity.
func (c *Case) observe(history simulate.History, config simulate.Config, occurrences []Occurrence) []Occurrence {
	// A webhook can also fail a command that does not wait unless it is asked to, or is told not to.
	races := history.Install.Needs.HasWebhooks() && (config.Deployer.WaitFlag() != "" || c.config.NoWait) &&
		!config.Floor.Certain()
	if (len(occurrences) > 0 || races) && config.Deployer.OptionalWait {
		config.Flags.NoWait = true
		if !races {
			config.Actions = actionsOf(occurrences)
		}
		unwaited := c.applyRules(config.Deployer, simulate.Simulate(history, config))
		anyway := map[symptom][]model.Ref{}
		for _, o := range unwaited {
			for _, cause := range o.Causes {
				anyway[o.symptom(cause)] = append(anyway[o.symptom(cause)], o.Objects...)
			}
		}
		for i, o := range occurrences {
			objects, happens := anyway[o.symptom(o.Causes[0])]
			occurrences[i].Scenario.NeedsWait = !happens
			left, isLeft := o.leftTerminating(unwaited)
			switch {
			case isLeft && c.config.NoWait:
				occurrences[i] = left
			case isLeft:
				occurrences[i].Scenario.NeedsWait = left.Severity != o.Severity
			}
			if c.config.NoWait { // the deployer gets further, to hooks that hang as well
				occurrences[i].Objects = slices.Concat(o.Objects, objects)
			}
		}
		if races {
			for _, o := range onlyIn(unwaited, occurrences) {
				o.Scenario.OnlyWithoutWait = true
				occurrences = append(occurrences, o)
			}
		}
	}
	for i, o := range occurrences {
		afterFailure := o.Scenario.Action == model.Rollback || o.Scenario.Action == model.Retry
		if afterFailure || c.config.NoWait && o.Scenario.NeedsWait {
			occurrences[i].Severity = model.Note
		}
		if c.awaitsValue(o.Stall) {
			occurrences[i].Severity = model.Note
			occurrences[i].Message = o.Message + " (other values would add that key)"
		}
		if occurrences[i].Severity == model.Error && c.restsOnPlaceholder(&o.Fault) {
			occurrences[i].Severity = model.Warning
			occurrences[i].Message = o.Message + " (" + mayBePlaceholders + ")"
		}
		occurrences[i].Secondary = o.Secondary || afterFailure && o.Stall != nil
	}
	return occurrences
}

// leftTerminating returns what a wait for a deletion becomes in a run that goes on without it.
func (o *Occurrence) leftTerminating(unwaited []Occurrence) (Occurrence, bool) {
	if o.Stall == nil || o.Stall.Deletion == nil {
		return Occurrence{}, false
	}
	for _, other := range unwaited {
		isSame := other.symptom(other.Causes[0]) == o.symptom(o.Causes[0]) && other.Objects[0] == o.Objects[0]
		if isSame && other.Stall.Deletion != nil && other.Stall.Deletion.By == o.Stall.Deletion.By {
			return other, other.Stall.Awaited == nil
		}
	}
	return Occurrence{}, false
}

// onlyIn returns the occurrences of the timeline that another simulation does not have. A stall needs somebody to wait.
func onlyIn(occurrences, others []Occurrence) []Occurrence {
	seen := map[symptom]bool{}
	for _, o := range others {
		seen[o.symptom(o.Causes[0])] = true
	}
	return slices.DeleteFunc(occurrences, func(o Occurrence) bool { return o.Stall != nil || seen[o.symptom(o.Causes[0])] })
}

// symptom identifies a fault across runs with and without the wait. A stall may get another rule's name there.
type symptom struct {
	action model.Action
	rule   string
	cause  model.Ref
}

func (o *Occurrence) symptom(cause model.Ref) symptom {
	if o.Stall != nil {
		return symptom{action: o.Scenario.Action, cause: cause}
	}
	return symptom{o.Scenario.Action, o.Rule, cause}
}

func (c *Case) applyRules(d *deployer.Deployer, runs []*model.Run) []Occurrence {
	var occurrences []Occurrence
	for _, run := range runs {
		scenario := model.Scenario{Deployer: d.Name, Action: run.Action, Values: c.Values.Name, From: c.fromBase}
		for _, rule := range c.config.Rules {
			if rule.Check == nil {
				continue
			}
			for _, fault := range rule.Check(run) {
				occurrence := Occurrence{Fault: fault, Rule: rule.Name, Scenario: scenario, Run: run, Case: c}
				c.discountUnfinished(&occurrence)
				occurrences = append(occurrences, occurrence)
			}
		}
	}
	return occurrences
}
