package render

import (
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// newTyped returns an empty object of a built-in kind that takes part in waits, or nil.
// Older versions of a kind are read as its current one.
func newTyped(kind schema.GroupKind) runtime.Object {
	switch kind.Group {
	case "":
		return newCore(kind.Kind)
	case "apps", "extensions":
		return newWorkload(kind.Kind)
	}
	switch kind.String() {
	case "Job.batch":
		return &batchv1.Job{}
	case "StorageClass.storage.k8s.io":
		return &storagev1.StorageClass{}
	case "Role.rbac.authorization.k8s.io":
		return &rbacv1.Role{}
	case "ClusterRole.rbac.authorization.k8s.io":
		return &rbacv1.ClusterRole{}
	case "RoleBinding.rbac.authorization.k8s.io":
		return &rbacv1.RoleBinding{}
	case "ClusterRoleBinding.rbac.authorization.k8s.io":
		return &rbacv1.ClusterRoleBinding{}
	case "MutatingWebhookConfiguration.admissionregistration.k8s.io":
		return &admissionv1.MutatingWebhookConfiguration{}
	case "ValidatingWebhookConfiguration.admissionregistration.k8s.io":
		return &admissionv1.ValidatingWebhookConfiguration{}
	}
	return nil
}

// runsPods is true of the custom kinds that charts render in the place of a Deployment.
func runsPods(kind schema.GroupKind) bool {
	return kind.Group == "argoproj.io" && kind.Kind == "Rollout" || kind.Group == "apps.openshift.io" && kind.Kind == "DeploymentConfig"
}

func newCore(kind string) runtime.Object {
	switch kind {
	case "ReplicationController":
		return &corev1.ReplicationController{}
	case "Pod":
		return &corev1.Pod{}
	case "Service":
		return &corev1.Service{}
	case "ConfigMap":
		return &corev1.ConfigMap{}
	case "Secret":
		return &corev1.Secret{}
	case "ServiceAccount":
		return &corev1.ServiceAccount{}
	case "PersistentVolumeClaim":
		return &corev1.PersistentVolumeClaim{}
	case "PersistentVolume":
		return &corev1.PersistentVolume{}
	case "Namespace":
		return &corev1.Namespace{}
	}
	return nil
}

func newWorkload(kind string) runtime.Object {
	switch kind {
	case "Deployment":
		return &appsv1.Deployment{}
	case "StatefulSet":
		return &appsv1.StatefulSet{}
	case "DaemonSet":
		return &appsv1.DaemonSet{}
	case "ReplicaSet":
		return &appsv1.ReplicaSet{}
	}
	return nil
}

// builtIn reports whether an API group may be one of Kubernetes' own.
func builtIn(group string) bool {
	return !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
}

// clusterScoped reports whether a kind is built in and has no namespace.
func clusterScoped(kind schema.GroupKind) bool {
	switch kind.Kind {
	case "Namespace", "Node", "PersistentVolume", "ComponentStatus",
		"ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition", "APIService",
		"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration",
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
		"StorageClass", "CSIDriver", "CSINode", "VolumeAttachment", "VolumeAttributesClass",
		"PriorityClass", "RuntimeClass", "IngressClass", "IPAddress", "ServiceCIDR", "PodSecurityPolicy",
		"CertificateSigningRequest", "ClusterTrustBundle", "FlowSchema", "PriorityLevelConfiguration",
		"DeviceClass", "ResourceSlice":
		return builtIn(kind.Group)
	}
	return false
}

// usualGroup lets an object that has lost its apiVersion be read as it was meant.
func usualGroup(kind string) string {
	for _, group := range []string{"apps", "batch", rbacv1.GroupName} {
		if newTyped(schema.GroupKind{Group: group, Kind: kind}) != nil {
			return group
		}
	}
	return ""
}
