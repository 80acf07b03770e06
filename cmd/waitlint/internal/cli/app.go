// Package cli is the waitlint command: its flags, its subcommands and its exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/check"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/worker"
)

// exitCode ends a command that has said all there is to say.
type exitCode int

const (
	exitFindings    exitCode = 1
	exitTrouble     exitCode = 2
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// The first arguments with which waitlint and its completion scripts call it.
const (
	workerArgument   = "__worker"
	completeArgument = "__complete"
)

// Run runs a command line and returns its exit code. An empty version is read from the build.
func Run(args []string, version string) int {
	err := dispatch(args, version)
	if code, quiet := errors.AsType[exitCode](err); quiet {
		return int(code)
	}
	if err != nil {
		say("waitlint: %s", brief(err.Error()))
		return int(exitTrouble)
	}
	return 0
}

func dispatch(args []string, version string) error {
	if len(args) > 0 && args[0] == workerArgument {
		// Helm logs warnings that quote values.
		log.SetOutput(io.Discard)
		return worker.Serve(context.Background(), check.Run)
	}
	app := newApp(version)
	if len(args) > 0 && args[0] == completeArgument {
		return complete(app, args[1:])
	}
	ordered, err := arrange(app, args)
	if err != nil {
		return err
	}
	return app.Run(ordered)
}

func newApp(version string) *cli.App {
	app := &cli.App{
		Name:      "waitlint",
		HelpName:  "waitlint",
		Usage:     "find the waits on which a Helm chart would hang, without a cluster",
		UsageText: "waitlint [flags] [PATH...]\nwaitlint COMMAND [flags] [ARGUMENT...]",
		Description: "PATH is a chart folder, a .tgz, a folder to search, a file of a chart, or - for rendered\n" +
			"manifests on standard input. It defaults to the working folder.\n\n" +
			"Exit codes: 0, nothing at or above --fail-on; 1, findings; 2, bad usage or a chart that\n" +
			"could not be checked.",
		Version: versionOf(version),
		Flags:   lintFlags(),
		Action:  inSession(lint),
		Commands: []*cli.Command{
			fixCommand(), graphCommand(), commentCommand(), preCommitCommand(),
			rulesCommand(), explainCommand(), completionCommand(),
		},
		// Helm's --set has its own use for commas.
		DisableSliceFlagSeparator: true,
		HideHelpCommand:           true,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	for _, command := range app.Commands {
		command.HideHelpCommand, command.OnUsageError = true, usageError
	}
	return app
}

// usageError keeps the library from printing the whole help after a mistake.
func usageError(_ *cli.Context, err error, _ bool) error { return err }

func versionOf(linked string) string {
	if linked != "" {
		return linked
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return strings.TrimPrefix(build.Main.Version, "v")
	}
	return "(devel)"
}

// inSession makes an action of a command that analyses charts. Ctrl-C cancels its context,
// so that it ends its workers and removes its scratch files; a second one ends it at once.
func inSession(command func(context.Context, *session) error) cli.ActionFunc {
	return func(flags *cli.Context) error {
		s, err := openSession(flags)
		if err != nil {
			return err
		}
		defer s.close()
		ctx, stop := signal.NotifyContext(flags.Context, os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop)
		if err = command(ctx, s); ctx.Err() != nil {
			return exitInterrupted
		}
		return err
	}
}

// say prints a line on standard error. Its arguments may come from a chart.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, report.Sanitize(fmt.Sprintf(format, args...)))
}

// brief cuts the middle out of a long message: the place is at its start, and the cause at its end.
func brief(message string) string {
	const half = 700
	message = report.Sanitize(message)
	if len(message) <= 2*half {
		return message
	}
	return strings.ToValidUTF8(message[:half]+" [...] "+message[len(message)-half:], "")
}
