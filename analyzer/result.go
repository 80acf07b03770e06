package analyzer

import "github.com/waitlint/waitlint/analyzer/model"

// Status says how much of a chart was checked.
type Status string

const (
	// Checked means that the whole chart was simulated.
	Checked Status = "checked"
	// Partial means that some of it was not; Result.Reason says what.
	Partial Status = "partial"
	// Skipped means that nothing was, as for a library chart; Result.Reason says why.
	Skipped Status = "skipped"
)

// Result is the verdict on one chart.
type Result struct {
	Status Status
	Reason string
	// Missing lists the dependencies that were not found. Unrendered names the sets of values
	// that did not render, and Filled those that did only with placeholders.
	Missing, Unrendered, Filled []string
	// Notices are things that the user should know and that are no findings.
	Notices []string
	// Findings are sorted, the most severe first.
	Findings []model.Finding
	// Ignored holds the findings that a waitlint/ignore annotation silences.
	Ignored []model.Finding

	// Patch joins the best verified fixes, verified together. It is nil if there are none.
	// It has to apply, so unlike the rest of the result it can show a credential that the chart spells out.
	Patch *model.Fix
	// Patched holds the fingerprints of the findings that Patch mends.
	Patched []string
	Graph   *model.Graph
	// Coverage is set when values were explored.
	Coverage *Coverage
	// Inventory says what was seen. It is nil where the chart was not simulated with the given values.
	Inventory *model.Inventory
	// RedactedValues is Options.Values in a form that is safe to quote beside a finding: a credential
	// in a flag reads REDACTED, and a file has only its name. It may be empty where there is no finding.
	RedactedValues []Values
}

// Coverage says how far the search of other values got.
type Coverage struct {
	Renders int `json:"renders"`
	// Tried and Left count combinations of values; Left were planned but over the budget.
	Tried int `json:"tried"`
	Left  int `json:"left"`
	// Refused counts the tried combinations that the chart itself rejects.
	Refused int `json:"refused"`
}
