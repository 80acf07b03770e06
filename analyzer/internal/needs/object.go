package needs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// planObject plans an object without pods. It is ready at once, unless it is a claim.
func (r *Release) planObject(p *Plan, declared annotations) {
	p.stages[Scheduled] = p.then(p.all(), r.creationNeeds(p.Object)...)
	ready := p.then(p.stages[Scheduled], slices.Concat(declared.needs, r.claimNeeds(p.Object))...)
	for stage := Scheduled + 1; stage < stageCount; stage++ {
		p.stages[stage] = ready
	}
	p.then(ready, declared.provides...)
	p.then(p.stages[Scheduled], controllerSteps(p.Object)...)
}

// creationNeeds returns the namespace and the definition that the release renders for an object.
func (r *Release) creationNeeds(object *model.Object) []Milestone {
	var steps []Milestone
	if namespace := (model.Ref{Kind: "Namespace", Name: object.Namespace}); object.Namespace != r.origin.Namespace && r.Find(namespace) != nil {
		steps = append(steps, reference(namespace, "", "belongs in", object.At("metadata", "namespace")))
	}
	if object.Group == "" || len(r.byKind["CustomResourceDefinition"]) == 0 {
		return steps
	}
	if definition := (model.Ref{Kind: "CustomResourceDefinition", Name: tools.Plural(object.Kind) + "." + object.Group}); r.Find(definition) != nil {
		step := reference(definition, "", "is of a kind that needs", object.At("kind"))
		step.Need.Evidence, steps = model.Indicated, append(steps, step) // crds/ may have it too
	}
	return steps
}

// yield describes a custom resource from which a well-known controller makes a Secret.
type yield struct {
	group, kind string
	// name is the field with the Secret's name. Where it is empty, the resource's own name is used.
	name string
}

func yields() []yield {
	return []yield{
		{"cert-manager.io", "Certificate", "spec.secretName"},
		{"certmanager.k8s.io", "Certificate", "spec.secretName"},
		{"external-secrets.io", "ExternalSecret", "spec.target.name"},
		{"bitnami.com", "SealedSecret", "spec.template.metadata.name"},
		{"secrets.hashicorp.com", "VaultStaticSecret", "spec.destination.name"},
		{"secrets.hashicorp.com", "VaultDynamicSecret", "spec.destination.name"},
		{"onepassword.com", "OnePasswordItem", "metadata.name"},
	}
}

func controllerSteps(object *model.Object) []Milestone {
	api, custom := object.API.(*unstructured.Unstructured)
	if !custom {
		return nil
	}
	field := func(path string) string {
		value, _, _ := unstructured.NestedString(api.Object, strings.Split(path, ".")...)
		return value
	}
	var steps []Milestone
	for _, y := range yields() {
		if y.group != object.Group || y.kind != object.Kind {
			continue
		}
		if name := field("spec.issuerRef.name"); name != "" {
			issuer := model.Ref{Kind: cmp.Or(field("spec.issuerRef.kind"), "Issuer"), Namespace: object.Namespace, Name: name}
			steps = append(steps, reference(issuer, "", "is issued by", object.At("spec", "issuerRef")))
		}
		secret := model.Ref{Kind: "Secret", Namespace: object.Namespace, Name: cmp.Or(field(y.name), object.Name)}
		steps = append(steps, Milestone{Gives: &Provision{
			Creates: secret, Evidence: model.Proved, What: "yields " + secret.String(), At: object.At(strings.Split(y.name, ".")...),
		}})
	}
	return steps
}

// claimNeeds knows that most storage classes bind a claim only once a pod that mounts it is scheduled.
func (r *Release) claimNeeds(object *model.Object) []Milestone {
	claim, ok := object.API.(*corev1.PersistentVolumeClaim)
	if !ok || claim.Spec.VolumeName != "" || claim.Spec.Selector != nil || !r.mayBindLate(claim) {
		return nil
	}
	operatorMounts := slices.ContainsFunc(r.operated, func(resource *model.Object) bool {
		return len(r.mounting[object.Ref]) == 0 && strings.Contains(fmt.Sprint(resource.API), "claimName:"+object.Name)
	})
	if operatorMounts {
		return nil
	}
	return []Milestone{{Need: &Need{
		Kind: model.ForConsumer, Target: object.Ref, Evidence: model.Indicated, At: object.At("metadata", "name"),
		What: "stays Pending until a pod mounts it, where storage binds on first use",
	}}}
}

func (r *Release) mayBindLate(claim *corev1.PersistentVolumeClaim) bool {
	if claim.Spec.StorageClassName == nil {
		// Shared file systems, unlike zonal disks, have no reason to wait for a node.
		return !slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteMany)
	}
	name := *claim.Spec.StorageClassName
	if object := r.Find(model.Ref{Kind: "StorageClass", Name: name}); object != nil {
		class, ok := object.API.(*storagev1.StorageClass)
		return ok && ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer
	}
	static := slices.ContainsFunc(r.byKind["PersistentVolume"], func(object *model.Object) bool {
		volume, ok := object.API.(*corev1.PersistentVolume)
		return ok && volume.Spec.StorageClassName == name
	})
	return name != "" && !static && !slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteMany)
}
