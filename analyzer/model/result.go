package model

// Result is the verdict on one chart.
type Result struct {
	// Gaps holds what was not checked. The findings are the whole truth only if there are none.
	Gaps Gaps
	// Filled names the sets of values that rendered only with placeholders.
	Filled []string
	// Unrendered names those that are a gap, as they do not render.
	Unrendered []string
	// Notices are things that the user should know and that are no findings.
	Notices []string
	// Findings are sorted, the most severe first.
	Findings []Finding
	// Ignored holds the findings that a waitlint/ignore annotation silences.
	Ignored []Ignored

	// Patch joins the best verified fixes, verified together. It is nil if there are none.
	// It has to apply, so unlike the rest of the result it can show a credential that the chart spells out.
	Patch *Fix
	// Patched holds the fingerprints of the findings that Patch mends.
	Patched []string
	Graph   *Graph
	// Coverage is set when values were explored.
	Coverage *Coverage
	// Inventory says what was seen. It is nil where the chart was not simulated with the given values.
	Inventory *Inventory
	// Unmatched is set together with Inventory.
	Unmatched Unmatched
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
