package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/outcome"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

func fixCommand() *cli.Command {
	return &cli.Command{
		Name:      "fix",
		Usage:     "print the best safe fixes as a patch, or apply them",
		ArgsUsage: "[PATH...]",
		Description: "waitlint fix PATH           prints a patch for git apply\n" +
			"waitlint fix PATH --write   changes the files",
		Flags: slices.Concat(analysisFlags(), selectionFlags(), choiceFlags(), []cli.Flag{
			toggle(aboutOutput, "write", "change the chart's files, and print no patch"),
			text(aboutFindings, "new-since", "also fix what only the upgrade from `REF` shows"),
			toggle(aboutFindings, "notes", "fix notes too"),
			quietFlag("print only the patch, and the charts that could not be checked"),
		}),
		Action: inWorkspace(fix),
	}
}

func fix(ctx context.Context, flags *cli.Context, w *workspace.Workspace) error {
	task, err := fixTask(flags)
	if err != nil {
		return err
	}
	fixes, err := w.Fix(ctx, task)
	if err != nil {
		return err
	}
	if err := checkChoice(fixes.Charts, task); err != nil {
		return err
	}
	if err := deliver(flags, fixes); err != nil {
		return err
	}
	return sayFixes(flags, task, fixes)
}

func deliver(flags *cli.Context, fixes workspace.Fixes) error {
	if flags.Bool("write") {
		return writeUninterrupted(fixes)
	}
	diff := fixes.Diff()
	if isTerminal(os.Stdout) {
		diff = report.Sanitize(diff)
	}
	_, err := os.Stdout.WriteString(diff)
	return err
}

func sayFixes(flags *cli.Context, task workspace.Task, fixes workspace.Fixes) error {
	var charts []workspace.Chart
	var failures []workspace.Chart
	for _, chart := range fixes.Charts {
		charts = append(charts, chart.Chart)
		if chart.Gaps.Status() == model.Failed {
			failures = append(failures, chart.Chart)
		} else if !isQuiet(flags) {
			sayChartFixes(chart, task)
		}
	}
	sayUnchecked(failures)
	failed := len(failures) > 0
	files := report.Count(fixes.Files(), "file")
	switch folder := fixes.Folder(); {
	case fixes.Files() == 0 && failed:
		inform(flags, "Nothing was changed.")
	case fixes.Files() == 0:
		inform(flags, "No %s fix to apply.", kindTaken(task))
	case flags.Bool("write"):
		inform(flags, "Changed %s.", files)
	case folder == "":
		inform(flags, "The patch changes %s. Pipe it to git apply, or run again with --write.", files)
	default:
		inform(flags, "The patch changes %s. Apply it from %s, or run again with --write.", files, folder)
	}
	if failed {
		retryFor(flags, charts).print(os.Stderr)
		return exitTrouble
	}
	return nil
}

// sayUnchecked explains only the first of the charts that need a download, since that may be most of them.
func sayUnchecked(failures []workspace.Chart) {
	unfetched := 0
	for _, chart := range failures {
		isUnfetched := failsOnlyFor(chart, model.NotFetched)
		if isUnfetched {
			unfetched++
		}
		if !isUnfetched || unfetched == 1 {
			sayLine("%s: not fixed: %s", chart.Label(), outcome.Brief(chart.Gaps.Reason()))
		}
	}
	if unfetched > 1 {
		say("%s: not fixed without a download", report.Count(unfetched-1, "more chart"))
	}
}

func kindTaken(task workspace.Task) string {
	if task.Unsafe {
		return "verified"
	}
	return "safe"
}

// writeUninterrupted holds back the signals that would end the process between two files of a fix.
func writeUninterrupted(fixes workspace.Fixes) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	return fixes.Write()
}

// sayLine is say for text from a chart, whose line breaks could forge a line of the log.
func sayLine(format string, args ...any) { say("%s", report.OneLine(fmt.Sprintf(format, args...))) }

func placeOf(finding model.Finding) string {
	return report.OneLine(fmt.Sprintf("%s:%d", finding.Location.File, finding.Location.Line))
}

// placeIn names the chart too where the file does not, as with a template that several umbrellas share.
func placeIn(chart workspace.Chart, finding model.Finding) string {
	place := placeOf(finding)
	if chart.Release == nil && chart.Input.Manifests == nil && report.LiesOutside(finding.Location, chart.Path) {
		place += " (in " + chart.Path + ")"
	}
	return place
}

func sayChartFixes(chart workspace.FixedChart, task workspace.Task) {
	isLibrary := chart.Release == nil && chart.Gaps.Has(model.NotInstallable)
	if len(chart.Gaps) > 0 && !isLibrary {
		sayLine("%s: not fully checked: %s", chart.Label(), outcome.Brief(chart.Gaps.Reason()))
	}
	var mended, left []report.Finding
	for _, shown := range chart.Shown {
		finding := report.Finding{Finding: shown.Finding, Existing: shown.Existing}
		if slices.Contains(chart.Mended, finding.Fingerprint) {
			mended = append(mended, finding)
		} else if task.Wants(shown.Finding) {
			left = append(left, finding)
		}
	}
	for _, group := range report.Groups(mended, chart.Inventory) {
		sayFixed(group, chart.Chart, task)
	}
	for _, cost := range chart.Costs {
		sayLine("  cost: %s", cost)
	}
	for _, group := range report.Groups(left, chart.Inventory) {
		sayUnfixed(group, chart.Chart)
	}
	for _, notice := range chart.Notices {
		sayLine("%s: notice: %s", chart.Label(), outcome.Brief(notice))
	}
}

func sayFixed(group report.Group, chart workspace.Chart, task workspace.Task) {
	finding := group[0].Finding
	taken := finding.Fixes[min(max(task.Choice, 1), len(finding.Fixes))-1]
	sayLine("%s: fixed %s: %s", placeIn(chart, finding), finding.Rule, taken.Title)
	sayOthers(group)
	if taken.Question != "" {
		sayLine("  your call: keep it %s", taken.Question)
	}
}

func sayOthers(group report.Group) {
	if others := group.Others(); others != "" {
		sayLine("  same cause: %s", others)
	}
}

func sayUnfixed(group report.Group, chart workspace.Chart) {
	finding := group[0].Finding
	sayLine("%s: not fixed: %s[%s]: %s", placeIn(chart, finding), finding.Severity, finding.Rule, finding.Message)
	sayOthers(group)
	if len(finding.Fixes) == 0 {
		return
	}
	best := finding.Fixes[0]
	if chart.Release != nil && best.Verified && !best.OfRelease {
		sayLine("  the fix belongs in the chart, which other releases may share: %s", best.Title)
		return
	}
	if best.Question == "" {
		sayLine("  advice: %s", best.Title)
		return
	}
	sayLine("  your call: %s, but %s", best.Title, best.Question)
	sayLine("  to take it, add --finding %s, or --unsafe for all such fixes", finding.Fingerprint)
}
