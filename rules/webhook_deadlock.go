package rules

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

func webhookDeadlock() model.Rule {
	ownPods, ownObjects := onStalls(throughWebhook, explainWebhookStall), onEvents(checkIntercepted)
	return model.Rule{
		Name:    "webhook-deadlock",
		Summary: "the release's fail-closed webhook blocks its own pods or objects",
		Check:   func(run *model.Run) []model.Fault { return append(ownPods(run), ownObjects(run)...) },
	}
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
	fault.At, fault.Causes = admission.At, []model.Ref{admission.Target}
	fault.Objects = append([]model.Ref{admission.Target}, fault.Objects...)
	fault.Message = fmt.Sprintf("%s keeps the pods of %s out while none of its own is running", admission.Target, admission.Waiter.Object)
	fault.Remedies = []model.Remedy{
		remedy(model.ExemptWebhook, admission.At, admission.Waiter.Object, "exempt those pods with an objectSelector, or their namespace by kubernetes.io/metadata.name"),
		advice("set failurePolicy: Ignore"),
	}
	switch {
	case stall.Cause == model.Loop:
		fault.Cycle = true
		fault.Links = append(fault.Links, link(admission.On[0].At("kind"), "only the pods of %s answer for that webhook", admission.On[0]))
	case stall.Cause == model.Removed:
		fault.Links = append(fault.Links, removalLink(run, stall))
	case stall.Provider != nil:
		fault.Links = append(fault.Links, link(stall.Provider.At, "%s is %s, and does not exist yet", stall.Provider.Object, stall.Provider.Role))
	}
	return fault
}

func checkIntercepted(run *model.Run, event model.Event) []model.Fault {
	if event.Kind != model.Intercepted {
		return nil
	}
	admission := *event.Webhook
	return []model.Fault{{
		// The API server takes a moment to pick a new webhook up, so this is a race.
		Severity: model.Warning, At: admission.At, Causes: []model.Ref{admission.Target}, Objects: []model.Ref{admission.Target, event.Object.Ref},
		Message: fmt.Sprintf("%s can fail: %s has to admit %s before any pod serves it", run.Command, admission.Target, event.Object),
		Links: []model.Link{
			link(event.At, "%s creates %s after the webhook, and does not wait in between", run.Deployer, event.Object),
			waitLink(admission, event.Object),
		},
		Remedies: []model.Remedy{
			longShot(model.ExemptWebhook, admission.At, event.Object),
			remedy(model.RegularToHook, event.At, nil, "make %s a post-install hook and install with --wait, or move it to a chart of its own", event.Object),
			advice("set failurePolicy: Ignore"),
		},
	}}
}
