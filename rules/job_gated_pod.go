package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func jobGatedPod() model.Rule {
	return model.Rule{
		Name:    "job-gated-pod",
		Summary: "a workload's pods wait for a Job, so they cannot start once that Job is deleted",
		Check:   checkJobGatedPod,
	}
}

func checkJobGatedPod(run *model.Run) []model.Fault {
	if run.Action != model.Restart {
		return nil
	}
	var faults []model.Fault
	for _, wait := range run.Waits() {
		// An annotation states an order. It is no command that would fail.
		isAnnotation := wait.Who == ""
		onOwnJob := wait.Target.Kind == "Job" && len(wait.On) > 0 && wait.On[0].Kind == "Job"
		if !wait.LongLived || !onOwnJob || wait.SkippedIfAbsent || isAnnotation {
			continue
		}
		job := wait.On[0]
		waiter := wait.Waiter.Object
		faults = append(faults, model.Fault{
			Severity:  min(wait.Evidence, model.Indicated).Severity(),
			At:        wait.At,
			Secondary: true,
			Wait:      &wait,
			Message:   fmt.Sprintf("no pod of %s can start once %s is deleted", waiter, job),
			Symptom: model.Symptom{
				Cluster:    "after that, " + statusOf(wait),
				Workaround: fmt.Sprintf("keep %s, or apply it again by hand", job),
			},
			Causes:  []model.Ref{job.Ref},
			Objects: []model.Ref{job.Ref, waiter.Ref},
			Links: []model.Link{
				waitLink(wait, nil),
				link(job.At("kind"),
					"every new pod repeats that wait, even long after %s has finished, when it may have been deleted",
					job),
			},
			Remedies: []model.Remedy{tryOnly(model.UseValue, job.At("kind"), nil), guardWait(wait, job), awaitResult(wait)},
		})
	}
	return faults
}

func guardWait(wait model.Wait, job *model.Object) model.Remedy {
	return remedy(model.GuardWait, wait.At, job,
		"skip the wait only if `kubectl get job %s --ignore-not-found -o name` succeeds and prints nothing", job.Name)
}

func awaitResult(wait model.Wait) model.Remedy {
	return remedy(model.ChangeWait, wait.At, nil, "wait for the Job's result, such as a table, and not for the Job")
}
