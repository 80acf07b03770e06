package rules

import (
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/model"
)

// longTTL is the time after which a next release is likely to have come.
const longTTL = 24 * time.Hour

func immutableJob() model.Rule {
	return model.Rule{
		Name:    "immutable-job",
		Summary: "an upgrade changes the pod template of a regular Job that keeps its name",
		Check:   onEvents(checkImmutableJob),
	}
}

func checkImmutableJob(run *model.Run, event model.Event) []model.Fault {
	if !event.ReappliesJob() {
		return nil
	}
	job := event.Object
	name := job.At("metadata", "name")
	fault := model.Fault{
		Severity: model.Error,
		Message:  fmt.Sprintf("%s fails: %s keeps its name, and its pod template changes", run.Command, job),
		At:       name,
		Causes:   []model.Ref{job.Ref},
		Objects:  []model.Ref{job.Ref},
		Symptom: model.Symptom{
			Refusal:    "field is immutable",
			Workaround: fmt.Sprintf("delete %s and try again, which runs the Job again", job),
		},
		Remedies: []model.Remedy{
			tryOnly(model.UseValue, event.At, nil),
			remedy(model.RenameJob, event.At, nil, "put .Release.Revision in the Job's name, or under Argo CD a hash of its pod template"),
			remedy(model.RegularToHook, event.At, nil, "make it a hook under a new name, with the delete policy before-hook-creation"),
		},
	}
	template := job.At("spec", "template")
	refusal := link(template, "the API server rejects that: a Job's pod template is immutable")
	var change model.Link
	// witness is the apply that the API refuses, which may be one of another made-up upgrade.
	witness, isAlways := alwaysChanged(run, event)
	switch {
	case isAlways:
		change = jobChangeLink(job, witness.Changes[0])
		if field := witness.Changes[0].Field; !slices.Equal(field, template.Path) {
			fault.Message = fmt.Sprintf("%s fails: %s keeps its name, and its %s changes", run.Command, job, fieldName(field))
			refusal = link(job.At(field...), "the API server rejects that: the field is immutable")
		}
	case run.Bump == nil:
		return nil
	default:
		var survives bool
		witness, survives = withNewImage(run, event)
		if !survives {
			return nil
		}
		fault.Severity = model.Warning
		fault.Message = fmt.Sprintf("%s fails with a new image: %s keeps its name", run.Command, job)
		change = link(template.Key("spec", "containers", "0", "image"), "a new image changes its pod template")
		seldomChanges := !event.RunsApplication || isWholeRelease(run, job) && !loadsConfigMap(run, job)
		followsAppVersion := len(event.Changes) > 0
		if !followsAppVersion && (seldomChanges || len(witness.Changes) == 0) {
			fault.Severity = model.Note
		}
	}
	fault.Links = []model.Link{link(name, "%s is a regular Job, with the same name in both revisions", job), change, refusal}
	if event.Kind == model.Created {
		heedTTL(&fault, run, event)
	}
	heedDeleter(&fault, witness)
	return []model.Fault{fault}
}

// alwaysChanged returns an apply of the Job that the API refuses even if the application stays the same.
func alwaysChanged(run *model.Run, event model.Event) (model.Event, bool) {
	if len(event.Changes) == 0 || run.Bump == nil || run.Bump.SameApplication == nil {
		return event, len(event.Changes) > 0
	}
	same, _ := reappliedIn(run.Bump.SameApplication, event.Object.Ref)
	return same, len(same.Changes) > 0
}

// withNewImage returns the apply of the Job in an upgrade that brings a new image. It returns false if that upgrade
// gives the Job another name or deletes it first. An apply without changes says that no new image could be rendered.
func withNewImage(run *model.Run, event model.Event) (model.Event, bool) {
	if len(event.Changes) > 0 || run.Bump.NewImage == nil {
		return event, true
	}
	return reappliedIn(run.Bump.NewImage, event.Object.Ref)
}

func reappliedIn(run *model.Run, job model.Ref) (model.Event, bool) {
	for _, event := range run.Timeline {
		if event.Object.Ref == job && event.ReappliesJob() {
			return event, true
		}
	}
	return model.Event{}, false
}

// isWholeRelease reports whether a Job is all that the release runs. Such a chart is installed, read and removed.
func isWholeRelease(run *model.Run, job *model.Object) bool {
	return !slices.ContainsFunc(run.Timeline, func(event model.Event) bool {
		template, _ := event.Object.Pod()
		runsSomething := template != nil || event.Object.Kind == "CronJob" || event.Object.CustomGroup != ""
		return runsSomething && event.Object.Ref != job.Ref
	})
}

// loadsConfigMap reports whether a Job mounts a ConfigMap of the release. A chart that loads data is upgraded when that changes.
func loadsConfigMap(run *model.Run, job *model.Object) bool {
	template, _ := job.Pod()
	return slices.ContainsFunc(template.Spec.Volumes, func(volume corev1.Volume) bool {
		source := volume.ConfigMap
		return source != nil && run.Find(model.Ref{Kind: "ConfigMap", Namespace: job.Namespace, Name: source.Name}) != nil
	})
}

// heedTTL lowers the fault of a Job that its TTL removes in the end.
func heedTTL(fault *model.Fault, run *model.Run, event model.Event) {
	before, _ := event.Previous.Object.API.(*batchv1.Job)
	ttl := time.Duration(*before.Spec.TTLSecondsAfterFinished) * time.Second
	fault.Message = fmt.Sprintf("%s fails if it changes %s before its TTL has removed it", run.Command, event.Object)
	if ttl < longTTL || fault.Severity == model.Note {
		fault.Severity = model.Note
		return
	}
	fault.Severity = model.Warning
	at := event.Object.At("spec", "ttlSecondsAfterFinished")
	fault.Links = append(fault.Links, link(at, "its TTL keeps it for %.0f hours after it has finished", ttl.Hours()))
}

// jobChangeLink points at the label or the annotation that changes, or else at the field.
func jobChangeLink(job *model.Object, change model.Change) model.Link {
	at := job.At(change.Path...)
	const keyOfPodMetadata = 4 // as in spec.template.metadata.labels.KEY
	if len(change.Path) <= keyOfPodMetadata || change.Path[2] != "metadata" {
		return link(at, "its %s differs between them", fieldName(change.Path))
	}
	noun := "label"
	if change.Path[keyOfPodMetadata-1] == "annotations" {
		noun = "annotation"
	}
	return link(at, "its pod %s %s differs between them", noun, change.Path[keyOfPodMetadata])
}
