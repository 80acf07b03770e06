package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/workspace"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "write the configuration and the baseline with which this repository passes today",
		Description: "Checks every chart, and writes .waitlint.yaml at the top of the repository. It overwrites nothing.\n" +
			"It then prints how to set up the pre-commit hook and CI. Pass --fetch to include the dependencies.",
		Flags:  slices.Concat(fetchFlags(), limitFlags(), []cli.Flag{jobsFlag(), quietFlag("print no advice")}),
		Action: initialize,
	}
}

func initialize(flags *cli.Context) error {
	if flags.Args().Present() {
		return errors.New("init takes no PATH; run it inside the repository")
	}
	options, err := optionsOf(flags)
	if err != nil {
		return err
	}
	var advice io.Writer = os.Stdout
	if isQuiet(flags) {
		advice = io.Discard
	}
	return interruptible(flags, func(ctx context.Context) error { return workspace.Init(ctx, options, advice) })
}
