package pipeline

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/simulate"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Unmatched returns the user's statements that bear on none of the renders.
func (a *Analysis) Unmatched() model.Unmatched {
	var unmatched model.Unmatched
	isFirst := true
	for _, c := range a.Cases {
		for _, r := range c.renders {
			entries := r.needs.UnmatchedEntries()
			if isFirst {
				unmatched = model.Unmatched{Existing: slices.Clone(c.config.Existing), Knowledge: entries}
				isFirst = false
			}
			unmatched.Knowledge = lists.Filter(unmatched.Knowledge, func(entry model.KnowledgeEntry) bool {
				return slices.Contains(entries, entry)
			})
			unmatched.Existing = withoutNeeded(unmatched.Existing, r.needs)
		}
	}
	return unmatched
}

// withoutNeeded drops the patterns that name something which an object needs.
func withoutNeeded(patterns []string, release *needs.Release) []string {
	if len(patterns) == 0 {
		return nil
	}
	var targets []string
	for _, object := range release.Objects {
		plan := release.Plan(object)
		all := append(plan.Needs(), plan.Definition, plan.Finalizer)
		for _, milestone := range plan.Milestones {
			all = append(all, milestone.Need)
		}
		for _, need := range all {
			if need != nil {
				targets = append(targets, need.Target.String())
			}
		}
	}
	targets = slices.Compact(slices.Sorted(slices.Values(targets)))
	return slices.DeleteFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(targets, func(target string) bool { return simulate.Names(pattern, target) })
	})
}
