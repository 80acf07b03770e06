package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// tally holds the counts of a report's summary.
type tally struct {
	severities                       map[model.Severity]int
	statuses                         map[model.Status]int
	charts, existing, fixed, ignored int
	// anySimulated is also set by a chart that failed with only some of its values.
	anySimulated bool
	noun         string
}

func (r Report) tally() tally {
	t := tally{severities: map[model.Severity]int{}, statuses: map[model.Status]int{}, charts: len(r.Charts), noun: r.noun()}
	for _, chart := range r.Charts {
		t.statuses[chart.Status]++
		t.anySimulated = t.anySimulated || chart.Status.HasVerdict() || chart.Coverage != nil
		t.fixed += len(chart.Fixed)
		t.ignored += chart.Ignored
		for _, finding := range chart.Findings {
			t.severities[finding.Severity]++
			// Hidden notes have no lines, and so are never joined. Their count must not change with --notes.
			if finding.Severity == model.Note {
				t.severities[model.Note] += len(finding.Alike)
			}
			if finding.Existing {
				t.existing++
			}
		}
	}
	return t
}

// findings is the verdict, such as "1 error, 2 warnings". It never calls an unchecked chart clean.
func (t tally) findings(notes bool) string {
	var parts []string
	for _, severity := range slices.Backward(model.Severities()) {
		if n := t.severities[severity]; n > 0 {
			parts = append(parts, Count(n, string(severity)))
		}
	}
	if t.severities[model.Note] > 0 && !notes {
		parts[len(parts)-1] += " (shown with --notes)"
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, ", ")
	case !t.anySimulated:
		return "nothing was checked"
	case t.statuses[model.Checked] < t.charts:
		return "no findings in what was checked"
	}
	return "no findings"
}

// asides counts what the verdict leaves out or tones down.
func (t tally) asides() string {
	var text string
	if t.existing > 0 {
		text += fmt.Sprintf("; %d not new", t.existing)
	}
	if t.fixed > 0 {
		text += fmt.Sprintf("; %d fixed", t.fixed)
	}
	if t.ignored > 0 {
		text += fmt.Sprintf("; %d ignored", t.ignored)
	}
	return text
}

// coverage is such as "3 charts: 2 checked, 1 failed".
func (t tally) coverage() string {
	if t.charts == 0 {
		return "no " + t.noun + " to check"
	}
	if t.statuses[model.Checked] == t.charts {
		return Count(t.charts, t.noun) + " checked"
	}
	var parts []string
	for _, status := range model.Statuses() {
		if n := t.statuses[status]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	return Count(t.charts, t.noun) + ": " + strings.Join(parts, ", ")
}

// summary is the closing line of a report.
func (t tally) summary(notes bool) string {
	if t.charts == 0 {
		return t.coverage()
	}
	return t.findings(notes) + t.asides() + "; " + t.coverage()
}
