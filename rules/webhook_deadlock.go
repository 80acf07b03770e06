package rules

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

func webhookDeadlock() model.Rule {
	return model.Rule{
		Name:    "webhook-deadlock",
		Summary: "a webhook with failurePolicy: Fail blocks the pods or objects of its own release",
		Check:   both(webhookStalls.check, onEvents(checkAdmission)),
	}
}

var webhookStalls = &stallRule{
	takes:   throughWebhook,
	explain: explainWebhookStall,
}

func isAdmission(wait model.Wait) bool { return wait.Kind == model.ForAdmission }

// throughWebhook reports whether an admission is at the root of a stall, or part of its loop.
func throughWebhook(stall *model.Stall) bool {
	return isAdmission(stall.Root()) || stall.Cause == model.Loop && slices.ContainsFunc(stall.Waits, isAdmission)
}

func explainWebhookStall(run *model.Run, stall *model.Stall) model.Fault {
	admission := stall.Root()
	if stall.Cause == model.Loop {
		admission = stall.Waits[slices.IndexFunc(stall.Waits, isAdmission)]
	}
	fault := traced(run, stall)
	fault.At = admission.At
	fault.Causes = []model.Ref{admission.Target}
	fault.Objects = append([]model.Ref{admission.Target}, fault.Objects...)
	fault.Symptom = model.Symptom{
		Cluster:    statusOf(admission),
		Hang:       fault.Symptom.Hang,
		Workaround: "set the webhook's failurePolicy to Ignore by hand, until its pods run",
	}
	fault.Message = fmt.Sprintf("%s rejects the pods of %s while no pod of the webhook is running",
		admission.Target, admission.Waiter.Object)
	fault.Remedies = []model.Remedy{
		remedy(model.ExemptWebhook, admission.At, admission.Waiter.Object,
			"exempt those pods with an objectSelector, or their namespace by kubernetes.io/metadata.name"),
		advice("set failurePolicy: Ignore"),
	}
	switch {
	case stall.Cause == model.Loop:
		fault.Cycle = true
		fault.Links = append(fault.Links,
			link(admission.On[0].At("kind"), "only the pods of %s serve that webhook", admission.On[0]))
	case stall.Cause == model.Removed:
		fault.Links = append(fault.Links, removalLink(run, stall))
	case stall.Provider != nil:
		fault.Links = append(fault.Links,
			link(stall.Provider.At, "%s is %s, and does not exist yet", stall.Provider.Object, stall.Provider.Role))
	}
	return fault
}

func checkAdmission(run *model.Run, event model.Event) []model.Fault {
	if event.Kind == model.Unrecorded {
		return []model.Fault{explainUnrecorded(run, event)}
	}
	if event.Kind != model.Intercepted && event.Kind != model.Undeletable {
		return nil
	}
	admission := *event.Webhook
	// The API server takes a moment to notice that a webhook or its Service has come or gone, so this is a race.
	fault := model.Fault{
		Severity: model.Warning,
		At:       admission.At,
		Causes:   []model.Ref{admission.Target},
		Objects:  []model.Ref{admission.Target, event.Object.Ref},
	}
	exempt := tryOnly(model.ExemptWebhook, admission.At, event.Object)
	failOpen := advice("set failurePolicy: Ignore")
	fault.Symptom = model.Symptom{Refusal: "failed calling webhook", Workaround: "run it again once the webhook's pods are ready"}
	if event.Kind == model.Undeletable {
		fault.Symptom.Workaround = fmt.Sprintf("delete %s by hand first", admission.Target)
		fault.Message = fmt.Sprintf("%s can fail: %s has to admit the deletion of %s after the webhook has stopped",
			run.Command, admission.Target, event.Object)
		fault.Links = []model.Link{
			link(event.At,
				"%s deletes %s while the webhook is still registered, but its Service or its pods are gone",
				run.Deployer, event.Object),
			waitLink(admission, event.Object),
		}
		fault.Remedies = []model.Remedy{
			remedy(model.CleanupHook, admission.At.Object.At("kind"), nil,
				"delete %s in a pre-delete hook", admission.Target),
			exempt,
			failOpen,
		}
		return []model.Fault{fault}
	}
	command := run.Command
	if run.NoWait && run.WaitFlag != "" {
		command += " without" + run.WaitFlag
	}
	fault.Message = fmt.Sprintf("%s can fail: %s has to admit %s before the webhook is ready",
		command, admission.Target, event.Object)
	fault.Links = []model.Link{
		link(event.At, "%s creates %s after the webhook, and does not wait in between", run.Deployer, event.Object),
		waitLink(admission, event.Object),
	}
	later := remedy(model.RegularToHook, event.At, nil,
		"make %s a post-install hook, after another hook that waits for the webhook, or move it to a chart of its own",
		event.Object)
	if event.Hook {
		later = advice("add a hook with a lower weight that waits until the webhook's pods are ready")
	}
	fault.Remedies = []model.Remedy{exempt, later, failOpen}
	// An operator's mutating and validating webhooks start together, so the object runs one race against both.
	if len(admission.On) > 0 {
		fault.Group = fmt.Sprintf("admission of %s by %s", event.Object, admission.On[0])
	}
	return []model.Fault{fault}
}

// explainUnrecorded explains a webhook that covers the Secret in which Helm stores the release.
func explainUnrecorded(run *model.Run, event model.Event) model.Fault {
	admission := *event.Webhook
	command := run.Command
	if run.NoWait {
		command += " without" + run.WaitFlag
	}
	return model.Fault{
		Severity: model.Warning,
		At:       admission.At,
		Causes:   []model.Ref{admission.Target},
		Objects:  []model.Ref{admission.Target},
		Message: fmt.Sprintf(
			"%s can leave the release pending: %s has to admit Helm's release Secret before the webhook is ready",
			command, admission.Target),
		Links: []model.Link{
			link(event.At, "%s creates the webhook, and at once updates the Secret in which it stores the release", run.Deployer),
			link(admission.At, "that update %s", admission.What),
		},
		Symptom: model.Symptom{Workaround: "pass --wait, so that the webhook's pods are ready first"},
		Remedies: []model.Remedy{
			advice("give the webhook an objectSelector that leaves out the label owner=helm"),
			advice("set failurePolicy: Ignore"),
		},
	}
}
