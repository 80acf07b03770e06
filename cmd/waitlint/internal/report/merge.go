package report

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Alike is a finding that is shown as a part of another one, since one template line or one choice causes both.
// Findings are joined only as they are written, so each answers to its own fingerprint in
// baselines, ignores and comparisons.
type Alike struct {
	Message     string         `json:"message"`
	Fingerprint string         `json:"fingerprint"`
	Objects     []string       `json:"objects"`
	Impacts     []model.Impact `json:"impacts,omitempty"`
}

// cause is what the findings have in common that one edit would mend.
type cause struct {
	rule     string
	severity model.Severity
	// Either group or location is set.
	group    string
	location model.Location
	// patch is that of the best verified fix, and occasion the values that exploration found.
	patch, occasion string
	existing        bool
}

func (f Finding) cause() cause {
	fix, _ := f.VerifiedFix()
	c := cause{rule: f.Rule, severity: f.Severity, location: f.Location, patch: fix.Diff, existing: f.Existing}
	if f.Group != "" {
		c.group = f.Group
		c.location = model.Location{}
	}
	if f.Explored != nil {
		c.occasion = fmt.Sprintf("%q", f.Explored.Args)
	}
	return c
}

// merged returns the report with one finding for each cause.
func (r Report) merged() Report {
	r.Charts = slices.Clone(r.Charts)
	for i, chart := range r.Charts {
		r.Charts[i].Findings = merge(chart.Findings, chart.inventory())
		r.Charts[i].Fixed = merge(chart.Fixed, chart.inventory())
	}
	return r
}

func merge(findings []Finding, seen *model.Inventory) []Finding {
	var merged []Finding
	for _, group := range Groups(findings, seen) {
		merged = append(merged, group.joined())
	}
	return merged
}

// Group holds the findings of one cause, which count as one. It is never empty.
type Group []Finding

// Groups sorts the findings of a chart by cause. The inventory is the chart's, and may be nil.
func Groups(findings []Finding, seen *model.Inventory) []Group {
	// A line of rendered manifests is no cause: one line of JSON can hold a whole release.
	hasTemplates := seen != nil && len(seen.Values) > 0
	var groups []Group
	places := map[cause]int{}
	for _, finding := range findings {
		key := finding.cause()
		isShared := key.group != "" || hasTemplates && key.location.Line > 0
		if i, known := places[key]; known && isShared {
			groups[i] = append(groups[i], finding)
		} else {
			places[key] = len(groups)
			groups = append(groups, Group{finding})
		}
	}
	return groups
}

// Others words the findings after the first. It is empty if there are none.
func (g Group) Others() string { return g.joined().otherVictims() }

func (g Group) joined() Finding {
	first := g[0]
	for _, other := range g[1:] {
		first.absorb(other)
	}
	return first
}

func (f *Finding) absorb(other Finding) {
	f.Alike = append(slices.Clip(f.Alike), Alike{other.Message, other.Fingerprint, list(other.Objects), other.Impacts})
	f.Objects, f.Scenarios = appendNew(f.Objects, other.Objects...), appendNew(f.Scenarios, other.Scenarios...)
	f.Spared = model.SparedBy(f.Scenarios, &model.Inventory{Deployers: f.Spared.Deployers, Values: f.Spared.Values})
	// A fix for only some of the objects would leave the finding standing.
	f.Fixes = slices.DeleteFunc(slices.Clone(f.Fixes), func(fix model.Fix) bool {
		return fix.Verified && !slices.ContainsFunc(other.Fixes, func(theirs model.Fix) bool { return theirs.Diff == fix.Diff })
	})
}

// split undoes merge, as far as a saved report allows.
func split(findings []Finding) []Finding {
	var all []Finding
	for _, finding := range findings {
		others := finding.Alike
		finding.Alike = nil
		all = append(all, finding)
		for _, other := range others {
			finding.Message = other.Message
			finding.Fingerprint = other.Fingerprint
			finding.Objects = other.Objects
			finding.Impacts = other.Impacts
			finding.Spared = model.Spared{}
			all = append(all, finding)
		}
	}
	return all
}

// otherVictims names what the joined findings are about.
func (f Finding) otherVictims() string {
	if len(f.Alike) == 0 {
		return ""
	}
	var names []string
	for _, alike := range f.Alike {
		names = appendNew(names, alike.Objects[:min(len(alike.Objects), 1)]...)
	}
	const most = 8
	origin := when(f.Group == "", " from this line")
	return Count(len(f.Alike), "more finding") + origin + ", for " + someOf(names, most)
}

// appendNew appends the items that the list does not have yet. It never writes into the list's spare capacity.
func appendNew[T comparable](list []T, items ...T) []T {
	list = slices.Clip(list)
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
