package accept

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Filter is what the configuration and the baseline say of one chart's findings.
type Filter struct {
	// Prefix is the name with which the chart's locations start.
	Prefix     string
	Ignores    []config.Ignore
	Severities map[string]config.Level
	Baseline   []config.Entry
	// Rules is the command line's selection. The findings of other rules are neither shown nor counted.
	Rules config.RuleSelection
	// HasBase says that a base will be compared with, which may bring a hidden finding back.
	HasBase bool
}

// Hides reports whether a finding is sure to stay out of the report, and so needs no fix.
// Only Judge sees all findings together, and has the last word.
func (f Filter) Hides(finding model.Finding) bool {
	finding = withImpacts(finding)
	entry := entriesFor([]model.Finding{finding}, f.Baseline)[0]
	accepted := entry != nil && entry.Fingerprint == finding.Fingerprint && len(leftBy(entry, finding)) == 0
	if accepted && (!f.HasBase || !entry.AcceptsAnyImpact()) {
		return true
	}
	if f.HasBase {
		f.Ignores = slices.DeleteFunc(slices.Clone(f.Ignores), func(i config.Ignore) bool { return i.Object+i.Fingerprint != "" })
	}
	return f.Silences(finding)
}

// Silences reports whether the settings alone hide a finding.
func (f Filter) Silences(finding model.Finding) bool {
	if f.Rules.LeavesOut(finding.Rule) {
		return true
	}
	finding = withImpacts(finding)
	j := judgement{Filter: f, finding: finding, open: finding.Impacts}
	j.applyIgnores(nil)
	return len(j.open) == 0
}

func (f Filter) switchesOff(rule string) bool { return f.Severities[rule] == config.Disabled }

// Matches reports whether one of the filter's ignores selects a finding, in whole or in part.
func (f Filter) Matches(ignore config.Ignore, finding model.Finding) bool {
	return (ignore.Rule == "" || ignore.Rule == finding.Rule) &&
		(ignore.Fingerprint == "" || ignore.Fingerprint == finding.Fingerprint) &&
		(ignore.Object == "" || slices.ContainsFunc(finding.Objects, ignore.NamesObject)) &&
		(ignore.Subchart == "" || slices.ContainsFunc(f.subcharts(finding.Location), ignore.NamesSubchart))
}

// LocatesNotes reports whether the place of a note may matter: to an ignore, or because it is shown as something worse.
func (f Filter) LocatesNotes() bool {
	return len(f.Severities) > 0 || slices.ContainsFunc(f.Ignores, func(ignore config.Ignore) bool { return ignore.Subchart != "" })
}

// subcharts names the subcharts that a location lies in.
func (f Filter) subcharts(location model.Location) []string {
	file := strings.TrimPrefix(location.File, f.Prefix+"/")
	if location.Packaged != "" {
		file += "/charts/" + location.Packaged
	}
	var names []string
	parts := strings.Split(file, "/")
	for i := 1; i < len(parts); i++ {
		if parts[i-1] == "charts" {
			names = append(names, parts[i])
		}
		if parts[i] == "templates" {
			names = append(names, parts[i-1])
		}
	}
	return names
}

// Graded returns a finding with the severity that is configured for its rule.
func (f Filter) Graded(finding model.Finding) model.Finding {
	level, set := f.Severities[finding.Rule]
	if !set || level == config.Disabled {
		return finding
	}
	finding.Severity = model.Severity(level)
	// The user may never support explored values, whatever they think of the rule.
	if finding.Explored != nil && finding.Severity == model.Error {
		finding.Severity = model.Warning
	}
	return finding
}
