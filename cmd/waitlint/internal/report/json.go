package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

func writeJSON(w io.Writer, report Report, _ Options) error {
	report.Version = Version
	report.Notices = list(report.Notices)
	report.Charts = list(report.Charts)
	for i := range report.Charts {
		chart := &report.Charts[i]
		chart.Notices = list(chart.Notices)
		chart.Findings = findingList(chart.Findings)
		chart.Fixed = findingList(chart.Fixed)
		if chart.Coverage != nil {
			chart.Coverage = &Coverage{inventoryLists(chart.inventory()), chart.Coverage.Coverage, list(chart.noteRules())}
		}
	}
	return encodeJSON(w, report)
}

func inventoryLists(seen *model.Inventory) *model.Inventory {
	if seen == nil {
		return nil
	}
	c := *seen
	c.Values, c.Deployers, c.Actions = list(c.Values), list(c.Deployers), list(c.Actions)
	c.WaitList, c.Assumed, c.Unselected, c.Limits = list(c.WaitList), list(c.Assumed), list(c.Unselected), list(c.Limits)
	c.ProvisionList = list(c.ProvisionList)
	c.Downloads = list(c.Downloads)
	c.IdleTemplates = list(c.IdleTemplates)
	return &c
}

func findingList(findings []Finding) []Finding {
	findings = list(findings)
	for i := range findings {
		f := &findings[i]
		f.Objects, f.Scenarios, f.Steps, f.Fixes = list(f.Objects), list(f.Scenarios), list(f.Steps), list(f.Fixes)
		if f.Explored != nil {
			explored := *f.Explored
			explored.Args = list(explored.Args)
			f.Explored = &explored
		}
	}
	return findings
}

// list returns a copy that is never encoded as null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return slices.Clone(items)
}

// encodeJSON writes JSON that is safe in a terminal or a CI log, and decodes unchanged.
func encodeJSON[T any](w io.Writer, value T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	var out strings.Builder
	for _, r := range encoded.String() {
		if isControl(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, breakMarkers(out.String(), `\u005b`))
	return err
}
