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

	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/child"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/outcome"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// exitCode ends a command that has said all there is to say.
type exitCode int

const (
	exitFindings    exitCode = 1
	exitTrouble     exitCode = 2
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// completeArgument is the first argument with which the completion scripts call waitlint.
const completeArgument = "__complete"

// Run runs a command line and returns its exit code. An empty version is read from the build.
func Run(args []string, version string) int {
	err := dispatch(args, version)
	if code, quiet := errors.AsType[exitCode](err); quiet {
		return int(code)
	}
	if err != nil {
		say("waitlint: %s", outcome.Brief(err.Error()))
		return int(exitTrouble)
	}
	return 0
}

func dispatch(args []string, version string) error {
	if child.IsWorker() {
		// Helm logs warnings that quote values.
		log.SetOutput(io.Discard)
		return workspace.ServeWorker(context.Background())
	}
	defer child.EndUnused()
	app := newApp(version)
	if len(args) > 0 && args[0] == completeArgument {
		return complete(app, args[1:])
	}
	if asksVersion(args) {
		_, err := fmt.Println(app.Name, "version", app.Version)
		return err
	}
	ordered, err := arrange(app, args)
	if err != nil {
		return err
	}
	return app.Run(ordered)
}

// description leads a newcomer to the flag that is needed, since the list of them all is long.
const description = `PATH is a chart's folder or .tgz, a folder to search, a file of a chart, or with --fetch a chart's
address. Rendered manifests, as from helm get all, are files or - for standard input. The default
is the working folder.

waitlint --fetch                           check every chart here, and download its dependencies
waitlint CHART -f prod.yaml                check one chart with your values
waitlint CHART --deployer argocd           check it as Argo CD would deploy it
waitlint CHART --from git:main             check the upgrade from another version
waitlint --new-since main                  fail only on what this branch brings in
waitlint --skip-rule RULE                  leave a rule out
waitlint --format sarif=report.sarif       also write a report for another tool

The exit code is 0 if nothing reaches --fail-on, 1 if a finding does, and 2 after bad usage or if
a chart could not be checked. waitlint COMMAND --help lists the flags of a command.`

func newApp(version string) *cli.App {
	app := &cli.App{
		Name:        "waitlint",
		HelpName:    "waitlint",
		Usage:       "find the waits on which a Helm chart would hang, without a cluster",
		UsageText:   "waitlint [flags] [PATH...]\nwaitlint COMMAND [flags] [ARGUMENT...]",
		Description: description,
		Version:     versionOf(version),
		Flags:       lintFlags(),
		Action:      startCheck,
		Commands: []*cli.Command{
			initCommand(), releasesCommand(), fixCommand(), graphCommand(), commentCommand(), preCommitCommand(),
			rulesCommand(), explainCommand(), completionCommand(),
		},
		// Helm's --set has its own use for commas.
		DisableSliceFlagSeparator: true,
		HideVersion:               true,
		HideHelpCommand:           true,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	for _, command := range app.Commands {
		command.HideHelpCommand = true
		command.OnUsageError = usageError
	}
	return app
}

// startCheck is what waitlint does without a command.
func startCheck(flags *cli.Context) error {
	if err := refuseForeignCommand(flags); err != nil {
		return err
	}
	return inWorkspace(lint)(flags)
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

// workspaceCommand is a command that analyses charts.
type workspaceCommand func(context.Context, *cli.Context, *workspace.Workspace) error

// inWorkspace makes an action of a command that takes its options from the flags alone.
func inWorkspace(command workspaceCommand) cli.ActionFunc {
	return func(flags *cli.Context) error {
		options, err := optionsOf(flags)
		if err != nil {
			return err
		}
		return withWorkspace(flags, options, command)
	}
}

func withWorkspace(flags *cli.Context, options workspace.Options, command workspaceCommand) error {
	w, err := workspace.Open(options)
	if err != nil {
		return err
	}
	defer w.Close()
	return interruptible(flags, func(ctx context.Context) error { return command(ctx, flags, w) })
}

func startWorker() (workspace.Process, error) {
	process, err := child.Start()
	return workspace.Process(process), err
}

// interruptible runs a command. A signal to end cancels its context, so that it ends its workers and
// removes its scratch files; a second one ends it at once.
func interruptible(flags *cli.Context, command func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(flags.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop)
	err := command(ctx)
	if ctx.Err() != nil {
		return exitInterrupted
	}
	return err
}

// say prints a line on standard error. Its arguments may come from a chart.
func say(format string, args ...any) {
	// A line of progress may be there.
	if isTerminal(os.Stderr) {
		fmt.Fprint(os.Stderr, eraseLine)
	}
	fmt.Fprintln(os.Stderr, report.Sanitize(fmt.Sprintf(format, args...)))
}
