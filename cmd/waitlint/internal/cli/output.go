package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/outcome"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

const textFormat = "text"

// outputs says where a report goes.
type outputs struct {
	all     []output
	options report.Options
	// quiet keeps the text on standard output to what fails the run, which the workspace knows.
	quiet     bool
	workspace *workspace.Workspace
}

// output is one format of the report. Without a file, it goes to standard output.
type output struct {
	format, file string
}

func outputsOf(flags *cli.Context, w *workspace.Workspace) (outputs, error) {
	color, err := wantsColor(flags)
	if err != nil {
		return outputs{}, err
	}
	if isQuiet(flags) && flags.Bool("verbose") {
		return outputs{}, errors.New("--quiet and --verbose cannot go together")
	}
	found := outputs{quiet: isQuiet(flags), workspace: w, options: report.Options{
		Color:       color,
		Width:       widthOf(os.Stdout),
		Notes:       flags.Bool("notes"),
		Verbose:     flags.Bool("verbose"),
		ToolVersion: flags.App.Version,
	}}
	found.options.FixFlags, found.options.SetsValues = fixFlagsOf(flags)
	for _, spec := range commaList[string](flags, "format") {
		format, file, _ := strings.Cut(spec, "=")
		if file == "-" {
			file = ""
		}
		if err := found.add(output{format, file}); err != nil {
			return outputs{}, err
		}
	}
	return found, nil
}

// orText adds the text report, unless another format goes to standard output.
func (o outputs) orText() outputs {
	if !slices.ContainsFunc(o.all, func(other output) bool { return other.file == "" }) {
		o.all = append(o.all, screenText)
	}
	return o
}

// onlyCountNotes reports whether the short text is all that is written.
func (o outputs) onlyCountNotes() bool {
	onlyText := !slices.ContainsFunc(o.all, func(other output) bool { return other.format != textFormat })
	showsNotes := o.options.Notes || o.options.Verbose || o.quiet && o.notesCanFail()
	return onlyText && !showsNotes
}

func (o outputs) notesCanFail() bool {
	own := model.Finding{Severity: model.Note}
	thirdParty := model.Finding{Severity: model.Note, ThirdParty: true}
	return o.workspace.Fails(own) || o.workspace.Fails(thirdParty)
}

// fails reports whether a finding gives exit code 1.
func (o outputs) fails(finding report.Finding) bool {
	return !finding.Existing && o.workspace.Fails(finding.Finding)
}

func (o *outputs) add(next output) error {
	if err := workspace.OneOf("format", next.format, report.Formats()); err != nil {
		return err
	}
	if err := workspace.CheckWritable(next.file); err != nil {
		return err
	}
	for _, other := range o.all {
		if other == next {
			return nil
		}
		if other.file == next.file && (!other.isLog() || !next.isLog()) {
			return fmt.Errorf("the formats %s and %s both go to %s; give each a place with --format NAME=FILE",
				other.format, next.format, cmp.Or(next.file, "standard output"))
		}
	}
	o.all = append(o.all, next)
	return nil
}

// isLog reports whether the output is lines of a job's log, which may follow other such lines.
func (o output) isLog() bool {
	return o.file == "" && (o.format == textFormat || o.format == "github")
}

// screenText is the text report on standard output.
var screenText = output{format: textFormat}

func (o outputs) write(view outcome.View) error {
	var failure error
	for _, next := range o.all {
		if next == screenText && o.quiet {
			failure = cmp.Or(failure, o.writeFailing(view(outcome.FromWorkingFolder)))
		} else {
			failure = cmp.Or(failure, next.write(view, o.options))
		}
	}
	if !slices.Contains(o.all, screenText) {
		sayFailures(view(outcome.FromWorkingFolder), o.options.Verbose)
	}
	return failure
}

// writeFailing prints nothing of a run that passes.
func (o outputs) writeFailing(whole report.Report) error {
	failing := whole.OnlyFailing(o.fails)
	if !failing.HasFailure() && !failing.HasFinding() {
		return nil
	}
	options := o.options
	options.Quiet = true
	options.Notes = true
	return report.Write(os.Stdout, textFormat, failing, options)
}

// forPeople returns the stream on which the user reads what could not be checked.
func (o outputs) forPeople() *os.File {
	if slices.Contains(o.all, screenText) {
		return os.Stdout
	}
	return os.Stderr
}

func (o output) write(view outcome.View, options report.Options) error {
	spell := outcome.FromRepository
	if o.format == textFormat {
		spell = outcome.FromWorkingFolder
	}
	if o.file != "" {
		options.Color = false
		options.Width = 0
	}
	var content bytes.Buffer
	if err := report.Write(&content, o.format, view(spell), options); err != nil {
		return err
	}
	if o.file == "" {
		_, err := content.WriteTo(os.Stdout)
		return err
	}
	return workspace.WriteFile(o.file, content.Bytes())
}

// sayFailures explains exit code 2 where no text report does.
func sayFailures(whole report.Report, each bool) {
	for _, shortfall := range whole.Shortfalls(each) {
		if shortfall.Status == model.Failed {
			say("waitlint: %s", shortfall.Text)
		}
	}
}

// widthOf returns the columns that COLUMNS or the terminal gives, and else 0.
func widthOf(file *os.File) int {
	columns, err := strconv.Atoi(os.Getenv("COLUMNS"))
	if err != nil || columns <= 0 {
		columns, _, _ = term.GetSize(int(file.Fd()))
	}
	return max(columns, 0)
}

func colorChoices() []string { return []string{"auto", "always", "never"} }

func wantsColor(flags *cli.Context) (bool, error) {
	when := cmp.Or(flags.String("color"), "auto")
	if when == "auto" {
		return os.Getenv("NO_COLOR") == "" && isTerminal(os.Stdout), nil
	}
	return when == "always", workspace.OneOf("--color", when, colorChoices())
}
