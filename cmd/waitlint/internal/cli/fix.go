package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/check"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/patch"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

func fixCommand() *cli.Command {
	return &cli.Command{
		Name:      "fix",
		Usage:     "print the best verified fixes as a patch, or apply them",
		ArgsUsage: "[PATH...]",
		Flags: slices.Concat(analysisFlags(), selectionFlags(), []cli.Flag{
			toggle(aboutOutput, "write", "change the chart's files, and print no patch"),
			toggle(aboutOutput, "notes", "fix notes too"),
		}),
		Action: inSession(fix),
	}
}

func fix(ctx context.Context, s *session) error {
	if slices.Contains(s.paths, check.Stdin) {
		return errors.New("fix edits a chart's files, so it cannot take rendered manifests")
	}
	targets, err := s.targets(ctx)
	if err != nil {
		return err
	}
	started := time.Now()
	analyses, err := s.analyze(ctx, targets, check.Task{Patch: true, FixNotes: s.flags.Bool("notes")})
	if err != nil {
		return err
	}
	var changes patch.Patch
	for _, a := range analyses {
		if a.result.Patch == nil {
			continue
		}
		if err := changes.Add(a.result.Patch.Edits, a.Boundary(), started); err != nil {
			a.err = err
		}
	}
	if err := s.deliver(&changes); err != nil {
		return err
	}
	return s.sayFixes(analyses, &changes)
}

func (s *session) deliver(changes *patch.Patch) error {
	if s.flags.Bool("write") {
		return changes.Write()
	}
	diff := changes.Diff(s.patchFolder(changes))
	if isTerminal(os.Stdout) {
		diff = report.Sanitize(diff)
	}
	_, err := os.Stdout.WriteString(diff)
	return err
}

// patchFolder is where the patch applies: the working folder, or the nearest one above it
// that holds every file, since git apply refuses a path with "..".
func (s *session) patchFolder(changes *patch.Patch) string {
	for _, dir := range repo.Upwards(s.cwd) {
		if !slices.ContainsFunc(changes.Files(), func(file string) bool { return !repo.Inside(dir, file) }) {
			return dir
		}
	}
	return s.cwd
}

func (s *session) sayFixes(analyses []*analysis, changes *patch.Patch) error {
	failed := false
	for _, a := range analyses {
		if a.err != nil {
			say("%s: not fixed: %s", a.name(), brief(a.err.Error()))
			failed = true
			continue
		}
		sayChartFixes(a)
	}
	files := count(len(changes.Files()), "file")
	switch folder := s.patchFolder(changes); {
	case len(changes.Files()) == 0:
		say("No verified fix to apply.")
	case s.flags.Bool("write"):
		say("Changed %s.", files)
	case folder == s.cwd:
		say("The patch changes %s. Pipe it to git apply, or run again with --write.", files)
	default:
		say("The patch changes %s. Apply it from %s, or run again with --write.", files, folder)
	}
	if failed {
		return exitTrouble
	}
	return nil
}

func sayChartFixes(a *analysis) {
	if a.excluded != "" || a.result.Status != analyzer.Checked {
		say("%s: not fully checked: %s", a.name(), a.excluded+brief(a.result.Reason))
	}
	var left []model.Finding
	for _, finding := range a.shown() {
		if remedy, ok := patchedBy(a.result.Patch, finding); ok {
			say("%s:%d: fixed %s: %s", finding.Location.File, finding.Location.Line, finding.Rule, remedy.Title)
		} else if finding.Severity != model.Note {
			left = append(left, finding)
		}
	}
	if a.result.Patch != nil {
		for _, cost := range a.result.Patch.Costs {
			say("  cost: %s", cost)
		}
	}
	for _, finding := range left {
		sayUnfixed(finding)
	}
	for _, notice := range a.result.Notices {
		say("%s: notice: %s", a.name(), brief(notice))
	}
}

func sayUnfixed(finding model.Finding) {
	say("%s:%d: not fixed: %s[%s]: %s", finding.Location.File, finding.Location.Line, finding.Severity, finding.Rule, finding.Message)
	if len(finding.Fixes) > 0 {
		say("  advice: %s", finding.Fixes[0].Title)
	}
}

// patchedBy returns the finding's fix that the patch includes.
func patchedBy(whole *model.Fix, finding model.Finding) (model.Fix, bool) {
	if whole == nil {
		return model.Fix{}, false
	}
	for _, remedy := range finding.Fixes {
		leftOut := slices.ContainsFunc(remedy.Edits, func(edit model.Edit) bool { return !slices.Contains(whole.Edits, edit) })
		// Edits that touch each other are merged, and then only the title tells.
		if remedy.Verified && len(remedy.Edits) > 0 && (!leftOut || strings.Contains(whole.Title, remedy.Title)) {
			return remedy, true
		}
	}
	return model.Fix{}, false
}
