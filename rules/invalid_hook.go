package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

func invalidHook() model.Rule {
	return model.Rule{
		Name:    "invalid-hook",
		Summary: "a hook annotation is ignored or misread: an unknown event, a bad weight, a misspelt policy",
		Check:   checkInvalidHook,
	}
}

func checkInvalidHook(run *model.Run) []model.Fault {
	var faults []model.Fault
	for _, misread := range run.AnnotationMistakes {
		object := misread.At.Object
		if !matters(run, misread) {
			continue
		}
		severity, problem, correction := describeMisread(run, misread)
		if misread.Nearest != "" && misread.Value != "" && severity != model.Note {
			correction = fmt.Sprintf("write %s, if that is what was meant", misread.Nearest)
		}
		faults = append(faults, model.Fault{
			Severity: severity, At: misread.At, Message: fmt.Sprintf("%s %s", object, problem), AnnotationMistake: &misread,
			Symptom: misreadSymptom(misread),
			Causes:  []model.Ref{object.Ref}, Objects: []model.Ref{object.Ref},
			Links:    []model.Link{link(misread.At, "it %s", problem)},
			Remedies: []model.Remedy{remedy(model.CorrectAnnotation, misread.At, nil, "%s", correction)},
		})
	}
	return faults
}

// matters reports whether a run gets to the hook. One that is dropped is missed from the start.
func matters(run *model.Run, misread model.AnnotationMistake) bool {
	if misread.Mistake == model.UnknownEvent {
		return run.Action == model.Install || run.Action == model.Upgrade
	}
	return slices.ContainsFunc(run.Timeline, func(event model.Event) bool { return event.Object == misread.At.Object })
}

func describeMisread(run *model.Run, misread model.AnnotationMistake) (severity model.Severity, problem, correction string) {
	switch misread.Mistake {
	case model.UnknownEvent:
		problem = fmt.Sprintf("has the unknown hook event %.40q, so %s never applies it", misread.Value, run.Deployer)
		if misread.Value == "crd-install" || misread.Value == "test-failure" {
			// Charts that also serve Helm 2 keep these on purpose.
			return model.Note, problem, "remove that event, which only Helm 2 knows; CRDs belong in crds/"
		}
		return model.Error, problem, "list known events, such as pre-install, with commas between them"
	case model.InList:
		return model.Warning, fmt.Sprintf(
				"is an item of a List, so %s ignores its hook annotation and applies it as a regular object",
				run.Deployer,
			),
			"make it a document of its own, outside the List"
	case model.UnreadableWeight:
		return model.Warning, fmt.Sprintf(
			"has the hook weight %.40q, which %s reads as 0",
			misread.Value,
			run.Deployer,
		), "write a whole number, in quotes"
	case model.UnquotedValue:
		return model.Error, "has a hook annotation that is not a string, which the API server rejects",
			"put the value in quotes"
	case model.UnknownPolicy:
		return model.Warning, fmt.Sprintf(
				"has the unknown delete policy %.40q, so it is never deleted, not even before its next run",
				misread.Value,
			),
			"use before-hook-creation, hook-succeeded or hook-failed"
	case model.SparePolicy:
		severity = model.Note
		if misread.Nearest != "" || strings.HasPrefix(misread.Value, "hook-") {
			severity = model.Warning
		}
		return severity, fmt.Sprintf(
				"has the unknown delete policy %.40q beside before-hook-creation, so it stays until its next run",
				misread.Value,
			),
			"remove that word, or use hook-succeeded or hook-failed"
	}
	return model.Error, fmt.Sprintf("has only a generateName, and %s deletes hooks by name", run.Deployer), "give the hook a name"
}

func misreadSymptom(misread model.AnnotationMistake) model.Symptom {
	object := misread.At.Object.String()
	return map[model.Mistake]model.Symptom{
		model.UnknownEvent:     {Cluster: object + " is never created", Workaround: "apply it by hand"},
		model.InList:           {Cluster: object + " is created along with the regular objects"},
		model.UnreadableWeight: {Cluster: "the hooks run in the wrong order"},
		model.UnquotedValue:    {Refusal: "cannot unmarshal", SkipHooks: true, Workaround: "apply the hooks by hand"},
		model.UnknownPolicy:    {Cluster: object + " stays after its run", Workaround: "delete it before the next run"},
		model.SparePolicy:      {Cluster: object + " stays after its run"},
		model.Nameless: {
			Refusal: "resource name may not be empty", SkipHooks: true, Workaround: "create the hooks by hand",
		},
	}[misread.Mistake]
}
