package view

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// SameData reports whether two Secrets or ConfigMaps hold the same texts.
func SameData(a, b *model.Object) bool {
	first, _ := kube.Data(a)
	second, _ := kube.Data(b)
	return maps.Equal(first, second)
}

// HasDataOf reports whether a Secret or a ConfigMap holds all the texts of another.
func HasDataOf(whole, part *model.Object) bool {
	all, _ := kube.Data(whole)
	some, _ := kube.Data(part)
	for key, text := range some {
		if all[key] != text {
			return false
		}
	}
	return true
}

// IsJob reports whether an object is a Job.
func IsJob(object *model.Object) bool { return object.Kind == "Job" }

// RunsOnce reports whether an object does a piece of work and ends.
func RunsOnce(object *model.Object) bool { return object.Kind == "Job" || object.Kind == "Pod" }

// passiveKinds run nothing, and hold nothing but what the chart gives them.
var passiveKinds = []string{
	"ConfigMap", "Secret", "ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding",
	"ExternalSecret", "SecretProviderClass",
}

// IsPassive reports whether an object can be made again, or copied, without loss.
func IsPassive(object *model.Object) bool { return slices.Contains(passiveKinds, object.Kind) }

// AnyObject is the filter that keeps every object.
func AnyObject(*model.Object) bool { return true }

// HoldsData reports whether deleting an object can take away what the chart cannot make again.
func HoldsData(object *model.Object) bool {
	kinds := []string{"PersistentVolumeClaim", "PersistentVolume", "CustomResourceDefinition", "Namespace"}
	return slices.Contains(kinds, object.Kind) || guess.IsOperated(object)
}

// SharesImage compares the main containers, without their tags.
func SharesImage(a, b *model.Object) bool {
	first, _ := a.Pod()
	second, _ := b.Pod()
	return first != nil && second != nil && slices.ContainsFunc(first.Spec.Containers, func(c corev1.Container) bool {
		return slices.ContainsFunc(second.Spec.Containers, func(other corev1.Container) bool {
			return tools.Repository(c.Image) == tools.Repository(other.Image)
		})
	})
}

// ClaimsOf returns the names of the claims that an object's pods have as volumes.
func ClaimsOf(object *model.Object) []string {
	var names []string
	if pod, _ := object.Pod(); pod != nil {
		for _, volume := range pod.Spec.Volumes {
			if volume.PersistentVolumeClaim != nil {
				names = append(names, volume.PersistentVolumeClaim.ClaimName)
			}
		}
	}
	return names
}
