package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// scenarioGroup stands for every combination of its deployers, actions and values.
type scenarioGroup struct {
	deployers, actions, values []string
	needsWait, onlyWithoutWait bool
}

// describeScenarios folds scenarios into as few phrases as stay exact,
// such as "helm3, helm4 (install, with --wait)". The sets are all the values that were checked.
func describeScenarios(scenarios []model.Scenario, sets []string) string {
	groups := make([]scenarioGroup, len(scenarios))
	for i, s := range scenarios {
		groups[i] = scenarioGroup{[]string{s.Deployer}, []string{string(s.Action)}, []string{s.Values}, s.NeedsWait, s.OnlyWithoutWait}
	}
	groups = fold(groups, func(g *scenarioGroup) *[]string { return &g.deployers })
	groups = fold(groups, func(g *scenarioGroup) *[]string { return &g.actions })
	groups = fold(groups, func(g *scenarioGroup) *[]string { return &g.values })

	phrases := make([]string, len(groups))
	for i, group := range groups {
		phrases[i] = group.describe(sets)
	}
	return strings.Join(phrases, "; ")
}

// fold merges the groups that differ only along one axis.
func fold(groups []scenarioGroup, axis func(*scenarioGroup) *[]string) []scenarioGroup {
	var folded []scenarioGroup
	index := map[string]int{}
	seen := map[[2]string]bool{}
	for _, group := range groups {
		members := *axis(&group)
		*axis(&group) = nil
		key := fmt.Sprintf("%#v", group)
		if _, ok := index[key]; !ok {
			index[key] = len(folded)
			folded = append(folded, group)
		}
		merged := axis(&folded[index[key]])
		for _, member := range members {
			if !seen[[2]string{key, member}] {
				seen[[2]string{key, member}] = true
				*merged = append(*merged, member)
			}
		}
	}
	return folded
}

func (g scenarioGroup) describe(sets []string) string {
	detail := joinAnd(g.actions)
	if wait := g.waitPhrase(); wait != "" {
		detail += ", " + wait
	}
	if values := g.valuesPhrase(sets); values != "" {
		detail += "; " + values
	}
	return strings.Join(g.deployers, ", ") + " (" + detail + ")"
}

// valuesPhrase names the shorter of two lists: the sets that show the finding, or those that do not.
func (g scenarioGroup) valuesPhrase(sets []string) string {
	spared := slices.DeleteFunc(slices.Clone(sets), func(set string) bool { return slices.Contains(g.values, set) })
	switch {
	case len(sets) == 1 && len(spared) == 0, len(sets) == 0 && slices.Equal(g.values, []string{""}):
		return ""
	case len(sets) > 0 && len(spared) == 0:
		return "every set of values"
	case len(sets) > 0 && len(spared) < len(g.values):
		return "every set of values but " + valuesNames(spared)
	}
	return "values: " + valuesNames(g.values)
}

func valuesNames(sets []string) string {
	names := make([]string, len(sets))
	for i, name := range sets {
		names[i] = cmp.Or(name, "the defaults")
	}
	return strings.Join(names, ", ")
}

// waitPhrase speaks of --wait only where the user could type it.
func (g scenarioGroup) waitPhrase() string {
	helm := slices.ContainsFunc(g.deployers, func(name string) bool { return strings.HasPrefix(name, "helm") })
	switch {
	case g.onlyWithoutWait:
		return "without --wait"
	case g.needsWait && helm:
		return "with --wait"
	case g.needsWait:
		return "if it waits for readiness"
	case helm && !slices.Equal(g.actions, []string{string(model.Restart)}):
		return "with or without --wait"
	}
	return ""
}

func joinAnd(words []string) string { return model.InWords(words, len(words)) }
