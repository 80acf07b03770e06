package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func unresolvedWait() model.Rule {
	return model.Rule{
		Name:    "unresolved-wait",
		Summary: "a container waits for something that waitlint could not identify",
		Check:   checkUnresolvedWait,
	}
}

func checkUnresolvedWait(run *model.Run) []model.Fault {
	if run.Action != model.Install && run.Action != model.Upgrade {
		return nil
	}
	var faults []model.Fault
	for _, wait := range run.Waits() {
		if waiter := wait.Waiter.Object; wait.Kind == model.ForUnknown {
			faults = append(faults, model.Fault{
				Severity: model.Note, At: wait.At, Causes: []model.Ref{waiter.Ref}, Objects: []model.Ref{waiter.Ref},
				Message:  fmt.Sprintf("%s waits for something that waitlint cannot see, so that wait is not checked", waiter),
				Links:    []model.Link{link(wait.At, "%s's %s %s", waiter, wait.Who, wait.What)},
				Remedies: []model.Remedy{advice("state what it waits for in a waitlint/needs annotation")},
			})
		}
	}
	return faults
}
