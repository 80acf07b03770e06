//go:build conformance

package kubelet

import corev1 "k8s.io/api/core/v1"

// canMount reports whether all that a pod's volumes are made from exists.
func (k *Kubelet) canMount(pod *corev1.Pod) bool {
	for _, volume := range pod.Spec.Volumes {
		if v := volume.Secret; v != nil && k.lacksSecret(v.SecretName, v.Optional) {
			return false
		}
		if v := volume.ConfigMap; v != nil && k.lacksConfigMap(v.Name, v.Optional) {
			return false
		}
		if v := volume.Projected; v != nil && !k.canProject(pod, v.Sources) {
			return false
		}
	}
	return true
}

func (k *Kubelet) canProject(pod *corev1.Pod, sources []corev1.VolumeProjection) bool {
	for _, source := range sources {
		if s := source.Secret; s != nil && k.lacksSecret(s.Name, s.Optional) {
			return false
		}
		if s := source.ConfigMap; s != nil && k.lacksConfigMap(s.Name, s.Optional) {
			return false
		}
		if source.ServiceAccountToken != nil && !k.hasAccount(pod) {
			return false
		}
	}
	return true
}

// hasEnvironment reports whether all that a container's variables are read from exists.
func (k *Kubelet) hasEnvironment(container corev1.Container) bool {
	for _, source := range container.EnvFrom {
		if s := source.SecretRef; s != nil && k.lacksSecret(s.Name, s.Optional) {
			return false
		}
		if s := source.ConfigMapRef; s != nil && k.lacksConfigMap(s.Name, s.Optional) {
			return false
		}
	}
	for _, variable := range container.Env {
		if variable.ValueFrom == nil {
			continue
		}
		if s := variable.ValueFrom.SecretKeyRef; s != nil && k.lacksSecret(s.Name, s.Optional) {
			return false
		}
		if s := variable.ValueFrom.ConfigMapKeyRef; s != nil && k.lacksConfigMap(s.Name, s.Optional) {
			return false
		}
	}
	return true
}

func (k *Kubelet) lacksSecret(name string, optional *bool) bool {
	return (optional == nil || !*optional) && k.cluster.Secrets.Get(k.namespace, name) == nil
}

func (k *Kubelet) lacksConfigMap(name string, optional *bool) bool {
	return (optional == nil || !*optional) && k.cluster.ConfigMaps.Get(k.namespace, name) == nil
}

func (k *Kubelet) hasAccount(pod *corev1.Pod) bool {
	return k.cluster.Accounts.Get(k.namespace, pod.Spec.ServiceAccountName) != nil
}
