package workspace

import (
	"path/filepath"

	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/fetch"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// target is a chart, or one release of a chart, that the report will name.
type target struct {
	repo.Chart
	// Remote is set for a chart on a server, and archive once that is fetched.
	Remote  *fetch.Chart
	archive string
	// Manifests is set for a release that is rendered already.
	Manifests []check.Manifests
	// Declared is set where a file of the repository says how the chart is deployed.
	Declared *declared
	// Err says why the target is not to be checked, or cannot be. An excused model.Gap is the former.
	Err error
	// asked says that the user has named the chart, or that a change touches it. It must then get a verdict.
	asked bool
	// alone says that the operands name nothing else.
	alone bool
	// instead is set for a folder without a chart.
	instead Instead
	// partsOn holds further sets of values, each of which enables a subchart that gets its verdict here.
	partsOn []model.Values
	// edited holds the contents that another chart's fix gives its files, where only that is to be verified.
	edited map[string][]byte
}

// Name is how reports spell the target.
func (t target) Name() string {
	if t.Path == check.Stdin {
		return "stdin"
	}
	return filepath.ToSlash(t.Path)
}

// chartName is the name with which the locations in the target's chart start.
func (t target) chartName() string {
	if t.archive != "" {
		return filepath.Base(t.archive)
	}
	return t.Name()
}

func (t target) pending() bool { return t.Err == nil && !t.isPlain() }

// isPlain is true of a GitOps unit without a chart. Its place in the order is all there is to check.
func (t target) isPlain() bool { return t.Declared != nil && t.Declared.Helm == nil }

func (t target) isExcluded() bool { return t.Err != nil && check.GapOf(t.Err).Cause == model.Excluded }
