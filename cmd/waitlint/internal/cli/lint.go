package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/check"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/config"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

func lint(ctx context.Context, s *session) error {
	outputs, err := outputsOf(s.flags)
	if err != nil {
		return err
	}
	targets, err := s.targets(ctx)
	if err != nil {
		return err
	}
	return s.lintTargets(ctx, targets, outputs)
}

func (s *session) lintTargets(ctx context.Context, targets []target, outputs outputs) error {
	outcome, err := s.examine(ctx, targets)
	if err != nil {
		return err
	}
	if err := outputs.orText().write(outcome); err != nil {
		return err
	}
	return s.verdict(outcome(fromWorkingFolder))
}

// view returns a run's report, with its paths spelt for one kind of reader.
type view func(speller) report.Report

func (s *session) examine(ctx context.Context, targets []target) (view, error) {
	analyses, err := s.analyze(ctx, targets, check.Task{VerifyFixes: true, FixNotes: s.flags.Bool("notes"), ExploreBudget: s.limits.budget})
	if err != nil {
		return nil, err
	}
	base := s.flags.String("new-since")
	if base != "" {
		if err := s.analyzeEarlier(ctx, analyses, base); err != nil {
			return nil, err
		}
	}
	if file := s.flags.String("write-baseline"); file != "" {
		if err := s.writeBaseline(file, analyses); err != nil {
			return nil, err
		}
	}
	s.noticeUnused(analyses)
	return func(spell speller) report.Report { return s.report(analyses, base, spell) }, nil
}

func (s *session) report(analyses []*analysis, base string, spell speller) report.Report {
	whole := report.Report{Version: report.Version, Base: base, Notices: s.notices}
	for _, a := range analyses {
		chart := s.chartReport(a, spell(a.target))
		if a.earlier != nil {
			compare(&chart, s.chartReport(a.earlier, spell(a.target)), base)
		}
		whole.Charts = append(whole.Charts, chart)
	}
	return whole
}

func (s *session) chartReport(a *analysis, spell spelling) report.Chart {
	chart := report.Chart{Path: spell(a.name()), Notices: slices.Concat(a.notices, a.result.Notices)}
	switch {
	case a.err != nil:
		chart.Status, chart.Error = report.Failed, brief(a.err.Error())
		return chart
	case a.excluded != "":
		chart.Status, chart.Error = report.Skipped, a.excluded
		return chart
	}
	chart.Status, chart.Error, chart.Coverage = report.Status(a.result.Status), brief(a.result.Reason), a.result.Coverage
	for i, notice := range chart.Notices {
		chart.Notices[i] = brief(notice)
	}
	for _, finding := range a.shown() {
		chart.Findings = append(chart.Findings, report.Finding{
			Finding:   spell.finding(finding),
			Reproduce: s.reproduce(a, finding, spell),
		})
	}
	chart.Ignored = len(a.result.Ignored) + len(a.result.Findings) - len(chart.Findings)
	return chart
}

// verdict returns the exit code. A chart that was not checked outranks any finding, since
// pipelines often tolerate exit code 1 in order to upload a report.
func (s *session) verdict(whole report.Report) error {
	if slices.ContainsFunc(whole.Charts, func(chart report.Chart) bool { return chart.Status == report.Failed }) {
		return exitTrouble
	}
	for _, finding := range whole.Findings(true) {
		if !finding.Existing && s.threshold(finding.Finding).Fails(finding.Severity) {
			return exitFindings
		}
	}
	return nil
}

func (s *session) threshold(finding model.Finding) config.Threshold {
	settings := s.stored.config
	general := cmp.Or(config.Threshold(s.flags.String("fail-on")), settings.FailOn, config.Threshold(model.Error))
	if finding.ThirdParty && general != config.Never {
		return cmp.Or(settings.ThirdPartyFailOn, general)
	}
	return general
}
