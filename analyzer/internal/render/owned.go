package render

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/waitlint/waitlint/analyzer/model"
)

// dropOwned takes out the pods, ReplicaSets and Jobs that a workload's controller has made, as
// `kubectl get all` lists them. The workload stands for them.
func (r *Release) dropOwned() {
	present := map[model.Ref]bool{}
	for _, object := range r.Objects {
		present[object.Ref] = true
	}
	r.Objects = slices.DeleteFunc(r.Objects, func(object *model.Object) bool {
		owner, owned := workloadOf(object)
		if !owned {
			return false
		}
		// A Deployment names its ReplicaSets by the hash that it also puts on their pods.
		name, hashed := strings.CutSuffix(owner.Name, "-"+object.Labels[appsv1.DefaultDeploymentUniqueLabelKey])
		if !present[owner] && owner.Kind == "ReplicaSet" && hashed {
			owner.Kind, owner.Name = "Deployment", name
		}
		if !present[owner] && !slices.Contains(r.AbsentOwners, owner) {
			r.AbsentOwners = append(r.AbsentOwners, owner)
		}
		return true
	})
}

// workloadOf returns the built-in workload that controls an object with pods. What an operator
// makes has no such owner, and nothing else in the input stands for it.
func workloadOf(object *model.Object) (model.Ref, bool) {
	meta, hasMeta := object.API.(metav1.Object)
	if template, _ := object.Pod(); template == nil || !hasMeta {
		return model.Ref{}, false
	}
	owner := metav1.GetControllerOfNoCopy(meta)
	if owner == nil || strings.Contains(owner.APIVersion, ".") ||
		!slices.Contains([]string{"Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job", "CronJob"}, owner.Kind) {
		return model.Ref{}, false
	}
	return model.Ref{Kind: owner.Kind, Namespace: object.Namespace, Name: owner.Name}, true
}
