package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/waitlint/waitlint/analyzer/model"
)

func immutableField() model.Rule {
	return model.Rule{
		Name:    "immutable-field",
		Summary: "an upgrade changes an immutable field, such as a selector",
		Check:   onEvents(checkImmutableField),
	}
}

func checkImmutableField(run *model.Run, event model.Event) []model.Fault {
	if run.Action != model.Upgrade || len(event.Changes) == 0 {
		return nil
	}
	object := event.Object
	// A Job is the rule immutable-job's, and a hook that runs once is hook-conflict's.
	isJob := object.Kind == "Job" && object.CustomGroup == ""
	isApplied := event.Kind == model.Updated || event.Kind == model.Overwritten && object.Kind != "Pod"
	if isJob || !isApplied {
		return nil
	}
	change := surestChange(event.Changes)
	fault := model.Fault{
		Severity: model.Error,
		Message:  fmt.Sprintf("%s fails: it changes %s of %s, which is immutable", run.Command, fieldName(change.Field), object),
		At:       object.At(change.Path...),
		Causes:   []model.Ref{object.Ref},
		Objects:  []model.Ref{object.Ref},
		Symptom:  model.Symptom{Refusal: change.Refusal, Workaround: stepAcross(event)},
		Remedies: immutableFieldRemedies(run, event, change),
	}
	if run.Bump != nil {
		fault.Message = fmt.Sprintf("%s to the next version fails: %s of %s changes, and is immutable",
			run.Command, fieldName(change.Field), object)
	}
	for _, each := range event.Changes {
		fault.Links = append(fault.Links, changeLink(object, each))
	}
	name := object.At("metadata", "name")
	fault.Links = append(fault.Links, link(name, "%s keeps its name, so the API server rejects the update", object))
	if change.Unsure {
		fault.Severity = model.Warning
		fault.Message += ", unless the cluster happened to assign the same value"
	}
	heedDeleter(&fault, event)
	return []model.Fault{fault}
}

func surestChange(changes []model.Change) model.Change {
	for _, change := range changes {
		if !change.Unsure {
			return change
		}
	}
	return changes[0]
}

func changeLink(object *model.Object, change model.Change) model.Link {
	at := object.At(change.Path...)
	field := fieldName(change.Path)
	switch {
	case change.Confidential:
		return link(at, "%s differs between the revisions", field)
	case change.Old == "":
		return link(at, "%s was not set, and is now %s", field, abridged(change.New))
	case change.New == "":
		return link(at, "%s was %s, and is no longer set", field, abridged(change.Old))
	}
	return link(at, "%s was %s, and is now %s", field, abridged(change.Old), abridged(change.New))
}

func abridged(value string) string {
	if short := fmt.Sprintf("%.120s", value); short != value {
		return short + "..."
	}
	return value
}

// heedDeleter lowers a fault where a hook may have deleted the object first.
func heedDeleter(fault *model.Fault, event model.Event) {
	deleter := event.Deleter
	if deleter == nil {
		return
	}
	switch {
	case deleter.Evidence >= model.Indicated:
		fault.Severity = model.Note
	case fault.Severity == model.Error:
		fault.Severity = model.Warning
	}
	fault.Message += fmt.Sprintf(" (unless %s deletes it first)", deleter.Hook)
	fault.Links = append(fault.Links,
		link(fault.At, "%s runs before that and may delete it, but its commands do not show whether it does", deleter.Hook))
}

// holdsData reports whether deleting an object may destroy more than the object.
func holdsData(object *model.Object) bool {
	switch object.Kind {
	case "PersistentVolumeClaim", "PersistentVolume", "CustomResourceDefinition":
		return true
	}
	return object.CustomGroup != ""
}

func immutableFieldRemedies(run *model.Run, event model.Event, change model.Change) []model.Remedy {
	field := fieldName(change.Field)
	switch {
	case run.Bump == nil && holdsData(event.Object):
		return []model.Remedy{advice("keep %s as it was for existing releases, or move the data to an object with a new name", field)}
	case run.Bump == nil:
		return []model.Remedy{
			advice("keep %s as it was; if it has to change, put `ignore: [{rule: immutable-field, object: %s, reason: WHY}]` "+
				"in .waitlint.yaml until the change is merged, and say in your upgrade notes: %s",
				field, event.Object.Ref, stepAcross(event)),
		}
	case event.Object.Kind == "Secret" || event.Object.Kind == "ConfigMap":
		return []model.Remedy{
			advice("keep the data the same in each revision, " +
				"for example by reading a generated value back with lookup"),
			advice("if the data is meant to change, put a hash of it in the name"),
		}
	case event.Object.Kind == "Pod":
		return []model.Remedy{advice("run the pod from a Deployment, or put .Release.Revision in its name")}
	}
	return []model.Remedy{
		advice("keep the version and the revision out of %s; that edit changes it once more, "+
			"so for existing releases %s",
			fieldName(change.Path), stepAcross(event)),
	}
}

// stepAcross says how an existing release gets past the change.
func stepAcross(event model.Event) string {
	object := event.Object
	if holdsData(object) {
		return fmt.Sprintf("upgrade with the old value, since deleting %s may destroy data", object)
	}
	command := "kubectl delete " + strings.ToLower(object.Kind) + " " + shellWord(object.Name)
	if object.Namespace != "" && object.Namespace != "default" {
		command += " --namespace " + shellWord(object.Namespace)
	}
	running := event.Previous.Object
	template, _ := running.Pod()
	step := fmt.Sprintf("run `%s` just before the upgrade", command)
	orphan := fmt.Sprintf("run `%s --cascade=orphan` just before the upgrade", command)
	switch {
	case template == nil:
	case selects(object, template.Labels):
		step = orphan + ", which leaves its pods running"
	case ownsClaims(running):
		step = orphan + " and then delete its pods, since a plain delete would delete its claims too"
	default:
		step += ", which stops its pods until then"
	}
	if catch := catchOfDeleting(event); catch != "" {
		step += "; " + catch
	}
	return step
}

// ownsClaims reports whether a StatefulSet's claims are deleted with it.
func ownsClaims(workload *model.Object) bool {
	set, isSet := workload.API.(*appsv1.StatefulSet)
	if !isSet || len(set.Spec.VolumeClaimTemplates) == 0 {
		return false
	}
	policy := set.Spec.PersistentVolumeClaimRetentionPolicy
	return policy != nil && policy.WhenDeleted == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
}

// catchOfDeleting says what making an object anew loses or leaves undone, or returns "".
func catchOfDeleting(event model.Event) string {
	switch running := event.Previous.Object.API.(type) {
	case *corev1.Secret:
		return "save its data first, since the chart will generate new values"
	case *corev1.Service:
		if running.Spec.Type == corev1.ServiceTypeLoadBalancer {
			return "its load balancer is deleted too, and the new one may get another address"
		}
	case *appsv1.StatefulSet:
		if next, isSet := event.Object.API.(*appsv1.StatefulSet); isSet {
			return catchOfClaims(running.Spec.VolumeClaimTemplates, next.Spec.VolumeClaimTemplates)
		}
	}
	return ""
}

// catchOfClaims says what becomes of the claims that the running templates have made, or returns "".
func catchOfClaims(running, next []corev1.PersistentVolumeClaim) string {
	catch := ""
	for _, claim := range running {
		i := slices.IndexFunc(next, func(other corev1.PersistentVolumeClaim) bool { return other.Name == claim.Name })
		if i < 0 {
			return fmt.Sprintf("new pods no longer mount the claims of the template %.100q, so move their data first", claim.Name)
		}
		if !equality.Semantic.DeepEqual(claim.Spec, next[i].Spec) {
			catch = "existing claims keep their size and storage class"
		}
	}
	return catch
}

// selects reports whether a workload would adopt the pods that have some labels.
func selects(workload *model.Object, podLabels labels.Set) bool {
	var selector *metav1.LabelSelector
	switch api := workload.API.(type) {
	case *appsv1.Deployment:
		selector = api.Spec.Selector
	case *appsv1.StatefulSet:
		selector = api.Spec.Selector
	case *appsv1.DaemonSet:
		selector = api.Spec.Selector
	case *appsv1.ReplicaSet:
		selector = api.Spec.Selector
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(podLabels)
}

var plainWord = regexp.MustCompile(`^\w[\w.:-]*$`)

// shellWord stands in for a name that a shell or kubectl would not take as it is.
func shellWord(name string) string {
	if plainWord.MatchString(name) {
		return name
	}
	return "NAME"
}
