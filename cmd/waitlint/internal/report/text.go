package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

func writeText(w io.Writer, report Report, options Options) error {
	t := newTerminal(options.Color, options.Width)
	for _, chart := range report.Charts {
		t.findings(chart, options)
	}
	for _, chart := range report.Charts {
		if facts := chart.coverageFacts(); options.Verbose && len(facts) > 0 {
			t.paragraph(paragraph{hanging: 4, label: "coverage of", text: chart.label(), paintLabel: t.bold, paintText: t.bold})
			t.facts(facts)
			t.gap()
		}
	}
	for _, chart := range report.Charts {
		for _, fixed := range withoutNotes(chart.Fixed, options.Notes) {
			t.paragraph(paragraph{
				hanging:    2,
				label:      oneLine("fixed[" + fixed.Rule + "]:"),
				text:       chart.label() + ": " + fixed.headline(),
				paintLabel: t.good,
			})
		}
	}
	t.ignored(report, options)
	for _, remark := range report.remarks() {
		t.remark(model.Note, "notice", remark)
	}
	// Whatever was not checked comes last, where it cannot scroll out of sight.
	for _, shortfall := range report.Shortfalls(options.Verbose) {
		if shortfall.Status == model.Failed || !options.Quiet {
			t.shortfall(shortfall)
		}
	}
	t.gap()
	t.closing(report, options)
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *terminal) closing(report Report, options Options) {
	if hint := report.hint(options); hint != "" && !options.Verbose {
		// A command that is wrapped could not be copied, so only what follows it may go on another line.
		end := strings.LastIndex(hint, "`") + 1
		if len(hint) > t.width()-2 && end > 0 {
			t.linef("%s", t.faint(oneLine(hint[:end])))
			t.paragraph(paragraph{indent: 2, hanging: 2, text: hint[end:], paintText: t.faint})
		} else {
			t.paragraph(paragraph{hanging: 2, text: hint, paintText: t.faint})
		}
	}
	const label, hanging = "coverage:", 2
	line := report.coverageLine(options.Notes, t.width()-hanging-len(label)-1)
	if line != "" && !options.Quiet {
		t.paragraph(paragraph{hanging: hanging, label: label, text: line})
	}
	t.paragraph(paragraph{hanging: 2, text: report.tally().summary(options.Notes), paintText: t.bold})
}

func (t *terminal) remark(severity model.Severity, label, text string) {
	p := paragraph{hanging: 2, label: label + ":", paintLabel: t.ofSeverity(severity)}
	for line := range strings.Lines(cmp.Or(strings.TrimSpace(text), " ")) {
		p.text = line
		t.paragraph(p)
		p.indent = p.hanging
		p.label = ""
	}
}

// shortfall keeps a failure on one line in a log, where people search for an error's text.
func (t *terminal) shortfall(shortfall Shortfall) {
	severity := severityOf(shortfall.Status)
	label := oneLine(string(shortfall.Status))
	if t.columns > 0 || shortfall.Status != model.Failed {
		t.remark(severity, label, shortfall.Text)
		return
	}
	text := strings.ReplaceAll(Sanitize(strings.TrimSpace(shortfall.Text)), "\n", "\n  ")
	t.linef("%s %s", t.severity(severity, label+":"), text)
}

func (t *terminal) findings(chart Chart, options Options) {
	// explained is how often a chart's report explains one rule, unless there is a cycle to draw.
	const explained = 2
	seen := map[string]int{}
	for _, finding := range chart.shown(options.Notes) {
		d := diagnostic{chart, finding}
		t.heading(d)
		seen[d.Rule]++
		switch {
		case options.Verbose:
			t.explanation(d, append(d.allFacts(), stated([]fact{{label: "fingerprint", text: d.Fingerprint}})...))
		case seen[d.Rule] <= explained || d.Cycle || d.Explored != nil || len(d.Alike) > 0:
			t.explanation(d, d.briefFacts())
		default:
			t.facts(stated(append([]fact{d.chartFact()}, d.bestFix()...)))
		}
		t.gap()
	}
}

func (t *terminal) heading(d diagnostic) {
	label := oneLine(fmt.Sprintf("%s[%s]:", d.Severity, d.Rule))
	t.paragraph(paragraph{hanging: 4, label: label, text: d.headline(), paintLabel: t.ofSeverity(d.Severity), paintText: t.bold})
	t.paragraph(paragraph{indent: 2, hanging: 4, text: cmp.Or(place(d.Location, ""), d.chart.Path), paintText: t.place})
	if excerpt := d.Location.Excerpt; excerpt != "" {
		gutter := "   " + when(d.Location.Packaged == "", strconv.Itoa(d.Location.Line)+" ") + "|"
		t.linef("%s %s", t.faint(gutter), clip(oneLine(excerpt), t.width()-len(gutter)-1))
	}
}

func (t *terminal) explanation(d diagnostic, facts []fact) {
	t.gap()
	t.steps(d)
	t.gap()
	t.facts(facts)
}

func (t *terminal) facts(facts []fact) {
	for _, fact := range facts {
		p := paragraph{indent: 2, hanging: 6, label: fact.label + ":", text: fact.text, paintLabel: t.bold}
		switch fact.style {
		case command:
			t.linef("  %s %s", t.bold(p.label), oneLine(p.text))
			continue
		case verifiedFix:
			p.paintLabel = func(label string) string { return t.good(t.bold(label)) }
		case underFix:
			p.indent = 4
		case prose:
		}
		t.paragraph(p)
		if fact.diff != "" {
			t.diff(fact.diff)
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
