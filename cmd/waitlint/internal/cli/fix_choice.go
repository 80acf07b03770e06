package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/analyzer/workspace"
)

func choiceFlags() []cli.Flag {
	return []cli.Flag{
		text(aboutFindings, "finding", "fix only the finding with this fingerprint, rule, Kind/name or `FILE:LINE`"),
		toggle(aboutFindings, "unsafe", "also take the verified fixes that depend on what only you know, as --finding does"),
		&cli.IntFlag{Category: aboutFindings, Name: "choice", Value: 1,
			Usage: "take fix number `N` of that finding, as a report counts them"},
	}
}

func fixTask(flags *cli.Context) (workspace.Task, error) {
	task := workspace.Task{Patch: true, FixNotes: flags.Bool("notes"),
		Finding: workspace.Selector(flags.String("finding"))}
	if flags.IsSet("finding") && task.Finding == "" {
		return task, errors.New("--finding needs a fingerprint, a rule, a Kind/name or a FILE:LINE")
	}
	if flags.Int("choice") < 1 {
		return task, errors.New("--choice must be 1 or more")
	}
	task.Unsafe = flags.Bool("unsafe") || task.Finding != "" || flags.Int("choice") > 1
	if task.Finding != "" || flags.IsSet("choice") {
		task.Choice = flags.Int("choice")
		task.FixNotes = task.FixNotes || task.Finding != ""
	}
	return task, nil
}

// checkChoice makes sure that a choice names one finding, and a fix that it has.
func checkChoice(charts []workspace.FixedChart, task workspace.Task) error {
	var shown, chosen []model.Finding
	for _, chart := range charts {
		if chart.Gaps.Status() == model.Failed || task.Choice == 0 {
			return nil // the chart's own error is the one to tell
		}
		for _, finding := range chart.Shown {
			shown = append(shown, finding.Finding)
			if task.Wants(finding.Finding) {
				chosen = append(chosen, finding.Finding)
			}
		}
	}
	switch {
	case len(chosen) == 0 && task.Finding != "":
		return fmt.Errorf("--finding %q matches no finding%s", task.Finding, listFindings("; these are there:", shown))
	case len(chosen) > 1 && task.Choice > 1:
		return fmt.Errorf("--choice is for one finding%s",
			listFindings(", so name one of these with --finding:", chosen))
	case len(chosen) == 1 && task.Choice > max(verifiedFixes(chosen[0]), 1):
		return fmt.Errorf("--choice %d is more than the number of verified fixes for that finding, %d", task.Choice,
			verifiedFixes(chosen[0]))
	}
	return nil
}

func verifiedFixes(finding model.Finding) int {
	if len(finding.Fixes) == 0 || !finding.Fixes[0].Verified {
		return 0
	}
	return len(finding.Fixes)
}

func listFindings(lead string, findings []model.Finding) string {
	const most = 10
	if len(findings) == 0 {
		return ""
	}
	lines := []string{lead}
	for _, finding := range findings[:min(len(findings), most)] {
		lines = append(lines, fmt.Sprintf("  %s  %s  %s", finding.Fingerprint, placeOf(finding), finding.Rule))
	}
	if len(findings) > most {
		lines = append(lines, fmt.Sprintf("  and %d more", len(findings)-most))
	}
	return strings.Join(lines, "\n")
}
