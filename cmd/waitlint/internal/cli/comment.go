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
		Flags: slices.Concat(analysisFlags(), selectionFlags(), verdictFlags(), []cli.Flag{
			text(about, "report", "post the JSON report in `FILE`, and check nothing"),
			text(about, "base-report", "compare with the JSON report in `FILE`"),
			text(about, "repo", "the repository, as `OWNER/NAME`"),
			&cli.IntFlag{Category: about, Name: "pr", Usage: "the pull request's `NUMBER`", DefaultText: "the event's"},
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
	head, err := s.headReport(ctx)
	if err != nil {
		return err
	}
	if file := s.flags.String("base-report"); file != "" {
		base, err := readReport(file)
		if err != nil {
			return err
		}
		compareReports(&head, base)
	}
	err = bot.Run(ctx, head, bot.Options{
		Repository:  s.flags.String("repo"),
		PullRequest: s.flags.Int("pr"),
		APIURL:      s.flags.String("api-url"),
		Author:      s.flags.String("author"),
		DryRun:      s.flags.Bool("dry-run"),
		Notes:       s.flags.Bool("notes"),
		Getenv:      os.Getenv,
		Stdout:      os.Stdout,
		Stderr:      os.Stderr,
	})
	// The run that saved a report has passed or failed on it already.
	if err != nil || s.flags.IsSet("report") && !s.flags.IsSet("fail-on") {
		return err
	}
	return s.verdict(head)
}

func (s *session) headReport(ctx context.Context) (report.Report, error) {
	if s.flags.IsSet("report") {
		if len(s.paths) > 0 {
			return report.Report{}, errors.New("--report posts a saved report, so it takes no PATH")
		}
		return readReport(s.flags.String("report"))
	}
	targets, err := s.targets(ctx)
	if err != nil {
		return report.Report{}, err
	}
	run, err := s.examine(ctx, targets)
	if err != nil {
		return report.Report{}, err
	}
	sayFailures(run.analyses)
	return run.report(fromRepository), nil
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

func compareReports(head *report.Report, base report.Report) {
	head.Base = cmp.Or(os.Getenv("GITHUB_BASE_REF"), "the base")
	for i := range head.Charts {
		chart := &head.Charts[i]
		earlier := report.Chart{Status: report.Checked}
		if j := slices.IndexFunc(base.Charts, func(old report.Chart) bool { return old.Path == chart.Path }); j >= 0 {
			earlier = base.Charts[j]
		}
		compare(chart, earlier, head.Base)
	}
}
