package rules

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

func hookConflict() model.Rule {
	return model.Rule{
		Name:    "hook-conflict",
		Summary: "a hook is left over from an earlier run, or becomes a regular object that Helm will not adopt",
		Check:   onEvents(checkHookConflict),
	}
}

// updateRefusals holds what the API says when a run-once object is applied over its earlier run.
var updateRefusals = map[string]string{"Job": "field is immutable", "Pod": "pod updates may not change fields"}

// storageKinds lists the kinds whose objects take data with them when they are deleted.
var storageKinds = []string{"PersistentVolumeClaim", "PersistentVolume", "CustomResourceDefinition", "Namespace"}

func checkHookConflict(run *model.Run, event model.Event) []model.Fault {
	runsOnce := event.Object.Kind == "Job" || event.Object.Kind == "Pod"
	refused := event.Kind == model.Collided || event.Kind == model.Disowned
	notRunAgain := event.Kind == model.Overwritten && runsOnce
	if !refused && !notRunAgain {
		return nil
	}
	object := event.Object
	previous := event.Previous
	fault := model.Fault{
		Severity: model.Error,
		At:       object.AtAnnotation("helm.sh/hook-delete-policy"),
		Causes:   []model.Ref{object.Ref},
		Objects:  []model.Ref{object.Ref},
		Message:  fmt.Sprintf("%s fails: %s already exists", run.Command, object),
		Links:    []model.Link{link(previous.At, "%s was created as %s, and is still there", object, previous.Role)},
		Symptom:  model.Symptom{Refusal: "already exists", Workaround: fmt.Sprintf("delete %s and try again", object)},
	}
	fault.Remedies = []model.Remedy{
		remedy(model.RemoveLeftover, fault.At, nil, "add before-hook-creation to its helm.sh/hook-delete-policy"),
	}
	if object.CustomGroup != "" || slices.Contains(storageKinds, object.Kind) {
		fault.Symptom.Workaround = fmt.Sprintf("deleting %s loses its data, so back that up before you delete it",
			object)
		fault.Remedies = []model.Remedy{
			advice("render it only if lookup does not find it, so that it is created only once"),
			remedy(model.RemoveLeftover, fault.At, nil,
				"add before-hook-creation to its delete policy, but only if each run may delete it and its data"),
		}
	}
	switch {
	case !event.Hook:
		fault.At = previous.At
		fault.Symptom = model.Symptom{Refusal: "invalid ownership metadata", Workaround: "run it once with --take-ownership"}
		fault.Message = fmt.Sprintf("%s fails: %s exists as a hook, and cannot become a regular object", run.Command, object)
		fault.Links = append(fault.Links,
			link(event.At, "it is now a regular object, and %s does not adopt an object that a hook created",
				run.Deployer))
		fault.Remedies = []model.Remedy{
			remedy(
				model.AdoptHook,
				previous.At,
				nil,
				"give the hook the label app.kubernetes.io/managed-by: Helm, "+
					"and the annotations meta.helm.sh/release-name and meta.helm.sh/release-namespace",
			),
			advice("give the regular object another name, or upgrade once with --take-ownership"),
		}
	case event.Kind == model.Overwritten && model.SamePods(previous.Object, object):
		fault.Severity = model.Warning
		fault.Symptom.Refusal = ""
		fault.Symptom.Cluster = object.String() + " keeps its old age and its old pods"
		fault.Message = fmt.Sprintf("%s does not run %s again: the result of its earlier run is reused",
			run.Command, object)
		fault.Links = append(
			fault.Links,
			link(fault.At,
				"its delete policy lacks before-hook-creation, so %s applies the hook over the finished one", run.Deployer),
		)
	default:
		if event.Kind == model.Overwritten {
			fault.Symptom.Refusal = updateRefusals[object.Kind]
		}
		fault.Links = append(fault.Links,
			link(fault.At, "its delete policy lacks before-hook-creation, so %s cannot create it again", run.Deployer))
	}
	fault.Message = occasion(run) + fault.Message
	return []model.Fault{fault}
}
