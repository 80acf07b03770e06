package explore

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/gates"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

var errUsersPart = errors.New("the values leave the rest to the user")

// madeUp reports whether a problem rests on the text of a placeholder.
func madeUp(problem *pipeline.Problem) bool {
	if defect := problem.Occurrences[0].Defect; defect != nil {
		return defect.Origin != model.Written // whoever switches a part on is to fill its values in
	}
	stall := problem.Occurrences[0].Stall
	if stall == nil {
		return false
	}
	name := stall.Root().Target.Name
	return name == render.Placeholder || stall.Cause == model.Missing && strings.Contains(name, render.Placeholder)
}

// checkSupply fails where all that is missing is what the changes tell the user to supply: a Job's work on a store,
// an empty value, an account or its permission, the pods behind a Service, or a server whose address is a value.
func (s *search) checkSupply(ctx context.Context, problem *pipeline.Problem, in input) error {
	occurrence := problem.Occurrences[0]
	stall := occurrence.Stall
	if stall == nil {
		return nil
	}
	switchesOff := slices.ContainsFunc(in.changes, gates.Change.SwitchesOff)
	switch root := stall.Root(); {
	case root.Kind == model.ForStore && switchesOff && s.lacksJob(occurrence.Case):
		return errUsersPart
	case stall.Cause != model.Missing:
	case stall.Unfilled:
		return errUsersPart
	case (root.Kind == model.ForPermission || root.Target.Kind == "ServiceAccount") && switchesOff:
		return errUsersPart
	case root.Target.Kind == "Service" && occurrence.Run.Find(root.Target) != nil:
		// Users can bring the pods that a Service selects, but not a port that it lacks.
		if !stall.Evidence.Certain() {
			return errUsersPart
		}
	case root.Target.Kind == "Service":
		r := s.try(ctx, in.with(s.gates.Addresses().Overlay(s.base).Overlay(in.changes)))
		if errors.Is(r.err, errBudget) {
			return r.err
		}
		if !s.shows(r, s.faultOf(problem, in).place) {
			return errUsersPart
		}
	}
	return nil
}

// lacksJob reports whether the start has a Job that a case has not.
func (s *search) lacksJob(c *pipeline.Case) bool {
	return slices.ContainsFunc(s.start.Install(), func(object *model.Object) bool {
		return object.Kind == "Job" && !c.InstallNeeds().Has(object.Ref)
	})
}

// checkNotes fails where NOTES.txt refuses a case, unless it refuses the start too.
func (s *search) checkNotes(ctx context.Context, c *pipeline.Case) error {
	if c == s.start {
		return nil
	}
	if !s.affords(2) {
		return errBudget
	}
	s.spend(1)
	err := c.RenderNotes(ctx)
	if err != nil && s.notesPass == nil {
		s.spend(1)
		s.notesPass = new(s.start.RenderNotes(ctx) == nil)
	}
	if err != nil && *s.notesPass {
		return err
	}
	return nil
}
