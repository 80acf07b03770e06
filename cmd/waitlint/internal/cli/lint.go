package cli

import (
	"context"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/bot"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/outcome"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

func lint(ctx context.Context, flags *cli.Context, w *workspace.Workspace) error {
	outputs, err := outputsOf(flags)
	if err != nil {
		return err
	}
	outputs = outputs.orText()
	found, err := w.Check(ctx, outputs.task(flags))
	if err != nil {
		return err
	}
	return conclude(ctx, w, found, outputs)
}

func preCommitCommand() *cli.Command {
	return &cli.Command{
		Name:      "pre-commit",
		Usage:     "check the charts that a commit touches, as a pre-commit hook",
		ArgsUsage: "[FILE...]",
		Flags:     lintFlags(),
		Action:    inWorkspace(preCommit),
	}
}

func preCommit(ctx context.Context, flags *cli.Context, w *workspace.Workspace) error {
	outputs, err := outputsOf(flags)
	if err != nil {
		return err
	}
	outputs = outputs.orText()
	found, err := w.CheckCommit(ctx, os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"), outputs.task(flags))
	if err != nil || len(found.Charts) == 0 && !flags.IsSet("format") {
		return err
	}
	return conclude(ctx, w, found, outputs)
}

// conclude writes the reports, and returns the exit code.
func conclude(ctx context.Context, w *workspace.Workspace, found workspace.Outcome, outputs outputs) error {
	view := outcome.Of(found, w.Options())
	if site := (bot.Options{Getenv: os.Getenv}).Site(); site.Head != "" {
		view = view.Linked(ctx, found, site)
	}
	if err := outputs.write(view); err != nil {
		return err
	}
	return verdict(w, view(outcome.FromWorkingFolder))
}

// task asks for no more than these outputs show.
func (o outputs) task(flags *cli.Context) workspace.Task {
	task := lintTask(flags)
	task.CountNotes = o.onlyCountNotes()
	return task
}

func lintTask(flags *cli.Context) workspace.Task {
	return workspace.Task{VerifyFixes: true, FixNotes: flags.Bool("notes"), ExploreBudget: exploreBudget(flags)}
}

// verdict returns the exit code. A chart that was not checked outranks any finding, since
// pipelines often tolerate exit code 1 in order to upload a report.
func verdict(w *workspace.Workspace, whole report.Report) error {
	if slices.ContainsFunc(whole.Charts, func(chart report.Chart) bool { return chart.Status == model.Failed }) {
		return exitTrouble
	}
	for _, finding := range whole.Findings(true) {
		if !finding.Existing && w.Fails(finding.Finding) {
			return exitFindings
		}
	}
	return nil
}
