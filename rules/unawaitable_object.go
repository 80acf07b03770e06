package rules

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/model"
)

func unawaitableObject() model.Rule {
	return model.Rule{
		Name: "unawaitable-object",
		Summary: "--wait waits for an object that never counts as ready, " +
			"such as a Pod that exits, or a Job that is suspended or deleted by its TTL",
		Check: onEvents(checkUnawaitableObject),
	}
}

func checkUnawaitableObject(run *model.Run, event model.Event) []model.Fault {
	if event.Kind != model.Awaited {
		return nil
	}
	object := event.Object
	fault := func(severity model.Severity, at model.Site, wanted, problem string, mend model.Remedy) []model.Fault {
		return []model.Fault{
			{
				Severity: severity,
				At:       at,
				Causes:   []model.Ref{object.Ref},
				Objects:  []model.Ref{object.Ref},
				Message:  fmt.Sprintf("%s%s can time out on %s: it %s", run.Command, run.WaitFlag, object, problem),
				Links: []model.Link{
					link(event.At, "%s waits for %s to %s", run.Deployer, object, wanted),
					link(at, "it %s", problem),
				},
				Remedies: []model.Remedy{mend},
				Symptom: model.Symptom{
					Cluster: "nothing looks broken, but the wait does not succeed",
					Hang:    model.OnRegularObjects,
				},
			},
		}
	}
	switch api := object.API.(type) {
	case *corev1.Pod:
		if severity, ends := podEnds(api, event); ends && event.Until == model.Ready {
			return fault(
				severity,
				object.At("spec", "restartPolicy"),
				"be ready",
				"runs once, and a pod that has exited is never ready",
				remedy(model.RegularToHook, event.At, nil, "make it a Job, or a hook"),
			)
		}
	case *batchv1.Job:
		if event.Until == model.Resumed && object.Labels["kueue.x-k8s.io/queue-name"] == "" {
			return fault(model.Error, object.At("spec", "suspend"),
				"run", "is suspended", advice("make it a suspended CronJob, from which a Job can be created by hand"))
		}
		if severity, races := ttlRaces(run, api, event); races {
			ttl := object.At("spec", "ttlSecondsAfterFinished")
			return fault(
				severity,
				ttl,
				"exist until everything is ready",
				fmt.Sprintf("is deleted %d s after it finishes, which can be before the wait ends",
					*api.Spec.TTLSecondsAfterFinished),
				remedy(model.KeepTarget, ttl, nil, "raise ttlSecondsAfterFinished above the timeout, or drop it"),
			)
		}
	default:
		if event.Until == model.Resumed {
			return fault(model.Error, object.At("spec", "paused"),
				"be healthy", "is paused", advice("do not pause it from the chart"))
		}
		// A warning, since the first wait passes if it ends before the controller has written a status.
		if event.Until == model.Readable {
			return fault(model.Warning, object.At("kind"), "report an up-to-date status",
				fmt.Sprintf("gets a status.observedGeneration that is a string, which %s cannot read", run.Deployer),
				advice("use Helm's --wait=legacy, or give its kind an entry in Flux's healthCheckExprs"))
		}
		if event.Until == model.Replaced {
			return fault(model.Error, object.At("spec", "updateStrategy"), "have only updated pods",
				"updates a pod only when someone deletes it", advice("use the RollingUpdate strategy, or --wait=legacy"))
		}
	}
	return nil
}

// podEnds tells a run-once Pod from a server that merely has no restart policy.
func podEnds(pod *corev1.Pod, event model.Event) (model.Severity, bool) {
	restarts := pod.Spec.RestartPolicy == "" || pod.Spec.RestartPolicy == corev1.RestartPolicyAlways
	serves := slices.ContainsFunc(pod.Spec.Containers,
		func(c corev1.Container) bool { return len(c.Ports) > 0 || c.ReadinessProbe != nil })
	if event.Lifetime == model.Finite ||
		pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure && event.Lifetime != model.Endless {
		return model.Error, !restarts && !serves
	}
	return model.Warning, !restarts && !serves && event.Lifetime != model.Endless
}

// ttlRaces reports whether a Job can vanish while the wait still covers it.
func ttlRaces(run *model.Run, job *batchv1.Job, event model.Event) (model.Severity, bool) {
	const quickStart, defaultTimeout = 30, 300 // seconds
	ttl := job.Spec.TTLSecondsAfterFinished
	if !event.MustStay || ttl == nil || *ttl >= defaultTimeout {
		return model.Note, false
	}
	others := slices.ContainsFunc(run.Timeline, func(other model.Event) bool {
		return other.Kind == model.Awaited && other.Phase == event.Phase && other.Object != event.Object &&
			other.Until != model.Present
	})
	if *ttl > quickStart {
		return model.Note, others
	}
	return model.Warning, others || event.Polled && *ttl < 2
}
