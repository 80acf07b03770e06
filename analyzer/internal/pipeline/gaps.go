package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

func (c *Case) addGaps(gaps ...model.Gap) { c.gaps = lists.AppendNew(c.gaps, gaps...) }

// explainFailure excuses an install that may fail only for want of a dependency.
func explainFailure(renderer *render.Renderer, err error) error {
	if !renderer.MayBlameMissing(err) {
		return err
	}
	gap := model.NotFetched.Excuse("it does not render %s (%v)", without(renderer.MissingEntries()), err)
	return &incompleteError{gap, err}
}

// incompleteError is both the gap, and the failure behind it, which placeholders may yet get past.
type incompleteError struct {
	gap     model.Gap
	failure error
}

func (e *incompleteError) Error() string   { return e.failure.Error() }
func (e *incompleteError) Unwrap() []error { return []error{e.gap, e.failure} }

// without names missing dependencies, each with its cause if that is known, and says what may bring them.
func without(dependencies []load.Dependency) string {
	var names []string
	remedy := "run"
	for _, dependency := range dependencies {
		name := dependency.Name
		if dependency.Remote {
			remedy = "pass --fetch, or run"
		} else if dependency.Cause != nil {
			name = fmt.Sprintf("%s %s (%.600v)", name, dependency.Version, dependency.Cause)
		}
		names = lists.AppendNew(names, name)
	}
	noun := "dependencies"
	if len(names) == 1 {
		noun = "dependency"
	}
	return fmt.Sprintf("without the missing %s %s; %s `helm dependency build`", noun, strings.Join(names, ", "), remedy)
}

// addSharedGaps adds the gaps that are worded once for all sets of values.
func (a *Analysis) addSharedGaps() {
	var missing []load.Dependency
	var keys, waived []string
	for _, c := range a.Cases {
		missing = append(missing, c.renderer.MissingEntries()...)
		switch made := c.Values.Placeholders; {
		case made == nil:
		case c.Values.Optional:
			// The sets that were asked for give the verdict, to which this one only adds.
			a.Notices = append(a.Notices, c.Values.label()+" were checked only with placeholders, as the chart refuses them")
		default:
			keys = append(keys, made.Keys...)
			waived = append(waived, c.Waived()...)
		}
	}
	var madeUp []string
	if len(keys) > 0 {
		madeUp = append(madeUp, "it was rendered with placeholders for "+listed("%s", keys))
	}
	if len(waived) > 0 {
		madeUp = append(madeUp, "it was rendered without its own checks, which say "+listed("%.120q", waived))
	}
	if len(madeUp) > 0 {
		const format = "%s; give it real values with -f, or in its ci/NAME-values.yaml"
		a.Gaps = append(a.Gaps, model.MadeUpValues.Gap(format, strings.Join(madeUp, "; ")))
	}
	if len(missing) > 0 {
		a.Gaps = append(a.Gaps, model.MissingDependency.Gap("it was rendered %s", without(missing)))
	} else if !slices.ContainsFunc(a.Cases, (*Case).hasObjects) {
		a.Gaps = append(a.Gaps, model.NoObjects.Gap(
			"it renders no objects, so there was nothing to check; give it values that enable some"))
	}
}

func (c *Case) hasObjects() bool {
	return slices.ContainsFunc(c.renders, func(r *rendered) bool { return len(r.Objects)+len(r.CRDs()) > 0 })
}

func listed(format string, items []string) string {
	items = slices.Compact(slices.Sorted(slices.Values(items)))
	for i, item := range items {
		items[i] = fmt.Sprintf(format, item)
	}
	return strings.Join(items, ", ")
}
