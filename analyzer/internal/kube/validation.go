package kube

import (
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Validate returns the mistakes of templates for which the API refuses an object, and the images that the kubelet
// cannot parse. It is a short list, and no schema check. The conditions are those of pkg/apis/*/validation in Kubernetes.
// The object has the Go type of its version, or else is a *metav1.PartialObjectMetadata.
func Validate(kind string, object runtime.Object) []model.Defect {
	var v validator
	if metadata, ok := object.(metav1.Object); ok {
		v.checkObjectName(kind, object, metadata)
		v.checkLabels(model.Path{"metadata", "labels"}, metadata.GetLabels())
	}
	spec := model.Path{"spec"}
	switch api := object.(type) {
	case *appsv1.Deployment:
		v.checkWorkload(api.Spec.Selector, &api.Spec.Template, nil)
	case *appsv1.DaemonSet:
		v.checkWorkload(api.Spec.Selector, &api.Spec.Template, nil)
	case *appsv1.ReplicaSet:
		v.checkWorkload(api.Spec.Selector, &api.Spec.Template, nil)
	case *appsv1.StatefulSet:
		v.checkWorkload(api.Spec.Selector, &api.Spec.Template, api.Spec.VolumeClaimTemplates)
		for i := range api.Spec.VolumeClaimTemplates {
			v.checkClaim(spec.Key("volumeClaimTemplates").Index(i).Key("spec"), &api.Spec.VolumeClaimTemplates[i].Spec)
		}
	case *batchv1.Job:
		v.checkTemplate(spec.Key("template"), &api.Spec.Template, nil)
	case *batchv1.CronJob:
		v.checkTemplate(spec.Key("jobTemplate", "spec", "template"), &api.Spec.JobTemplate.Spec.Template, nil)
	case *corev1.Pod:
		v.checkPod(spec, &api.Spec, nil)
	case *corev1.PersistentVolumeClaim:
		v.checkClaim(spec, &api.Spec)
	case *corev1.Service:
		v.checkLabels(spec.Key("selector"), api.Spec.Selector)
		for i, port := range api.Spec.Ports {
			// Only a sole port may go without a name.
			if port.Name != "" || len(api.Spec.Ports) > 1 {
				v.checkName(spec.Key("ports").Index(i), port.Name, dnsLabel)
			}
		}
	case *policyv1.PodDisruptionBudget:
		if api.Spec.MinAvailable != nil && api.Spec.MaxUnavailable != nil {
			v.add(model.Defect{Kind: model.BothBounds, Path: spec.Key("maxUnavailable")})
		}
	case *networkingv1.Ingress:
		if len(api.Spec.Rules) == 0 && api.Spec.DefaultBackend == nil {
			v.missing(spec.Key("rules"), "a rule or a defaultBackend")
		}
	}
	return v.defects
}

type validator struct {
	defects []model.Defect
}

func (v *validator) add(defect model.Defect) { v.defects = append(v.defects, defect) }

func (v *validator) missing(path model.Path, expected string) {
	v.add(model.Defect{Kind: model.MissingField, Path: path, Expected: expected, Origin: model.LeftBlank})
}

func (v *validator) checkObjectName(kind string, object runtime.Object, metadata metav1.Object) {
	if metadata.GetName() == "" && metadata.GetGenerateName() != "" {
		return
	}
	format := nameFormats[kind]
	if job, isJob := object.(*batchv1.Job); isJob && job.Spec.ManualSelector != nil && *job.Spec.ManualSelector {
		format = dnsSubdomain // its name does not become a label
	}
	if _, isCustom := object.(*metav1.PartialObjectMetadata); isCustom || format == nil {
		format = anyName
	}
	v.checkName(model.Path{"metadata"}, metadata.GetName(), format)
}

// checkName checks the field "name" of the item at a path.
func (v *validator) checkName(item model.Path, name string, format *textFormat) {
	if name == "" {
		v.missing(item.Key("name"), "a name")
	} else if !format.allows(name) {
		v.add(format.defect(model.InvalidName, item.Key("name"), name))
	}
}

// checkReference checks the name of another object. The API takes any name in a volume.
func (v *validator) checkReference(path model.Path, kind, name string, format *textFormat) {
	if name == "" {
		v.missing(path, "the name of a "+kind)
	} else if !format.allows(name) {
		v.add(format.defect(model.InvalidName, path, name))
	}
}

func (v *validator) checkOptionalName(item model.Path, name string, format *textFormat) {
	if name != "" {
		v.checkName(item, name, format)
	}
}

func (v *validator) checkLabels(path model.Path, labels map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if !labelKey.allows(key) {
			v.add(labelKey.defect(model.InvalidLabel, path.Key(key), key))
		} else if !labelValue.allows(labels[key]) {
			v.add(labelValue.defect(model.InvalidLabel, path.Key(key), labels[key]))
		}
	}
}

func (v *validator) checkWorkload(
	selector *metav1.LabelSelector, template *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim,
) {
	v.checkTemplate(model.Path{"spec", "template"}, template, claims)
	if selector == nil {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		wanted := selector.MatchLabels[key]
		if label, has := template.Labels[key]; !has || label != wanted {
			path := model.Path{"spec", "selector", "matchLabels", key}
			v.add(model.Defect{Kind: model.SelectorMismatch, Path: path, Found: key + "=" + wanted})
			return
		}
	}
	for i, expression := range selector.MatchExpressions {
		if !Selects(&metav1.LabelSelector{MatchExpressions: selector.MatchExpressions[i : i+1]}, template.Labels) {
			path := model.Path{"spec", "selector", "matchExpressions"}.Index(i)
			found := fmt.Sprint(expression.Key, " ", expression.Operator, " ", expression.Values)
			v.add(model.Defect{Kind: model.SelectorMismatch, Path: path, Found: found})
			return
		}
	}
}

func (v *validator) checkTemplate(path model.Path, template *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim) {
	v.checkLabels(path.Key("metadata", "labels"), template.Labels)
	v.checkPod(path.Key("spec"), &template.Spec, claims)
}

func (v *validator) checkPod(path model.Path, pod *corev1.PodSpec, claims []corev1.PersistentVolumeClaim) {
	if account := pod.ServiceAccountName; account != "" {
		v.checkReference(path.Key("serviceAccountName"), "ServiceAccount", account, dnsSubdomain)
	}
	volumes := map[string]bool{}
	for _, claim := range claims {
		volumes[claim.Name] = true
	}
	for i, volume := range pod.Volumes {
		at := path.Key("volumes").Index(i)
		// A claim template replaces a volume of its name, which is then not looked at.
		if !volumes[volume.Name] {
			v.checkName(at, volume.Name, dnsLabel)
			v.checkVolumeSource(at, &volume.VolumeSource)
		}
		volumes[volume.Name] = true
	}
	for i := range pod.InitContainers {
		v.checkContainer(path.Key("initContainers").Index(i), &pod.InitContainers[i], volumes)
	}
	for i := range pod.Containers {
		v.checkContainer(path.Key("containers").Index(i), &pod.Containers[i], volumes)
	}
}

func (v *validator) checkVolumeSource(path model.Path, source *corev1.VolumeSource) {
	switch {
	case source.Secret != nil && source.Secret.SecretName == "":
		v.missing(path.Key("secret", "secretName"), "the name of a Secret")
	case source.ConfigMap != nil && source.ConfigMap.Name == "":
		v.missing(path.Key("configMap", "name"), "the name of a ConfigMap")
	case source.PersistentVolumeClaim != nil && source.PersistentVolumeClaim.ClaimName == "":
		v.missing(path.Key("persistentVolumeClaim", "claimName"), "the name of a claim")
	}
}

func (v *validator) checkContainer(path model.Path, container *corev1.Container, volumes map[string]bool) {
	v.checkName(path, container.Name, dnsLabel)
	if container.Image == "" {
		v.missing(path.Key("image"), "an image")
	} else if defect, invalid := imageDefect(container.Image); invalid {
		defect.Path = path.Key("image")
		v.add(defect)
	}
	for i, port := range container.Ports {
		v.checkOptionalName(path.Key("ports").Index(i), port.Name, portName)
	}
	for i, variable := range container.Env {
		if reference, ok := VariableReference(variable); ok {
			v.checkReference(path.Key("env").Index(i).Key("valueFrom"), reference.Kind, reference.Name, dnsSubdomain)
		}
	}
	for i, from := range container.EnvFrom {
		if reference, ok := EnvFromReference(from); ok {
			v.checkReference(path.Key("envFrom").Index(i), reference.Kind, reference.Name, envFromName)
		}
	}
	for i, mount := range container.VolumeMounts {
		if volumes[mount.Name] {
			continue
		}
		at := path.Key("volumeMounts").Index(i).Key("name")
		if mount.Name == "" {
			v.missing(at, "the name of a volume")
		} else {
			v.add(model.Defect{Kind: model.UnknownVolume, Path: at, Found: mount.Name})
		}
	}
}

func (v *validator) checkClaim(path model.Path, claim *corev1.PersistentVolumeClaimSpec) {
	if claim.Resources.Requests.Storage().Sign() <= 0 {
		v.missing(path.Key("resources", "requests", "storage"), "a size")
	}
}
