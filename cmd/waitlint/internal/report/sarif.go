package report

import (
	"cmp"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/rules"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// writeSARIF relies on SARIF's levels having the names of our severities.
func writeSARIF(w io.Writer, report Report, options Options) error {
	run := sarifRun{Invocations: []sarifInvocation{sarifOutcome(report)}, Results: []sarifResult{}}
	for _, d := range report.diagnostics(options.Notes) {
		// A skipped chart should not keep an alert open for ever. The invocation names it.
		if d.Rule != ruleOf(model.Skipped) {
			run.Results = append(run.Results, sarifFinding(d, report.Base != ""))
		}
	}
	run.Tool.Driver = sarifDriver{Name: "waitlint", Version: options.ToolVersion, Rules: sarifRules(run.Results)}
	return encodeJSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

// sarifRules lists every rule, and adds the manual's page to those that have a result.
func sarifRules(results []sarifResult) []sarifRule {
	var described []sarifRule
	for _, rule := range append(rules.All(),
		model.Rule{Name: ruleOf(model.Failed), Summary: "the chart could not be loaded or rendered, so it was not checked"},
		model.Rule{Name: ruleOf(model.Partial), Summary: "a part of the chart, such as a missing dependency, was not checked"},
	) {
		summary := sarifMessage{Text: rule.Summary}
		help := summary
		if slices.ContainsFunc(results, func(result sarifResult) bool { return result.RuleID == rule.Name }) {
			help.Markdown = sarifHelp(rule.Name)
		}
		described = append(described, sarifRule{rule.Name, summary, summary, help})
	}
	return described
}

func sarifOutcome(report Report) sarifInvocation {
	// A chart that failed is a result of its own. GitHub refuses the whole upload of a run that says it has failed.
	invocation := sarifInvocation{ExecutionSuccessful: true}
	notify := func(level model.Severity, text string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{string(level), sarifText(text)})
	}
	for _, chart := range report.Charts {
		if chart.Status != model.Checked {
			notify(severityOf(chart.Status), chart.shortfall())
		}
	}
	for _, remark := range report.remarks() {
		notify(model.Note, remark)
	}
	return invocation
}

func sarifFinding(d diagnostic, compared bool) sarifResult {
	result := sarifResult{
		RuleID:    oneLine(d.Rule),
		Level:     string(d.Severity),
		Message:   sarifText(d.fullText()),
		Locations: []sarifLocation{sarifAt(d.anchor())},
		// GitHub's upload adds its own key, primaryLocationLineHash, and warns of any value that it finds there.
		PartialFingerprints: map[string]string{"waitlint/v1": d.id()},
		CodeFlows:           sarifFlows(d),
		Fixes:               sarifFixes(d.Finding),
	}
	result.Message.Markdown = sarifBraces(d.shortMarkdown())
	if d.Existing {
		result.BaselineState = "unchanged"
	} else if compared {
		result.BaselineState = "new"
	}
	return result
}

// sarifText escapes brackets, which SARIF reads as links even in plain text.
func sarifText(text string) sarifMessage {
	escaped := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(Sanitize(text))
	return sarifMessage{Text: cmp.Or(sarifBraces(escaped), "(no text)")}
}

// sarifBraces escapes braces, which SARIF reads as placeholders.
func sarifBraces(text string) string { return strings.NewReplacer("{", "{{", "}", "}}").Replace(text) }

func sarifAt(location model.Location) sarifLocation {
	var at sarifLocation
	at.Physical.Artifact = sarifFile(location.File)
	// Without an end column, a region runs to the end of its line.
	at.Physical.Region = sarifRegion{StartLine: location.Line, StartColumn: 1, EndLine: location.Line}
	return at
}

func sarifFile(file string) sarifArtifact { return sarifArtifact{URI: (&url.URL{Path: file}).String()} }

// sarifFlows puts the deployer's own steps at the finding's line, as viewers drop a step without one.
func sarifFlows(d diagnostic) []sarifCodeFlow {
	var flow sarifThreadFlow
	for _, step := range d.Steps {
		at := sarifAt(d.anchor())
		if step.Location.File != "" {
			at = sarifAt(tidy(step.Location))
		}
		at.Message = sarifText(step.Message)
		flow.Locations = append(flow.Locations, sarifFlowStep{at})
	}
	if len(flow.Locations) == 0 {
		return nil
	}
	if d.Cycle {
		closing := flow.Locations[0]
		closing.Location.Message = sarifText(backToStart)
		flow.Locations = append(flow.Locations, closing)
	}
	return []sarifCodeFlow{{ThreadFlows: []sarifThreadFlow{flow}}}
}

func sarifFixes(f Finding) []sarifFix {
	fix, _ := f.SafeFix()
	var changes []sarifChange
	index := map[string]int{}
	for _, edit := range fix.Edits {
		if _, ok := index[edit.File]; !ok {
			index[edit.File] = len(changes)
			changes = append(changes, sarifChange{Artifact: sarifFile(edit.File)})
		}
		replacement := sarifReplacement{Deleted: sarifRegion{edit.Line, 1, edit.Line + edit.Count, 1}}
		replacement.Inserted.Text = edit.Text
		change := &changes[index[edit.File]]
		change.Replacements = append(change.Replacements, replacement)
	}
	if changes == nil {
		return nil
	}
	return []sarifFix{{Description: sarifText(fix.Title), Changes: changes}}
}
