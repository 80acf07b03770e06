package pipeline

import (
	"cmp"
	"errors"

	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Unrendered is a set of values that has no case, where another set may.
type Unrendered struct {
	Values
	err error
}

// IsGap is false where the chart refuses a set that nobody has asked for.
func (u Unrendered) IsGap() bool {
	_, refused := errors.AsType[*render.RefusedError](u.err)
	return !u.Optional || !refused
}

func (u Unrendered) cause() model.GapCause {
	switch gap, _ := errors.AsType[model.Gap](u.err); {
	case u.Optional, u.ChartsOwn:
		return model.UncheckedValues
	case gap.Cause == model.NotFetched:
		return model.NotFetched
	}
	return model.Broken
}

// reportUnrendered gives the sets that fail in the same way one gap, since one typo may break them all.
func (a *Analysis) reportUnrendered() {
	const mostNamed = 3
	var failures []model.Gap
	names := map[model.Gap][]string{}
	for _, u := range a.Unrendered {
		if !u.IsGap() {
			a.Notices = append(a.Notices, u.label()+" were not checked: "+u.err.Error())
			continue
		}
		failure := u.cause().Gap("%v", u.err)
		if names[failure] == nil {
			failures = append(failures, failure)
		}
		names[failure] = append(names[failure], cmp.Or(u.Name, u.label()))
	}
	for _, failure := range failures {
		sets := model.InWords(names[failure], mostNamed)
		a.Gaps = append(a.Gaps, failure.Cause.Gap("it does not render with %s: %s", sets, failure.Message))
	}
}

func (v Values) label() string {
	if v.Name == "" {
		return "the default values"
	}
	return "the values " + v.Name
}
