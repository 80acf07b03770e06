// Package accept decides which findings somebody has accepted: in a baseline, at the base of a
// comparison, or with an ignore.
//
// A fingerprint names only a fault's cause, such as a Secret that comes too late. So acceptance is by
// impact: it holds for the objects that the fault blocked, and the actions in which it showed.
package accept

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// beyond returns the parts of the impacts that the accepted ones do not cover.
func beyond(impacts, accepted []model.Impact) []model.Impact {
	earlierNames := pairObjects(impacts, accepted)
	byObject := map[string][]model.Impact{}
	for _, impact := range accepted {
		byObject[impact.Object] = append(byObject[impact.Object], impact)
	}
	var left []model.Impact
	for _, impact := range impacts {
		impact.Actions = slices.DeleteFunc(slices.Clone(impact.Actions), func(action model.Action) bool {
			return slices.ContainsFunc(byObject[earlierNames[impact.Object]], func(old model.Impact) bool {
				return slices.Contains(old.Actions, action) && old.Severity.AtLeast(impact.Severity) && (old.Defaults || !impact.Defaults)
			})
		})
		if len(impact.Actions) > 0 {
			left = append(left, impact)
		}
	}
	return left
}

// pairObjects returns, for each object of today, the name under which it was accepted. An object whose name holds a
// version or a hash takes the place of one that is gone, so Job/seed-2 beside an accepted Job/seed-1 stays new.
func pairObjects(impacts, accepted []model.Impact) map[string]string {
	present := map[string]bool{}
	for _, impact := range impacts {
		present[impact.Object] = true
	}
	pairs := map[string]string{}
	gone := map[string][]string{}
	for _, old := range accepted {
		if present[old.Object] {
			pairs[old.Object] = old.Object
		} else if !slices.Contains(gone[identity(old)], old.Object) {
			gone[identity(old)] = append(gone[identity(old)], old.Object)
		}
	}
	for _, impact := range impacts {
		if vacant := gone[identity(impact)]; pairs[impact.Object] == "" && len(vacant) > 0 {
			pairs[impact.Object] = vacant[0]
			gone[identity(impact)] = vacant[1:]
		}
	}
	return pairs
}

func identity(impact model.Impact) string { return cmp.Or(impact.Identity, impact.Object) }

// common returns the parts of a finding's impacts that are in both lists.
func common(impacts, others []model.Impact) []model.Impact {
	type key struct {
		object   string
		severity model.Severity
		defaults bool
	}
	actions := map[key][]model.Action{}
	for _, other := range others {
		group := key{other.Object, other.Severity, other.Defaults}
		actions[group] = append(actions[group], other.Actions...)
	}
	var both []model.Impact
	for _, impact := range impacts {
		kept := actions[key{impact.Object, impact.Severity, impact.Defaults}]
		impact.Actions = slices.DeleteFunc(slices.Clone(impact.Actions), func(a model.Action) bool { return !slices.Contains(kept, a) })
		if len(impact.Actions) > 0 {
			both = append(both, impact)
		}
	}
	return both
}

func size(impacts []model.Impact) int {
	total := 0
	for _, impact := range impacts {
		total += len(impact.Actions)
	}
	return total
}

// widened returns a finding that was accepted in part as it is to be shown: as severe as its new impacts, which it names.
func widened(finding model.Finding, open []model.Impact) model.Finding {
	worst := slices.MaxFunc(open, func(a, b model.Impact) int { return rank(a.Severity) - rank(b.Severity) })
	if finding.Severity.AtLeast(worst.Severity) {
		finding.Severity = worst.Severity
	}
	actions := make([]string, len(worst.Actions))
	for i, action := range worst.Actions {
		actions[i] = string(action)
	}
	finding.Message += fmt.Sprintf(" (new for %s on %s", worst.Object, strings.Join(actions, ", "))
	if worst.Defaults {
		finding.Message += " with the default values"
	}
	finding.Message += ")"
	return finding
}

func rank(severity model.Severity) int { return slices.Index(model.Severities(), severity) }
