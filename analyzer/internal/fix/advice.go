package fix

import (
	"errors"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// rejections lists the tempting remedies that failed for a reason. Another form of a kind that passed tempts nobody.
func (s *search) rejections() []model.Rejection {
	var rejected []model.Rejection
	for _, o := range s.failed {
		first := o.steps[0]
		if len(o.objections) > 0 && !first.Quiet &&
			!slices.ContainsFunc(s.verified, func(v *outcome) bool { return v.steps[0].Kind == first.Kind }) {
			rejected = lists.AppendNew(rejected, model.Rejection{Title: first.Title, Reason: o.objections[0].reason})
		}
	}
	return rejected
}

// leftToUser returns the remedies that no edit of the chart can carry out, as where the user's own values set a switch.
func (s *search) leftToUser() []model.Fix {
	var advice []model.Fix
	for _, o := range s.failed {
		if first := o.steps[0]; first.Advice != "" && o.refusal != nil {
			advice = append(advice, model.Fix{Title: first.Advice, Kind: first.Kind, Value: first.Setting})
		}
	}
	return advice
}

// advice returns what to tell the user where no fix passed: the rule's advice, but for the kinds that were shown to
// fail.
func (s *search) advice(ofRule []model.Fix) []model.Fix {
	advice := append(s.leftToUser(), lists.Filter(ofRule, func(fix model.Fix) bool {
		return !slices.ContainsFunc(s.failed, func(o *outcome) bool {
			return o.steps[0].Kind == fix.Kind && len(o.objections) > 0
		})
	})...)
	if len(advice) == 0 {
		// With the reasons beside it, this is still the best place to start from.
		advice = slices.Clone(ofRule[:min(len(ofRule), 1)])
	}
	if len(advice) > 0 && s.belongsUpstream() {
		advice[0].Title = "the fix belongs upstream, in the chart that has this template: " + advice[0].Title
	}
	return advice
}

// belongsUpstream reports whether the fault lies in a template that the user cannot edit, and a remedy needed to.
// A remedy may also reach for such a file where the fault is the user's own.
func (s *search) belongsUpstream() bool {
	first := s.Occurrences[0]
	return !first.Case.Sources(first.At.Object).Origin(first.At).Template.Editable &&
		slices.ContainsFunc(s.failed, func(o *outcome) bool { return errors.Is(o.refusal, edit.ErrUnowned) })
}
