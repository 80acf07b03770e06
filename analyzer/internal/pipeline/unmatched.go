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
	existing := slices.Clone(a.Cases[0].config.Existing)
	var entries [][]model.KnowledgeEntry
	for _, c := range a.Cases {
		for _, r := range c.renders {
			entries = append(entries, r.needs.UnmatchedEntries())
			existing = withoutNeeded(existing, r.needs)
		}
	}
	return model.Unmatched{Existing: existing, Knowledge: lists.Common(entries)}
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
