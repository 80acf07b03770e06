// Package report writes the outcome of a run for people and for other tools.
//
// Nearly every string in a report comes from a chart, which anyone may have written.
// So each writer escapes all that it prints, and trusts no field.
package report

import (
	"iter"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Version is the version of the JSON format.
const Version = 1

// Report is the outcome of one run.
type Report struct {
	// Version is set by Write and checked by Read.
	Version int `json:"version"`
	// Base names the revision that the findings were compared with, if any.
	Base string `json:"base,omitempty"`
	// ChangedSettings holds the keys of the configuration that differ from the base's.
	ChangedSettings []string `json:"changedSettings,omitempty"`
	// Notices concern the run as a whole.
	Notices []string `json:"notices"`
	Charts  []Chart  `json:"charts"`
	// OfReleases says that the entries are releases, even if there is none.
	OfReleases bool `json:"-"`
	// Checkout and Site give the links to a code host. A saved report, which anyone may have written, names no host.
	Checkout Checkout `json:"checkout,omitzero"`
	Site     Site     `json:"-"`
}

// Chart is the verdict on one chart.
type Chart struct {
	Path   string       `json:"path"`
	Status model.Status `json:"status"`
	// Gaps holds what was not checked. Status and Error derive from them.
	Gaps     model.Gaps `json:"gaps,omitempty"`
	Error    string     `json:"error,omitempty"`
	Notices  []string   `json:"notices"`
	Findings []Finding  `json:"findings"`
	// Fixed holds the findings that the chart had at Report.Base, and has no longer.
	Fixed []Finding `json:"fixed"`
	// Ignored counts the findings that were silenced, and IgnoredFindings lists them.
	Ignored         int       `json:"ignored"`
	IgnoredFindings []Ignored `json:"ignoredFindings,omitempty"`
	Coverage        *Coverage `json:"coverage,omitempty"`
	// Untouched says that neither the chart nor its settings have changed since Report.Base.
	Untouched bool `json:"untouched,omitempty"`
	// Release is set where the entry is for a release that a GitOps repository declares.
	Release *Release `json:"release,omitempty"`
}

// Finding is a finding of the analysis, with what only the command knows about it.
type Finding struct {
	model.Finding
	// Reproduce is a shell command that shows the finding again.
	Reproduce string `json:"reproduce,omitempty"`
	// Existing says that the chart has the finding at Report.Base too.
	Existing bool `json:"existing,omitempty"`
	// Alike holds the other findings of the same cause. Write sets it, and Read parts them again.
	Alike []Alike `json:"alike,omitempty"`
}

// Findings yields every finding that is shown, with its chart.
func (r Report) Findings(notes bool) iter.Seq2[Chart, Finding] {
	return func(yield func(Chart, Finding) bool) {
		for _, chart := range r.Charts {
			for _, finding := range chart.shown(notes) {
				if !yield(chart, finding) {
					return
				}
			}
		}
	}
}

// withoutLibraries leaves out the library charts, which have nothing to check. A release of one stays, as it is amiss.
func (r Report) withoutLibraries() Report {
	r.Charts = slices.DeleteFunc(slices.Clone(r.Charts), func(chart Chart) bool {
		return chart.Release == nil && chart.Status == model.Skipped && chart.Gaps.Has(model.NotInstallable)
	})
	return r
}

func (c Chart) shown(notes bool) []Finding { return withoutNotes(c.Findings, notes) }

func withoutNotes(findings []Finding, keep bool) []Finding {
	var shown []Finding
	for _, finding := range findings {
		if keep || finding.Severity != model.Note {
			shown = append(shown, finding)
		}
	}
	return shown
}

// VerifiedFix returns the best of the finding's verified fixes, if it has one.
func (f Finding) VerifiedFix() (model.Fix, bool) {
	for _, fix := range f.Fixes {
		if fix.Verified {
			return fix, true
		}
	}
	return model.Fix{}, false
}

// SafeFix returns the best of the finding's safe fixes, if it has one. Only such a fix may be applied unseen.
func (f Finding) SafeFix() (model.Fix, bool) {
	for _, fix := range f.Fixes {
		if fix.Verified && fix.Safe {
			return fix, true
		}
	}
	return model.Fix{}, false
}

// severityOf says how loudly to report that a chart has this status.
func severityOf(s model.Status) model.Severity {
	switch s {
	case model.Checked, model.Skipped:
		return model.Note
	case model.Partial:
		return model.Warning
	default:
		return model.Error
	}
}
