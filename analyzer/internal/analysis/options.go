package analysis

import (
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Task says what to work out besides the findings.
type Task struct {
	// VerifyFixes tries remedies on a copy of the chart, and FixNotes does so for notes too.
	VerifyFixes, FixNotes bool
	// Patch fills Result.Patch, and implies VerifyFixes. With Unsafe, it may hold fixes that are not safe.
	Patch, Unsafe bool
	// Finding narrows the fixes down to the findings that it selects.
	Finding Selector
	// Choice, if above 0, makes the patch of the fix with that number for each finding, and of nothing further.
	Choice int
	// CountNotes says that no report shows a note. Where a chart has nothing worse, its notes
	// then get no locations, which saves a render.
	CountNotes bool
	// Graph fills Result.Graph for the first values, deployer and action.
	Graph bool
	// ExploreBudget is the number of renders to spend on searching other values.
	ExploreBudget int
}

// Options says which scenarios to simulate. The zero value checks the defaults under helm3 and helm4, for every action.
type Options struct {
	config.Release
	Task

	// Values holds the sets to check, each on its own. With KeepGoing, one that does not render is a gap and no error.
	Values    []model.Values
	KeepGoing bool
	// From and FromValues are the release that an upgrade starts from. Either defaults to what is under test.
	From       *load.Chart
	FromValues *model.Values
	// Base, if set, adds the upgrade from there to the other scenarios.
	Base *Base

	// Tunings holds what the declaration of a release changes in the deployer's work.
	deployer.Tunings
	PostRender render.PostRenderer
	Knowledge  []*knowledge.File
	Rules      []model.Rule
	// Umbrella, if set, names a chart that has this one as a part, and so may provide what it seems to lack.
	Umbrella func() string

	// Shared says that other analyses may render the same, through the chart's cache. Busy says that they use every core.
	Shared, Busy bool

	// Skip, if set, names findings that need no fix.
	Skip func(model.Finding) bool
	// FixesUntil, if set, is when to stop verifying fixes. It does not hold for a patch.
	FixesUntil time.Time
	// Progress, if set, is told how many renders of the exploration are done.
	Progress func(done, budget int)
}

// Base is a chart as it was before the change under review.
type Base struct {
	// Name labels the upgrade in Scenario.From.
	Name  string
	Chart *load.Chart
	// Values holds the sets as they were. Each is upgraded to the one of the same name in Options.Values.
	Values []model.Values
}

// Wants reports whether a finding is among those that the task is to fix.
func (t Task) Wants(finding model.Finding) bool {
	return t.Finding.Selects(finding) && (t.FixNotes || finding.Severity != model.Note)
}
