package config

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
)

// RuleSelection is what a command line says of the rules to apply. The zero value leaves that to the configuration.
type RuleSelection struct {
	// Only replaces the configuration's choice, and Skipped takes away from either.
	Only, Skipped []string
}

// Validate checks the names.
func (s RuleSelection) Validate() error {
	return cmp.Or(EachOf("rule", s.Only, RuleNames()), EachOf("rule", s.Skipped, RuleNames()))
}

// LeavesOut reports whether the selection drops a rule's findings.
func (s RuleSelection) LeavesOut(rule string) bool {
	return slices.Contains(s.Skipped, rule) || len(s.Only) > 0 && !slices.Contains(s.Only, rule)
}

// Notices tell the reader of a report that it does not speak for every rule.
func (s RuleSelection) Notices() []string {
	switch {
	case len(s.Only) > 0:
		applied := slices.DeleteFunc(RuleNames(), s.LeavesOut)
		return []string{"only these rules were applied: " + strings.Join(applied, ", ")}
	case len(s.Skipped) > 0:
		skipped := slices.DeleteFunc(RuleNames(), func(rule string) bool { return !s.LeavesOut(rule) })
		return []string{"these rules were skipped: " + strings.Join(skipped, ", ")}
	}
	return nil
}

// Levels returns the severities of the rules, in which those that the key "rules" lacks are off.
// A rule that the selection asks for is never off.
func (c *Config) Levels(selection RuleSelection) map[string]Level {
	levels := map[string]Level{}
	maps.Copy(levels, c.Severities)
	if len(selection.Only) > 0 {
		maps.DeleteFunc(levels, func(_ string, level Level) bool { return level == Disabled })
		return levels
	}
	if len(c.Rules) == 0 {
		return levels
	}
	for _, rule := range RuleNames() {
		if !slices.Contains(c.Rules, rule) {
			levels[rule] = Disabled
		}
	}
	return levels
}

// CheckSelection refuses a selection that leaves no rule, since such a run would pass whatever the charts hold.
func (c *Config) CheckSelection(selection RuleSelection) error {
	levels := c.Levels(selection)
	applies := func(rule string) bool { return levels[rule] != Disabled && !selection.LeavesOut(rule) }
	if len(selection.Skipped) > 0 && !slices.ContainsFunc(RuleNames(), applies) {
		return errors.New("--skip-rule leaves no rule to apply")
	}
	return nil
}
