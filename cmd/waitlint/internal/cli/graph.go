package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/outcome"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

func graphCommand() *cli.Command {
	return &cli.Command{
		Name:      "graph",
		Usage:     "draw one scenario: the deployer's phases, who waits for whom, and the stall",
		ArgsUsage: "CHART",
		Description: "Draws the first of the deployers, actions and sets of values: by default, helm3 installing\n" +
			"the chart's defaults. With --releases, draws the order of the releases that a folder declares.",
		Flags: append(slices.Concat(analysisFlags(), remoteFlags()),
			text(aboutOutput, "format", "draw as `NAME`: "+joined(report.GraphFormats())),
			toggle(aboutOutput, "all", "show every object, and not only those that take part in a wait"),
			colorFlag(),
		),
		Action: inWorkspace(graph),
	}
}

func graph(ctx context.Context, flags *cli.Context, w *workspace.Workspace) error {
	format := cmp.Or(flags.String("format"), report.GraphFormats()[0])
	color, err := wantsColor(flags)
	if err = cmp.Or(err, workspace.OneOf("format", format, report.GraphFormats())); err != nil {
		return err
	}
	options := report.GraphOptions{Color: color, Width: widthOf(os.Stdout), All: flags.Bool("all")}
	drawings, err := w.Draw(ctx)
	if unchecked, ok := errors.AsType[*workspace.UncheckedError](err); ok {
		say("waitlint: %s", outcome.Brief(err.Error()))
		retryFor(flags, []workspace.Chart{unchecked.Chart}).print(os.Stderr)
		return exitTrouble
	} else if err != nil {
		return err
	}
	first := drawings[0]
	for _, other := range drawings[1:] {
		say("waitlint: this is %s; name %s to draw that", first.Cluster, other.Cluster)
	}
	if len(first.Gaps) > 0 {
		say("waitlint: the picture may be incomplete: %s", outcome.Brief(first.Gaps.Reason()))
	}
	if first.Cluster != "" {
		options.Title = "the order of the releases from " + first.Cluster
	}
	options.Findings = first.Findings
	return report.WriteGraph(os.Stdout, format, first.Graph, options)
}
