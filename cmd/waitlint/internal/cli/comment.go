package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/bot"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/outcome"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

func commentCommand() *cli.Command {
	const about = "Pull request"
	return &cli.Command{
		Name:      "comment",
		Usage:     "keep a comment on a GitHub pull request or a GitLab merge request up to date",
		ArgsUsage: "[PATH...]",
		Description: "Checks the charts, compares them with --new-since (by default the pull request's base branch)\n" +
			"and posts the result. The token comes from GITHUB_TOKEN, GH_TOKEN or GITLAB_TOKEN. In GitHub\n" +
			"Actions and GitLab CI, the environment also gives the defaults of the pull request's flags.",
		Flags: slices.Concat(analysisFlags(), selectionFlags(), reportFlags(), []cli.Flag{
			text(about, "report", "post the JSON report in `FILE`, and check nothing"),
			text(about, "base-report", "compare with the JSON report in `FILE`"),
			text(about, "forge", "post to `NAME`: "+joined(bot.Forges())+" (default: by the environment)"),
			text(about, "repo", "the repository, as `OWNER/NAME`, or GitLab's project"),
			&cli.IntFlag{Category: about, Name: "pr", Usage: "the pull request's `NUMBER`", DefaultText: "the event's"},
			text(about, "commit", "post nothing unless the pull request's head is still `SHA`"),
			text(about, "api-url", "the REST API's `URL`, for a server of your own"),
			text(about, "author", "the `LOGIN` that the token posts as, where the API does not tell"),
			toggle(about, "dry-run", "print what would be posted"),
		}),
		Before: defaultBase,
		Action: startComment,
	}
}

// defaultBase compares with the pull request's base branch, unless the flags say otherwise.
func defaultBase(flags *cli.Context) error {
	if flags.String("new-since") != "" && (flags.IsSet("report") || flags.IsSet("base-report")) {
		return errors.New("--new-since cannot go with a saved report; pass it to the run that saves the report")
	}
	if forge := flags.String("forge"); forge != "" {
		if err := workspace.OneOf("forge", forge, bot.Forges()); err != nil {
			return err
		}
	}
	base := bot.Base(os.Getenv)
	if base == "" || slices.ContainsFunc([]string{"new-since", "report", "base-report"}, flags.IsSet) {
		return nil
	}
	return flags.Set("new-since", base)
}

func startComment(flags *cli.Context) error {
	options, err := optionsOf(flags)
	if err != nil {
		return err
	}
	if file := flags.String("base-report"); file != "" {
		base, err := readReport(file)
		if err != nil {
			return err
		}
		options.SavedBase = outcome.AsBase(base)
		options.SavedBaseName = cmp.Or(os.Getenv("GITHUB_BASE_REF"), os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), "the base")
	}
	return withWorkspace(flags, options, comment)
}

func comment(ctx context.Context, flags *cli.Context, w *workspace.Workspace) error {
	outputs, err := outputsOf(flags, w)
	if err != nil {
		return err
	}
	view, charts, err := head(ctx, flags, w)
	if err != nil {
		return err
	}
	whole := view(outcome.FromRepository)
	err = cmp.Or(outputs.write(view), bot.Run(ctx, whole, botOptions(flags)))
	retryFor(flags, charts).print(outputs.forPeople())
	// The run that saved a report has passed or failed on it already.
	if err != nil || flags.IsSet("report") && !flags.IsSet("fail-on") {
		return err
	}
	return outputs.verdict(whole)
}

func botOptions(flags *cli.Context) bot.Options {
	return bot.Options{
		Forge:       flags.String("forge"),
		Repository:  flags.String("repo"),
		PullRequest: flags.Int("pr"),
		Commit:      flags.String("commit"),
		APIURL:      flags.String("api-url"),
		Author:      flags.String("author"),
		DryRun:      flags.Bool("dry-run"),
		Notes:       flags.Bool("notes"),
		Getenv:      os.Getenv,
		Stdout:      os.Stdout,
		Stderr:      os.Stderr,
	}
}

// head returns the report on the pull request: the saved one, or else a new one with the charts that it is of.
func head(ctx context.Context, flags *cli.Context, w *workspace.Workspace) (outcome.View, []workspace.Chart, error) {
	if flags.IsSet("report") {
		if len(w.Options().Paths) > 0 {
			return nil, nil, errors.New("--report posts a saved report, so it takes no PATH")
		}
		if slices.ContainsFunc([]string{"rule", "skip-rule", "exclude"}, flags.IsSet) {
			return nil, nil, errors.New("--report posts a saved report whole; " +
				"pass --rule, --skip-rule and --exclude to the run that saves it")
		}
		saved, err := readReport(flags.String("report"))
		if options := w.Options(); options.SavedBase != nil {
			saved = outcome.Against(saved, options.SavedBase, options.SavedBaseName)
		}
		return func(outcome.Speller) report.Report { return saved }, nil, err
	}
	found, err := w.Check(ctx, lintTask(flags))
	return outcome.Of(found, w.Options()).Linked(ctx, found, botOptions(flags).Site()), found.Charts, err
}

func readReport(name string) (report.Report, error) {
	data, err := workspace.ReadFile(name)
	if err != nil {
		return report.Report{}, err
	}
	saved, err := report.Read(bytes.NewReader(data))
	if err != nil {
		return saved, fmt.Errorf("%s: %w", name, err)
	}
	return saved, nil
}
