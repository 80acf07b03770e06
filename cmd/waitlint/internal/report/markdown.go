package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	// maxStepSummary keeps the output within the 1 MiB of a GitHub step summary.
	maxStepSummary = 1_000_000
	// maxBrief bounds a chart's text in the brief form of an entry.
	maxBrief = 400
	// maxUnfolded findings are read at a glance. Where there are more, their steps are folded.
	maxUnfolded = 2
	// maxExplained findings are told in full in a comment. The others get a line each.
	maxExplained = 10
	// maxListed lines leave room for those.
	maxListed = 50
)

// flagAdvice matches the end of a clause from where it turns to a flag, as in "; pass --fetch, or run ...".
var flagAdvice = regexp.MustCompile("(?:; |\n|, (?:and|or|so) )(?:[^;,\n]*[ `])?--[a-z][^;\n]*")

// CommentOptions adjusts what Comment writes.
type CommentOptions struct {
	// Notes is as in Options.
	Notes bool
	// Limit is the most bytes to write. It must be 1,000 or more.
	Limit int
	// Suggested holds the fixes that are posted as suggestions, by their diffs.
	Suggested map[string]Suggested
}

// Suggested says where a fix can be committed with a click.
type Suggested struct {
	// Address is that of the first of its parts.
	Address string
	Parts   int
}

// page is a report on its way to Markdown.
type page struct {
	CommentOptions
	report Report
	links  linker
	// forReviewer leaves out what concerns only the person who runs waitlint.
	forReviewer, verbose bool
	// patched holds the patches that are shown already, each with the place of its finding.
	patched map[string]string
}

// Comment writes the report for the reviewer of a pull request, who asks what the change breaks and how to mend it.
func Comment(report Report, options CommentOptions) string {
	p := newPage(report.withoutLibraries().merged(), options)
	p.forReviewer = true
	return p.markdown()
}

func writeMarkdown(w io.Writer, report Report, options Options) error {
	p := newPage(report, CommentOptions{Notes: options.Notes, Limit: maxStepSummary})
	p.verbose = options.Verbose
	_, err := io.WriteString(w, p.markdown())
	return err
}

func newPage(report Report, options CommentOptions) page {
	return page{CommentOptions: options, report: report, links: report.linker(), patched: map[string]string{}}
}

func (p page) markdown() string {
	const roomForOmissions = 80
	var introduced, existing []diagnostic
	for _, d := range p.report.diagnostics(p.Notes) {
		switch {
		case d.Rule == ruleOf(d.chart.Status):
		case d.Existing:
			existing = append(existing, d)
		default:
			introduced = append(introduced, d)
		}
	}
	accepted, ignored := p.report.hiddenFindings(p.Notes)
	if p.forReviewer {
		ignored = nil
		if len(introduced) == 0 {
			existing = nil
		}
	}
	fixed := p.fixed()
	heading := "## waitlint: " + p.verdict(introduced, len(accepted), len(fixed)) + "\n"
	explained := introduced
	if p.forReviewer {
		explained = introduced[:min(len(introduced), maxExplained)]
	}
	others := introduced[len(explained):]
	unlisted := max(len(others)-maxListed, 0)
	body, omitted := fit([]section{
		{entries: p.findings(explained)},
		listed("More findings", p.lines(others[:len(others)-unlisted])),
		listed("Not fully checked", p.unchecked()),
		listed("Accepted by this change", append(p.hidden(accepted), p.bullets(p.report.settingsRemarks())...)),
		listed("Fixed by this change", fixed),
		folded("Already in the base: "+Count(len(existing), "finding"), p.lines(existing)),
		folded("Ignored: "+Count(len(ignored), "finding"), p.hidden(ignored)),
		folded("Notices", p.notices()),
		listed("Coverage", p.coverage()),
	}, p.Limit-len(heading)-roomForOmissions)
	omitted += unlisted
	return heading + body + when(omitted > 0, "\nThere is no room for "+Count(omitted, "more item")+".\n")
}

func listed(title string, entries []entry) section {
	return section{head: "\n### " + title + "\n\n", entries: entries}
}

func folded(title string, entries []entry) section {
	return section{head: foldStart(title) + "\n", foot: foldEnd, entries: entries}
}

// foldStart takes a title as HTML, so no text of a chart may be in it.
func foldStart(title string) string { return "\n<details>\n<summary>" + title + "</summary>\n" }

const foldEnd = "\n</details>\n"

// verdict is such as "1 new error, 2 fixed". It never calls an unchecked chart clean.
func (p page) verdict(introduced []diagnostic, accepted, fixed int) string {
	isNew := when(p.report.Base != "", "new ")
	severities := map[model.Severity]int{}
	for _, d := range introduced {
		severities[d.Severity]++
	}
	var parts []string
	for _, severity := range slices.Backward(model.Severities()) {
		if n := severities[severity]; n > 0 {
			parts = append(parts, Count(n, isNew+string(severity)))
		}
	}
	if accepted > 0 {
		parts = append(parts, Count(accepted, "finding")+" accepted")
	}
	t := p.report.tally()
	unchecked := t.charts - t.statuses[model.Checked]
	switch {
	case t.charts == 0:
		return "no " + t.noun + " to check"
	case len(parts) > 0:
	case !t.anySimulated:
		return "nothing was checked"
	case t.severities[model.Note] > 0 && !p.Notes:
		parts = []string{"no " + isNew + "errors or warnings" + when(unchecked > 0, " in what was checked")}
	default:
		parts = []string{"no " + isNew + "findings" + when(unchecked > 0, " in what was checked")}
	}
	if fixed > 0 {
		parts = append(parts, Count(fixed, "finding")+" fixed")
	}
	return strings.Join(parts, ", ") + when(unchecked > 0, "; "+Count(unchecked, t.noun)+" not fully checked")
}

func (p page) lines(findings []diagnostic) []entry {
	var entries []entry
	for _, d := range findings {
		entries = append(entries, bullet(p.line(d)+p.applyLink(d)))
	}
	return entries
}

// fixed names no line, since the lines of these findings are those of the base.
func (p page) fixed() []entry {
	var entries []entry
	for _, chart := range p.report.Charts {
		for _, finding := range withoutNotes(chart.Fixed, p.Notes) {
			entries = append(entries, bullet("✅ "+p.name(chart)+": "+briefText(finding.Message)))
		}
	}
	return entries
}

func (p page) hidden(all []hidden) []entry {
	var entries []entry
	for _, h := range all {
		d := diagnostic{h.chart, Finding{Finding: h.Whole().Finding}}
		entries = append(entries, bullet(p.line(d)+": "+briefText(h.why())))
	}
	return entries
}

// unchecked gives the charts that share a reason one line, and puts those first that fail the run.
func (p page) unchecked() []entry {
	var entries []entry
	for _, status := range []model.Status{model.Failed, model.Partial, model.Skipped} {
		var reasons []string
		charts := map[string][]Chart{}
		for _, chart := range p.report.Charts {
			if chart.Status != status {
				continue
			}
			if charts[chart.Error] == nil {
				reasons = append(reasons, chart.Error)
			}
			charts[chart.Error] = append(charts[chart.Error], chart)
		}
		for _, reason := range reasons {
			entries = append(entries, bullet(p.shortfall(charts[reason])))
		}
	}
	return entries
}

// shortfalls holds the sentences about charts that were not fully checked.
var shortfalls = map[model.Status]string{
	model.Failed:  "❌ %s could not be checked",
	model.Partial: "⚠️ %s could only partly be checked",
	model.Skipped: "waitlint did not check %s",
}

// shortfall words the status and the reason that the charts have in common.
func (p page) shortfall(charts []Chart) string {
	const mostNamed = 8
	names := make([]string, len(charts))
	for i, chart := range charts[:min(len(charts), mostNamed)] {
		names[i] = p.name(chart)
	}
	reason := p.remark(charts[0].Error)
	if p.forReviewer && charts[0].Gaps.Has(model.Excluded) {
		reason = "excluded by the settings"
	}
	return fmt.Sprintf(shortfalls[charts[0].Status], someOf(names, mostNamed)) + when(reason != "", ": "+reason)
}

// name is a chart's path, or else the object that declares a release, with its place.
func (p page) name(chart Chart) string {
	if chart.Release == nil || chart.Release.Object == "" {
		return briefCode(chart.Path)
	}
	return briefCode(chart.Release.Object) + " (" + p.links.place(chart.Release.Location) + ")"
}

// remark escapes a gap's or a notice's sentence. A reviewer has no command line, and is spared the advice for one.
func (p page) remark(text string) string {
	text = clip(text, 2*maxBrief)
	if p.forReviewer {
		text = flagAdvice.ReplaceAllString(text, "")
	}
	return p.links.text(text)
}

func (p page) notices() []entry {
	// Changed settings stand with what the change accepts.
	report := p.report
	report.ChangedSettings = nil
	if p.forReviewer {
		report.Charts = slices.DeleteFunc(slices.Clone(report.Charts), Chart.isUnaffected)
	}
	return p.bullets(report.remarks())
}

// isUnaffected reports whether a change neither touches the chart nor gives it a finding.
func (c Chart) isUnaffected() bool {
	return c.Untouched && !slices.ContainsFunc(c.Findings, func(f Finding) bool { return !f.Existing })
}

func (p page) bullets(remarks []string) []entry {
	var entries []entry
	for _, remark := range remarks {
		entries = append(entries, bullet(p.remark(remark)))
	}
	return entries
}

func (p page) coverage() []entry {
	if p.forReviewer {
		return nil
	}
	var entries []entry
	if line := p.report.coverageLine(p.Notes, maxBrief); line != "" {
		entries = append(entries, entry{brief: briefText(line) + "\n"})
	}
	for _, chart := range p.report.Charts {
		facts := chart.coverageFacts()
		if !p.verbose || len(facts) == 0 {
			continue
		}
		var out strings.Builder
		out.WriteString("\n#### " + p.name(chart) + "\n\n")
		for _, fact := range facts {
			out.WriteString("- **" + fact.label + ":** " + MarkdownText(fact.text) + "\n")
		}
		entries = append(entries, entry{brief: out.String()})
	}
	return entries
}

func bullet(markdown string) entry { return entry{brief: "- " + markdown + "\n"} }

func briefText(text string) string { return MarkdownText(clip(text, maxBrief)) }

func briefCode(text string) string { return codeSpan(clip(text, maxBrief)) }
