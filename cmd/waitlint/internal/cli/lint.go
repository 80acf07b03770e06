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
	outputs, err := outputsOf(flags, w)
	if err != nil {
		return err
	}
	outputs = outputs.orText()
	found, err := w.Check(ctx, outputs.task(flags))
	if err != nil {
		return err
	}
	return conclude(ctx, flags, found, outputs)
}

const preCommitName = "pre-commit"

func preCommitCommand() *cli.Command {
	return &cli.Command{
		Name:      preCommitName,
		Usage:     "check the charts that a commit touches, as a pre-commit hook",
		ArgsUsage: "[FILE...]",
		Description: "FILE is a file that the commit changes. The hook prints only what fails it, unless\n" +
			"--quiet=false, --notes or --verbose asks for more.",
		Flags:  lintFlags(),
		Action: inWorkspace(preCommit),
	}
}

func preCommit(ctx context.Context, flags *cli.Context, w *workspace.Workspace) error {
	outputs, err := outputsOf(flags, w)
	if err != nil {
		return err
	}
	outputs = outputs.orText()
	from := os.Getenv("PRE_COMMIT_FROM_REF")
	to := os.Getenv("PRE_COMMIT_TO_REF")
	found, err := w.CheckCommit(ctx, from, to, outputs.task(flags))
	if err != nil || len(found.Charts) == 0 && !flags.IsSet("format") {
		return err
	}
	// The hook's own entry passes this flag. A chart that only shares a fixed file needs it too, to be checked.
	if !slices.ContainsFunc(found.Charts, lacksDependency) {
		isWaiver := func(word string) bool { return word == "--allow-missing-deps" }
		outputs.options.FixFlags = slices.DeleteFunc(outputs.options.FixFlags, isWaiver)
	}
	return conclude(ctx, flags, found, outputs)
}

func lacksDependency(chart workspace.Chart) bool {
	return chart.Gaps.Has(model.MissingDependency, model.NotFetched)
}

// conclude writes the reports, and returns the exit code.
func conclude(ctx context.Context, flags *cli.Context, found workspace.Outcome, outputs outputs) error {
	view := outcome.Of(found, outputs.workspace.Options())
	if site := (bot.Options{Getenv: os.Getenv}).Site(); site.Head != "" {
		view = view.Linked(ctx, found, site)
	}
	if err := outputs.write(view); err != nil {
		return err
	}
	retryFor(flags, found.Charts).print(outputs.forPeople())
	return outputs.verdict(view(outcome.FromWorkingFolder))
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
func (o outputs) verdict(whole report.Report) error {
	switch {
	case whole.HasFailure():
		return exitTrouble
	case whole.OnlyFailing(o.fails).HasFinding():
		return exitFindings
	}
	return nil
}
