package check

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/analysis"
	"github.com/waitlint/waitlint/analyzer/internal/fix"
	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	// maxValueTrials bounds the analyses of other values for one release, and maxCauses the values tried for one finding.
	maxValueTrials = 80
	maxCauses      = 3
)

// valueSearch finds the value of a release that brings a finding about, by leaving values out.
type valueSearch struct {
	Request
	chart    *load.Chart
	options  analysis.Options
	inChart  []model.ValuesFile
	editor   gitops.Editor
	settings []gitops.Setting
	trials   int
	// cutShort says that the trials or the time ran out.
	cutShort bool
}

func newValueSearch(r Request, chart *load.Chart, options analysis.Options, inChart []model.ValuesFile) *valueSearch {
	options.VerifyFixes = false
	options.Graph = false
	options.Shared = false
	options.ExploreBudget = 0
	return &valueSearch{
		Request: r, chart: chart, options: options, inChart: inChart,
		editor: gitops.NewEditor(r.Declared.Repository), settings: r.Declared.Helm.Values.Settings,
	}
}

func (s *valueSearch) with(settings []gitops.Setting) analysis.Options {
	options := s.options
	values := gitops.Merged(settings)
	values.Placeholders = options.Values[0].Placeholders
	options.Values = withFiles(s.inChart, []model.Values{values})
	return options
}

// try returns the findings under some settings, or false if the chart does not render with them.
// Given scenarios, it simulates only the first.
func (s *valueSearch) try(ctx context.Context, settings []gitops.Setting, only ...model.Scenario) ([]model.Finding, bool) {
	s.trials++
	options := s.with(settings)
	if len(only) > 0 {
		options.Deployers = []string{only[0].Deployer}
		options.Actions = []model.Action{only[0].Action}
	}
	result, err := analysis.Analyze(ctx, s.chart, options)
	if err != nil || !result.Gaps.Status().HasVerdict() {
		return nil, false
	}
	return result.Findings, true
}

// late keeps a third of the time for the verdict. A patch is all or nothing, so the clock never ends the search for one.
func (s *valueSearch) late(ctx context.Context) bool {
	if s.Task.Patch {
		return false
	}
	deadline, _ := ctx.Deadline()
	late := time.Until(deadline) < s.Timeout/3
	s.cutShort = s.cutShort || late
	return late
}

// has goes by the line too, since a value may change the names that a fingerprint is made of.
func has(findings []model.Finding, wanted model.Finding) bool {
	return slices.ContainsFunc(findings, func(f model.Finding) bool {
		sameCause := f.Fingerprint == wanted.Fingerprint || f.Location == wanted.Location
		return sameCause && f.Rule == wanted.Rule && f.Severity.AtLeast(wanted.Severity)
	})
}

// causes returns the indexes, from low to before high, of the settings without which a finding is gone.
func (s *valueSearch) causes(ctx context.Context, finding model.Finding, low, high int, found []int) []int {
	if low == high || len(found) >= maxCauses || s.late(ctx) {
		return found
	} else if s.trials >= maxValueTrials {
		s.cutShort = true
		return found
	}
	findings, renders := s.try(ctx, slices.Concat(s.settings[:low], s.settings[high:]), finding.Scenarios...)
	switch middle := (low + high) / 2; {
	case renders && has(findings, finding):
	case high-low > 1:
		found = s.causes(ctx, finding, middle, high, s.causes(ctx, finding, low, middle, found))
	case renders:
		found = append(found, low)
	}
	return found
}

// explain points a finding at the value that causes it, if one does, and puts a fix in the user's file first.
func (s *valueSearch) explain(ctx context.Context, finding *model.Finding) bool {
	original := *finding
	causes := s.causes(ctx, original, 0, len(s.settings), nil)
	fixed := false
	if (s.Task.VerifyFixes || s.Task.Patch) && !s.Filter.Hides(original) {
		for _, change := range s.candidates(causes, original) {
			if s.late(ctx) {
				break
			}
			if found, ok := s.verify(ctx, original, change); ok {
				finding.Fixes = slices.DeleteFunc(finding.Fixes, func(other model.Fix) bool { return other.Kind == model.UseValue })
				finding.Fixes = slices.Insert(finding.Fixes, 0, found)
				fixed = true
				if at := slices.Index(causes, s.indexOf(change)); at > 0 {
					causes = causes[at:]
				}
				break
			}
		}
	}
	if len(causes) == 0 {
		return false
	}
	if !fixed { // the value that switches a feature on says more than one that the feature uses
		slices.SortStableFunc(causes, func(a, b int) int { return switchRank(s.settings[a]) - switchRank(s.settings[b]) })
	}
	cause := s.settings[causes[0]]
	if cause.At.File != "" {
		finding.Location = s.editor.Quote(cause)
		finding.Message += fmt.Sprintf(" (caused by this release's value %s)", cause.Key())
	}
	return true
}

func switchRank(setting gitops.Setting) int {
	if setting.Value == "true" || setting.Value == "false" {
		return 0
	}
	return 1
}

func (s *valueSearch) indexOf(setting gitops.Setting) int {
	for i, own := range slices.Backward(s.settings) {
		if slices.Equal(own.Path, setting.Path) {
			return i
		}
	}
	return -1
}

// candidates returns the chart's defaults for the causes, and then the values that the chart's own fixes set.
func (s *valueSearch) candidates(causes []int, finding model.Finding) []gitops.Setting {
	text, _ := s.chart.Named("values.yaml")
	defaults, _ := gitops.Defaults(text)
	var changes []gitops.Setting
	for _, i := range causes {
		cause := s.settings[i]
		if at := slices.IndexFunc(defaults, func(d gitops.Setting) bool { return slices.Equal(d.Path, cause.Path) }); at >= 0 {
			changes = append(changes, defaults[at])
		} else if switchRank(cause) == 0 {
			changes = append(changes, gitops.Setting{Path: cause.Path, Value: fmt.Sprint(cause.Value == "false")})
		}
	}
	for _, own := range finding.Fixes {
		if own.Value != nil {
			changes = append(changes, gitops.Setting{Path: own.Value.Path, Value: own.Value.JSON})
		}
	}
	return changes
}

// verify returns the fix that changes one value in the user's files, if the verifier passes it.
func (s *valueSearch) verify(ctx context.Context, finding model.Finding, change gitops.Setting) (model.Fix, bool) {
	settings := slices.Clone(s.settings)
	edit, editable := s.editor.Set(s.Declared.Helm.Values, change.Path, change.Value)
	if at := s.indexOf(change); at >= 0 {
		edit, editable = s.editor.Change(settings[at], change.Value)
		settings = slices.DeleteFunc(settings, func(own gitops.Setting) bool { return slices.Equal(own.Path, change.Path) })
	}
	s.trials++
	before, errBefore := analysis.Checked(ctx, s.chart, s.with(s.settings))
	after, errAfter := analysis.Checked(ctx, s.chart, s.with(append(settings, change)))
	if errBefore != nil || errAfter != nil {
		return model.Fix{}, false
	}
	value := &model.Setting{Path: change.Path, JSON: change.Value}
	// The chart's own fix knows when its authors advise a value that drops an object.
	advised := slices.ContainsFunc(finding.Fixes, func(own model.Fix) bool {
		return own.Verified && reflect.DeepEqual(own.Value, value)
	})
	verdict := fix.VerifyValue(ctx, before, after, finding, advised)
	if verdict.Objection != "" {
		return model.Fix{}, false
	}
	if gaps := s.Declared.Helm.Gaps; len(gaps) > 0 {
		verdict.Questions = append(verdict.Questions, "no value that waitlint could not read overrides it")
	}
	title := fmt.Sprintf("set %s to %s in the release's values", change.Key(), change.Value)
	found := model.Fix{Kind: model.UseValue, Value: value, OfRelease: true, Title: title}
	if editable {
		found.Diff, editable = s.editor.Diff([]model.Edit{edit})
	}
	if editable {
		found.Edits = []model.Edit{edit}
		verdict.Mark(&found)
	}
	return found, true
}
