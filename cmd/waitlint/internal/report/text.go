package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	// stepWidth is where steps wrap, to leave room for their locations.
	stepWidth  = 78
	maxExcerpt = 200
)

// terminal collects lines of text for a person to read.
type terminal struct {
	strings.Builder
	palette
}

func (t *terminal) linef(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// gap sets what follows apart by one empty line.
func (t *terminal) gap() {
	if t.Len() > 0 && !strings.HasSuffix(t.String(), "\n\n") {
		t.WriteString("\n")
	}
}

func writeText(w io.Writer, report Report, options Options) error {
	t := &terminal{palette: palette(options.Color)}
	for chart, finding := range report.Findings(options.Notes) {
		t.finding(chart, finding)
	}
	for _, chart := range report.Charts {
		for _, fixed := range withoutNotes(chart.Fixed, options.Notes) {
			t.linef("%s %s", t.good(oneLine("fixed["+fixed.Rule+"]:")), oneLine(chart.Path+": "+fixed.headline()))
		}
	}
	for _, remark := range report.remarks() {
		t.remark(model.Note, "notice", remark)
	}
	// Whatever was not checked comes last, where it cannot scroll out of sight.
	for _, chart := range report.Charts {
		if chart.Status != Checked {
			t.remark(chart.Status.severity(), oneLine(string(chart.Status)), chart.shortfall())
		}
	}
	t.gap()
	t.linef("%s", t.bold(report.tally().summary(options.Notes)))
	_, err := io.WriteString(w, t.String())
	return err
}

// remark indents the further lines of its text, so that none can pass for a finding.
func (t *terminal) remark(severity model.Severity, label, text string) {
	text = Sanitize(strings.TrimSpace(text))
	t.linef("%s %s", t.severity(severity, label+":"), strings.ReplaceAll(text, "\n", "\n  "))
}

func (t *terminal) finding(chart Chart, f Finding) {
	label := oneLine(fmt.Sprintf("%s[%s]:", f.Severity, f.Rule))
	t.linef("%s %s", t.severity(f.Severity, label), t.bold(oneLine(f.headline())))
	t.linef("  %s", t.place(oneLine(cmp.Or(place(f.Location, ""), chart.Path))))
	if excerpt := f.Location.Excerpt; excerpt != "" {
		gutter := "   " + strconv.Itoa(f.Location.Line) + " |"
		if f.Location.Packaged != "" {
			gutter = "   |"
		}
		t.linef("%s %s", t.faint(gutter), clip(oneLine(excerpt), maxExcerpt))
	}
	t.gap()
	t.steps(chart, f)
	t.gap()
	t.facts(f.facts())
	t.gap()
}

func (t *terminal) steps(chart Chart, f Finding) {
	wrapped := make([][]string, len(f.Steps))
	width := 0
	for i, step := range f.Steps {
		wrapped[i] = strings.Split(wordwrap.WrapString(oneLine(step.Message), stepWidth), "\n")
		if step.Location.File != "" {
			width = min(max(width, utf8.RuneCountInString(wrapped[i][0])), stepWidth)
		}
	}
	for i, step := range f.Steps {
		marker, below := stepMarkers(i, len(f.Steps), f.Cycle)
		line := wrapped[i][0]
		if where := oneLine(place(step.Location, chart.Path)); where != "" {
			line = fmt.Sprintf("%-*s   %s", width, line, t.place(where))
		}
		t.linef("  %s %s", t.severity(f.Severity, marker), line)
		for _, rest := range wrapped[i][1:] {
			// Wrapping can move a workflow command to the start of a line.
			t.linef("  %s   %s", t.severity(f.Severity, below), oneLine(rest))
		}
	}
}

// stepMarkers draws a bracket that leads back up for a cycle, and numbers for a chain.
// The second marker is for the further lines of a step.
func stepMarkers(i, steps int, cycle bool) (first, below string) {
	switch {
	case !cycle:
		return fmt.Sprintf("%2d.", i+1), "   "
	case steps == 1:
		return " ↺ ", "   "
	case i == 0:
		return "┌─>", "│  "
	case i == steps-1:
		return "└──", "   "
	}
	return "│  ", "│  "
}

// facts shows only the first diff: the other fixes are alternatives to it.
func (t *terminal) facts(facts []fact) {
	diffShown := false
	for _, fact := range facts {
		label := t.bold(fact.label + ":")
		if fact.label == labelVerifiedFix {
			label = t.good(label)
		}
		t.linef("  %s %s", label, oneLine(fact.text))
		if fact.diff != "" && !diffShown {
			t.diff(fact.diff)
			diffShown = true
		}
	}
}

func (t *terminal) diff(diff string) {
	for line := range strings.SplitSeq(Sanitize(strings.TrimSuffix(diff, "\n")), "\n") {
		switch {
		case strings.HasPrefix(line, "--- a/"), strings.HasPrefix(line, "+++ b/"), strings.HasPrefix(line, "@@"):
			line = t.faint(line)
		case strings.HasPrefix(line, "+"):
			line = t.good(line)
		case strings.HasPrefix(line, "-"):
			line = t.bad(line)
		}
		t.linef("      %s", line)
	}
}
