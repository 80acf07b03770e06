package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/bot"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

func commentCommand() *cli.Command {
	const about = "Pull request"
	return &cli.Command{
		Name:      "comment",
		Usage:     "keep a comment on a GitHub pull request up to date",
		ArgsUsage: "[PATH...]",
		Description: "Checks the charts, compares them with --new-since (by default the pull request's base branch)\n" +
			"and posts the result. The token comes from GITHUB_TOKEN or GH_TOKEN. In GitHub Actions,\n" +
			"so do the defaults of the pull request's flags.",
		Flags: slices.Concat(analysisFlags(), selectionFlags(), reportFlags(), []cli.Flag{
			text(about, "report", "post the JSON report in `FILE`, and check nothing"),
			text(about, "base-report", "compare with the JSON report in `FILE`"),
			text(about, "repo", "the repository, as `OWNER/NAME`"),
			&cli.IntFlag{Category: about, Name: "pr", Usage: "the pull request's `NUMBER`", DefaultText: "the event's"},
			text(about, "commit", "post nothing unless the pull request's head is still `SHA`"),
			text(about, "api-url", "the REST API's `URL`, for GitHub Enterprise"),
			text(about, "author", "the `LOGIN` that the token posts as, where the API does not tell"),
			toggle(about, "dry-run", "print what would be posted"),
		}),
		Before: defaultBase,
		Action: inSession(comment),
	}
}

// defaultBase compares with the pull request's base branch, unless the flags say otherwise.
func defaultBase(flags *cli.Context) error {
	if flags.String("new-since") != "" && (flags.IsSet("report") || flags.IsSet("base-report")) {
		return errors.New("--new-since cannot go with a saved report; pass it to the run that saves the report")
	}
	branch := os.Getenv("GITHUB_BASE_REF")
	if branch == "" || slices.ContainsFunc([]string{"new-since", "report", "base-report"}, flags.IsSet) {
		return nil
	}
	return flags.Set("new-since", "origin/"+branch)
}

func comment(ctx context.Context, s *session) error {
	outputs, err := outputsOf(s.flags)
	if err != nil {
		return err
	}
	outcome, err := s.head(ctx)
	if err != nil {
		return err
	}
	if file := s.flags.String("base-report"); file != "" {
		base, err := readReport(file)
		if err != nil {
			return err
		}
		outcome = outcome.against(base)
	}
	whole := outcome(fromRepository)
	err = cmp.Or(outputs.write(outcome), bot.Run(ctx, whole, botOptions(s.flags)))
	// The run that saved a report has passed or failed on it already.
	if err != nil || s.flags.IsSet("report") && !s.flags.IsSet("fail-on") {
		return err
	}
	return s.verdict(whole)
}

func botOptions(flags *cli.Context) bot.Options {
	return bot.Options{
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

// head returns the report on the pull request: the saved one, or else a new one.
func (s *session) head(ctx context.Context) (view, error) {
	if s.flags.IsSet("report") {
		if len(s.paths) > 0 {
			return nil, errors.New("--report posts a saved report, so it takes no PATH")
		}
		saved, err := readReport(s.flags.String("report"))
		return func(speller) report.Report { return saved }, err
	}
	targets, err := s.targets(ctx)
	if err != nil {
		return nil, err
	}
	return s.examine(ctx, targets)
}

func readReport(name string) (report.Report, error) {
	file, err := os.Open(name)
	if err != nil {
		return report.Report{}, repo.Plain(err)
	}
	defer func() { _ = file.Close() }()
	saved, err := report.Read(file)
	if err != nil {
		return saved, fmt.Errorf("%s: %w", name, err)
	}
	return saved, nil
}

// against compares the run with a saved report on the base.
func (v view) against(base report.Report) view {
	return func(spell speller) report.Report {
		head := v(spell)
		head.Base, head.Charts = cmp.Or(os.Getenv("GITHUB_BASE_REF"), "the base"), slices.Clone(head.Charts)
		for i, chart := range v(fromRepository).Charts {
			if j := slices.IndexFunc(base.Charts, func(old report.Chart) bool { return old.Path == chart.Path }); j >= 0 {
				compare(&head.Charts[i], base.Charts[j], head.Base)
			}
		}
		return head
	}
}
