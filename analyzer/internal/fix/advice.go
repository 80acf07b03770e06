package fix

import (
	"errors"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/model"
)

// advise returns the advice for a finding without a verified fix: the rule's, but for what has just failed.
func advise(advice []model.Fix, outcomes []*outcome) []model.Fix {
	advice = slices.DeleteFunc(slices.Clone(advice), func(fix model.Fix) bool {
		return slices.ContainsFunc(outcomes, func(o *outcome) bool {
			return o.reason != "" && o.steps[0].advice != "" && strings.Contains(fix.Title, o.steps[0].advice)
		})
	})
	if len(advice) == 0 {
		advice = []model.Fix{{Title: "have the pod that needs the work do it itself, in an init container"}}
	}
	if slices.ContainsFunc(outcomes, func(o *outcome) bool { return errors.Is(o.refusal, edit.ErrUnowned) }) {
		advice[0].Title = "the fix belongs upstream, in the chart that has this template: " + advice[0].Title
	}
	return advice
}
