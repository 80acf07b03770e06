package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/check"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/config"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

func graphCommand() *cli.Command {
	return &cli.Command{
		Name:      "graph",
		Usage:     "draw one scenario: the deployer's phases, who waits for whom, and the stall",
		ArgsUsage: "CHART",
		Description: "Draws the first of the deployers, actions and sets of values: by default, helm3 installing\n" +
			"the chart's defaults.",
		Flags: append(analysisFlags(),
			text(aboutOutput, "format", "draw as `NAME`: "+config.Join(report.GraphFormats())),
			toggle(aboutOutput, "all", "show every object, and not only those that take part in a wait"),
			colorFlag(),
		),
		Action: inSession(graph),
	}
}

func graph(ctx context.Context, s *session) error {
	format := cmp.Or(s.flags.String("format"), report.GraphFormats()[0])
	color, err := wantsColor(s.flags)
	if err = cmp.Or(err, config.OneOf("format", format, report.GraphFormats())); err != nil {
		return err
	}
	targets, err := s.targets(ctx)
	if err != nil {
		return err
	}
	if len(targets) != 1 {
		return fmt.Errorf("graph draws one chart, but %d are selected; name one", len(targets))
	}
	targets[0].excluded = ""
	analyses, err := s.analyze(ctx, targets, check.Task{Graph: true})
	if err != nil {
		return err
	}
	if err := analyses[0].err; err != nil {
		return fmt.Errorf("%s could not be checked: %w", targets[0].name(), err)
	}
	result := analyses[0].result
	if result.Graph == nil {
		return errors.New("nothing to draw: " + cmp.Or(result.Reason, "this scenario cannot be simulated"))
	}
	if result.Status != analyzer.Checked {
		say("waitlint: the picture may be incomplete: %s", brief(result.Reason))
	}
	return report.WriteGraph(os.Stdout, format, result.Graph, report.GraphOptions{Color: color, All: s.flags.Bool("all")})
}
