package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// retry is the user's own command line, with the changes that get it past what could not be checked.
type retry struct {
	flags *cli.Context
	// purposes says what each change is for. Without one, there is nothing to suggest.
	purposes []string
	// command is nil where the command line has none.
	command  *cli.Command
	operands []string
	// dropped holds the names of flags, and added whole words.
	dropped, added []string
}

func newRetry(flags *cli.Context) *retry {
	return &retry{flags: flags, command: flags.App.Command(flags.Command.Name), operands: flags.Args().Slice()}
}

// retryFor returns the command for a run that ends with exit code 2. It never suggests checking less of a chart
// that was named or changed.
func retryFor(flags *cli.Context, charts []workspace.Chart) *retry {
	r := newRetry(flags)
	if len(charts) == 1 && charts[0].Instead != (workspace.Instead{}) {
		r.turnTo(charts[0].Instead)
		return r
	}
	var unfetched, unreachable, broken []workspace.Chart
	checksAny := false
	for _, chart := range charts {
		switch {
		case chart.Gaps.Status() != model.Failed:
			checksAny = checksAny || chart.Gaps.Status().HasVerdict()
		case failsOnlyFor(chart, model.NotFetched) && !flags.Bool("fetch"):
			unfetched = append(unfetched, chart)
		case failsOnlyFor(chart, model.FailedDownload):
			unreachable = append(unreachable, chart)
		default:
			broken = append(broken, chart)
		}
	}
	if len(unfetched) > 0 {
		r.change("download what is missing", "fetch", "--fetch")
	}
	if len(unreachable) > 0 && !slices.ContainsFunc(unreachable, isRequired) {
		r.dropped = append(r.dropped, "fetch")
		r.change("check what needs no download", "allow-missing-deps", "--allow-missing-deps")
	}
	canLeaveOut := len(broken) > 0 && !wantsReleases(flags) && !slices.ContainsFunc(broken, isRequired)
	if canLeaveOut && (checksAny || len(r.purposes) > 0) {
		r.leaveOut(broken)
	}
	return r
}

func isRequired(chart workspace.Chart) bool { return !chart.Optional }

func failsOnlyFor(chart workspace.Chart, cause model.GapCause) bool {
	return !slices.ContainsFunc(chart.Gaps, func(gap model.Gap) bool {
		return gap.Cause != cause && model.Gaps{gap}.Status() == model.Failed
	})
}

// change puts words in the place of a flag.
func (r *retry) change(purpose, flag string, words ...string) {
	r.purposes = append(r.purposes, purpose)
	r.dropped = append(r.dropped, flag)
	r.added = append(r.added, words...)
}

func (r *retry) leaveOut(broken []workspace.Chart) {
	r.purposes = append(r.purposes, "leave out "+report.Count(len(broken), "chart")+" that cannot be checked yet")
	for _, chart := range broken {
		r.added = append(r.added, "--exclude", workspace.PatternOf(chart.Path))
	}
}

// turnTo suggests what a folder without a chart may have been meant for.
func (r *retry) turnTo(instead workspace.Instead) {
	if instead.Chart != "" {
		r.purposes = []string{"check that chart"}
		r.operands = []string{instead.Chart}
		return
	}
	if r.command == nil {
		r.command = r.flags.App.Command(releasesName)
	} else {
		r.added = append(r.added, "--"+releasesName)
	}
	// Most releases are of charts on a server.
	r.change("check the releases that it declares", "fetch", "--fetch")
}

// words spells the command, without the values that may be credentials.
func (r *retry) words() []string {
	words := programWords()
	known := r.flags.App.Flags
	if r.command != nil {
		words = append(words, r.command.Name)
		known = r.command.Flags
	}
	words = append(words, spellOperands(r.flags, r.operands)...)
	if namespace := pluginNamespace(); namespace != "" && !r.flags.IsSet("namespace") {
		words = append(words, "--namespace", namespace)
	}
	// The output is the same with any number of jobs.
	leftOut := append([]string{"jobs"}, r.dropped...)
	return slices.Concat(words, spellFlags(r.flags, known, leftOut), r.added)
}

// String is a sentence, and the command on a line of its own that is never wrapped. It is empty without a purpose.
func (r *retry) String() string {
	if len(r.purposes) == 0 {
		return ""
	}
	how := "run"
	words := r.words()
	if needed := withheld(r.flags); len(needed) > 0 {
		how = "run this with the same " + strings.Join(needed, " and ")
	}
	// pre-commit keeps the program to itself, and makes the command line.
	if os.Getenv("PRE_COMMIT") != "" && r.flags.Command.Name == preCommitName {
		how = "add this to the hook's args in .pre-commit-config.yaml"
		if r.flags.Bool("fetch") && slices.Contains(r.dropped, "fetch") {
			how += ", in place of --fetch"
		}
		words = r.added
	}
	return fmt.Sprintf("To %s, %s:\n  %s", strings.Join(r.purposes, ", and "), how, report.ShellCommand(words))
}

// print ends a run's output with the command, if there is one.
func (r *retry) print(to *os.File) {
	if text := r.String(); text != "" {
		fmt.Fprintf(to, "\n%s\n", report.Sanitize(text))
	}
}
