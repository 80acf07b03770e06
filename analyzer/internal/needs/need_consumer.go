package needs

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/model"
)

// consumed needs a pod to mount the target, which is a claim that binds on first use.
type consumed struct{ basic }

func (consumed) kind() model.WaitKind { return model.ForConsumer }

func (consumed) traits(*Need) Traits { return Traits{} }

func (consumed) providers(r *Release, need *Need) []Provider {
	var providers []Provider
	for _, mount := range r.mounting[need.Target] {
		if mount.plan.Replicas > 0 {
			providers = append(providers, reaching(mount.Workload(), Scheduled))
		}
	}
	return providers
}

// absence looks for a pod that would mount the claim under another release name.
func (consumed) absence(r *Release, need *Need) *Absence {
	for _, plan := range r.pods {
		for _, mount := range plan.claims() {
			if r.Find(mount.Claim) != nil {
				continue
			}
			if sign, ok := r.origin.UnderAnotherName(guess.Absence{Target: mount.Claim, Others: r.byRef[need.Target]}); ok {
				return bySign(sign)
			}
		}
	}
	return because(model.Indicated, "no pod of the release mounts it")
}

func (consumed) describe(*Need) string {
	return "stays Pending until a pod mounts it, if its storage class is WaitForFirstConsumer"
}

// claimNeeds returns a claim's need for a pod, since most storage classes bind a claim only once its pod is scheduled.
func (r *Release) claimNeeds(object *model.Object) []Milestone {
	claim, ok := object.API.(*corev1.PersistentVolumeClaim)
	if !ok || claim.Spec.VolumeName != "" || claim.Spec.Selector != nil || !r.mayBindLate(claim) {
		return nil
	}
	operatorMounts := slices.ContainsFunc(r.operated, func(resource *model.Object) bool {
		return len(r.mounting[object.Ref]) == 0 && refersTo(resource, "claimName", object.Name)
	})
	if operatorMounts {
		return nil
	}
	return []Milestone{{Need: &Need{
		condition: consumed{}, Target: object.Ref, Evidence: model.Indicated, At: object.At("metadata", "name"),
	}}}
}

func (r *Release) mayBindLate(claim *corev1.PersistentVolumeClaim) bool {
	// Shared file systems, unlike zonal disks, have no reason to wait for a node.
	modes := claim.Spec.AccessModes
	shared := slices.Contains(modes, corev1.ReadWriteMany) || slices.Contains(modes, corev1.ReadOnlyMany)
	if claim.Spec.StorageClassName == nil {
		return !shared
	}
	name := *claim.Spec.StorageClassName
	if object := r.Find(model.Ref{Kind: "StorageClass", Name: name}); object != nil {
		class, ok := object.API.(*storagev1.StorageClass)
		return ok && ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer
	}
	return name != "" && len(r.volumesOf(name)) == 0 && !shared
}
