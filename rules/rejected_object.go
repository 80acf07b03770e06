package rules

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/model"
)

func rejectedObject() model.Rule {
	return model.Rule{
		Name:    "rejected-object",
		Summary: "the API server rejects an object, or its image name is invalid",
		Check:   checkRejectedObject,
	}
}

func checkRejectedObject(run *model.Run) []model.Fault {
	if run.Action == model.Rollback || run.Action == model.Retry {
		return nil // they apply nothing that another action has not
	}
	var faults []model.Fault
	// A helper gives its one bad label or image to many objects, and that is one fault.
	type sharedText struct {
		kind  model.DefectKind
		found string
	}
	first := map[sharedText]int{}
	for _, event := range run.Timeline {
		if event.Kind != model.Created && event.Kind != model.Updated && event.Kind != model.Overwritten {
			continue
		}
		for _, defect := range event.Object.Defects {
			if isInvalidHook(run, event.Object, defect) {
				continue
			}
			fault := explainDefect(run, event.Object, defect)
			text := sharedText{defect.Kind, defect.Found}
			i, seen := first[text]
			isShared := defect.Kind == model.InvalidLabel || defect.Kind == model.InvalidImage
			if seen && isShared && faults[i].Severity == fault.Severity {
				faults[i].Causes = append(faults[i].Causes, event.Object.Ref)
				faults[i].Objects = append(faults[i].Objects, event.Object.Ref)
				continue
			}
			first[text] = len(faults)
			faults = append(faults, fault)
		}
	}
	for _, repeat := range run.Repeats {
		faults = append(faults, explainRepeat(run, repeat))
	}
	return faults
}

// isInvalidHook reports whether the rule invalid-hook explains a defect.
func isInvalidHook(run *model.Run, object *model.Object, defect model.Defect) bool {
	return slices.ContainsFunc(run.AnnotationMistakes, func(mistake model.AnnotationMistake) bool {
		return mistake.Mistake == model.UnquotedValue && mistake.At.Object == object && slices.Equal(mistake.At.Path, defect.Path)
	})
}

func explainDefect(run *model.Run, object *model.Object, defect model.Defect) model.Fault {
	at := object.At(defect.Path...)
	words := wordDefect(defect)
	fault := model.Fault{
		Severity: model.Error,
		Message:  fmt.Sprintf("%s fails: %s %s", run.Command, object, words.problem),
		At:       at,
		Causes:   []model.Ref{object.Ref},
		Objects:  []model.Ref{object.Ref},
		Links:    []model.Link{link(at, "the API server rejects %s: %s", object, words.reason)},
		Symptom:  model.Symptom{Refusal: words.refusal},
		Remedies: []model.Remedy{advice("%s", words.advice)},
		Defect:   &defect,
	}
	if defect.Kind != model.InvalidImage {
		return fault
	}
	fault.Message = fmt.Sprintf("%s never starts a pod: it %s", object, words.problem)
	fault.Links = []model.Link{link(at, "the API server accepts %s, but %s", object, words.reason)}
	fault.Symptom.Cluster = fmt.Sprintf("the pods of %s show InvalidImageName", object)
	switch {
	case object.Kind == "CronJob":
		fault.Severity = model.Warning // no action waits for its pods
	case wantsNoPods(object) || object.Annotations["image.openshift.io/triggers"] != "":
		fault.Severity = model.Note
	}
	return fault
}

// explainRepeat explains the second object of a name, with the first.
func explainRepeat(run *model.Run, repeat model.Repeat) model.Fault {
	first := repeat.First
	second := repeat.Second
	name := model.Path{"metadata", "name"}
	fault := explainDefect(run, second, model.Defect{Kind: model.Repeated, Path: name})
	fault.Links = slices.Insert(fault.Links, 0, link(first.At(name...), "%s creates %s", run.Deployer, first))
	one := subchartOf(first)
	other := subchartOf(second)
	if slices.Equal(one, other) {
		if first.Source != second.Source {
			fault.Remedies = []model.Remedy{advice("give each copy its own name, or let only one of the two templates render it")}
		}
		return fault
	}
	// A chart's own templates can be changed, so the advice is about a subchart.
	if len(other) == 0 {
		one, other = other, one
	}
	charts := chartInWords(one) + " and " + chartInWords(other)
	fault.Message += ", by " + charts
	fault.Group = "names shared by " + charts
	fault.Combined = len(one) == 0 || one[0] != other[0]
	ways := fmt.Sprintf("set nameOverride or fullnameOverride under %q in the values", strings.Join(other, "."))
	if len(other) == 1 {
		ways += ", or give it an alias in Chart.yaml"
	}
	fault.Remedies = []model.Remedy{
		advice("give one subchart names of its own: %s; or switch one copy off and share the other", ways),
	}
	return fault
}

// subchartOf returns the names that lead from the chart to the subchart of an object's template, or none.
func subchartOf(object *model.Object) []string {
	var names []string
	folders := strings.Split(object.Source, "/")[1:]
	for len(folders) > 2 && folders[0] == "charts" {
		names = append(names, folders[1])
		folders = folders[2:]
	}
	if len(folders) == 0 || folders[0] != "templates" {
		return nil // it is from a file of rendered manifests
	}
	return names
}

func chartInWords(subchart []string) string {
	if len(subchart) == 0 {
		return "the chart itself"
	}
	return "the subchart " + strings.Join(subchart, ".")
}

func wantsNoPods(object *model.Object) bool {
	switch api := object.API.(type) {
	case *appsv1.Deployment:
		return ptr.Deref(api.Spec.Replicas, 1) == 0
	case *appsv1.StatefulSet:
		return ptr.Deref(api.Spec.Replicas, 1) == 0
	}
	return false
}

// defectWords holds what is said of a defect. The problem completes a sentence about the object, and the refusal
// is a part of the error of every deployer, where they have one in common.
type defectWords struct {
	problem, reason, refusal, advice string
}

func wordDefect(defect model.Defect) defectWords {
	field := fieldName(defect.Path)
	found := fmt.Sprintf("%.100q", defect.Found)
	mustBe := fmt.Sprintf("%s must be %s", field, defect.Expected)
	switch defect.Kind {
	case model.WrongType:
		value := defect.Found
		if value == model.AString && defect.Expected == model.Base64 {
			value = "text that is not base64"
		}
		return defectWords{
			problem: fmt.Sprintf("has %s in %s", value, field),
			reason:  mustBe,
			advice:  typeAdvice(defect),
		}
	case model.InvalidName:
		return defectWords{
			problem: fmt.Sprintf("has the invalid name %s in %s", found, field),
			reason:  mustBe,
			refusal: "is invalid",
			advice:  "make the name " + defect.Expected + `; lower, trunc and trimSuffix "-" can do that`,
		}
	case model.InvalidLabel:
		return defectWords{
			problem: fmt.Sprintf("has %s in a label, which is invalid", found),
			reason:  mustBe,
			refusal: "is invalid",
			advice:  `pipe it through replace "+" "_" | trunc 63 | trimSuffix "-", or put the text in an annotation`,
		}
	case model.UnknownVolume:
		return defectWords{
			problem: fmt.Sprintf("mounts the volume %s, which it does not have", found),
			reason:  field + " names neither a volume nor a volumeClaimTemplate",
			refusal: "Not found",
			advice:  fmt.Sprintf("render the mount under the same condition as the volume %s, or add that volume", found),
		}
	case model.SelectorMismatch:
		return defectWords{
			problem: "does not select its own pods",
			reason:  fmt.Sprintf("its selector %s does not match the labels of its pod template", found),
			refusal: "`selector` does not match template `labels`",
			advice:  "give the pod template every label of the selector, and let no other label override one",
		}
	case model.BothBounds:
		return defectWords{
			problem: "has both minAvailable and maxUnavailable",
			reason:  "a PodDisruptionBudget may set only one of them",
			refusal: "cannot be both set",
			advice:  "render maxUnavailable if it is set, and minAvailable only otherwise",
		}
	case model.InvalidImage:
		return defectWords{
			problem: "has the invalid image name " + found,
			reason:  "the kubelet cannot parse that name",
			advice:  "write the image as [REGISTRY/]REPOSITORY[:TAG][@DIGEST], and leave out the separator of a part that is empty",
		}
	case model.Repeated:
		return defectWords{
			problem: "is rendered twice",
			reason:  "it is created a second time",
			refusal: "already exists",
			advice:  "give each copy its own name, or render it once; if a range prints it, use uniq on the list",
		}
	}
	return defectWords{
		problem: fmt.Sprintf("lacks %s in %s", defect.Expected, field),
		reason:  fmt.Sprintf("%s needs %s", field, defect.Expected),
		advice:  "set " + field + "; if it comes from a value, make the template ask for that with required",
	}
}

func typeAdvice(defect model.Defect) string {
	field := fieldName(defect.Path)
	switch {
	case defect.Expected == model.AString && (defect.Found == model.ANumber || defect.Found == model.ABoolean):
		return "put " + field + " in quotes, for example with | quote"
	case defect.Found == model.AString && (defect.Expected == model.AWholeNumber || defect.Expected == model.ABoolean):
		return "write " + field + " as " + defect.Expected + ", without quotes"
	case defect.Expected == model.Base64:
		return "encode " + field + " with | b64enc | quote"
	}
	return "write " + field + " as " + defect.Expected + ", and check its indentation"
}

// fieldName writes a path as the API does, as in spec.containers[0].image.
func fieldName(path model.Path) string {
	var name strings.Builder
	for i, key := range path {
		switch {
		case strings.Trim(key, "0123456789") == "" || strings.ContainsAny(key, "./"):
			fmt.Fprintf(&name, "[%.100s]", key)
		case i > 0:
			fmt.Fprintf(&name, ".%.100s", key)
		default:
			name.WriteString(key)
		}
	}
	return name.String()
}
