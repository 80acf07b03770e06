// Package outcome turns what a workspace has found into a report.
package outcome

import (
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// View returns a run's report, with its paths spelt for one kind of reader.
type View func(Speller) report.Report

// Of returns the view of what a run with these options has found.
func Of(found workspace.Outcome, options workspace.Options) View {
	return func(spell Speller) report.Report {
		whole := report.Report{
			Version:         report.Version,
			Base:            found.Base,
			ChangedSettings: found.ChangedSettings,
			Notices:         found.Notices,
			OfReleases:      options.Releases,
		}
		for _, chart := range found.Charts {
			whole.Charts = append(whole.Charts, chartReport(options, chart, spell(chart)))
		}
		return whole
	}
}

func chartReport(options workspace.Options, c workspace.Chart, spell Spelling) report.Chart {
	chart := report.Chart{Path: spell(c.Path), Untouched: c.Untouched}
	if c.Release != nil {
		chart.Release = new(report.Release(*c.Release))
		chart.Release.Location.File = spell(c.Release.Location.File)
	}
	for _, gap := range c.Gaps {
		gap.Message = Brief(gap.Message)
		chart.Gaps = append(chart.Gaps, gap)
	}
	chart.Status = chart.Gaps.Status()
	chart.Error = chart.Gaps.Reason()
	for _, notice := range c.Notices {
		chart.Notices = append(chart.Notices, Brief(notice))
	}
	if c.Inventory != nil || c.Coverage != nil {
		chart.Coverage = &report.Coverage{Inventory: c.Inventory, Coverage: c.Coverage}
	}
	setVerdict(&chart, c.Verdict, spell, func(finding model.Finding) string { return reproduce(options, c, finding, spell) })
	return chart
}

func setVerdict(chart *report.Chart, verdict workspace.Verdict, spell Spelling, command func(model.Finding) string) {
	chart.Findings = nil
	for _, shown := range verdict.Shown {
		finding := report.Finding{Finding: spell.finding(shown.Finding), Reproduce: command(shown.Finding), Existing: shown.Existing}
		chart.Findings = append(chart.Findings, finding)
	}
	chart.Fixed = nil
	for _, fixed := range verdict.Fixed {
		chart.Fixed = append(chart.Fixed, report.Finding{Finding: spell.finding(fixed)})
	}
	// A report of an older waitlint only counts what it ignores.
	chart.Ignored += len(verdict.Ignored) - len(chart.IgnoredFindings)
	chart.IgnoredFindings = nil
	for _, ignored := range verdict.Ignored {
		ignored.Finding = spell.finding(ignored.Finding)
		chart.IgnoredFindings = append(chart.IgnoredFindings, report.IgnoredOf(ignored))
	}
}

// Brief cuts the middle out of a long message: the place is at its start, and the cause at its end.
func Brief(message string) string {
	const half = 700
	message = report.Sanitize(message)
	if len(message) <= 2*half {
		return message
	}
	return strings.ToValidUTF8(message[:half]+" [...] "+message[len(message)-half:], "")
}
