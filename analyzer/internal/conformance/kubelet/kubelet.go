//go:build conformance

// Package kubelet stands in for the kubelet. It runs no container and reads no command:
// a trial's Truth says what each container waits for.
package kubelet

import (
	"context"
	"errors"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

// Kubelet plays the pods of one namespace. It acts only when it is called.
type Kubelet struct {
	// Revision is the one for which the current action's objects were rendered.
	Revision int
	// Writes counts the changes that containers have made to objects of any kind.
	Writes int

	cluster   *cluster.Cluster
	namespace string
	truth     trial.Truth
	pods      map[types.UID]*progress
	// revisions holds, by a container's spec, the revision that first ran it.
	revisions map[string]int
	stores    map[string]bool
	// controlled holds the resources for which an operator has run.
	controlled map[string]bool
	// address is the last one given to a pod. Nothing listens on it, and nothing dials it.
	address netip.Addr
}

// New returns a kubelet for a namespace.
func New(c *cluster.Cluster, namespace string, truth trial.Truth) *Kubelet {
	return &Kubelet{
		cluster: c, namespace: namespace, truth: truth,
		pods: map[types.UID]*progress{}, revisions: map[string]int{}, stores: map[string]bool{}, controlled: map[string]bool{},
		address: netip.MustParseAddr("192.0.2.0"),
	}
}

// Tend does what the control plane waits for: it provisions volumes, and stops deleted pods.
func (k *Kubelet) Tend(ctx context.Context) error {
	var errs []error
	for _, claim := range k.cluster.Claims.In(k.namespace) {
		errs = append(errs, unlessOvertaken(k.provision(ctx, claim)))
	}
	for _, pod := range k.cluster.Pods.In(k.namespace) {
		if grace := pod.DeletionGracePeriodSeconds; grace != nil && *grace > 0 {
			errs = append(errs, unlessOvertaken(k.cluster.Core.Pods(k.namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{
				GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID)),
			})))
		}
	}
	return errors.Join(errs...)
}

// Step takes every pod as far as it can get now.
func (k *Kubelet) Step(ctx context.Context) error {
	var errs []error
	for _, pod := range k.cluster.Pods.In(k.namespace) {
		if pod.Spec.NodeName != "" && pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodSucceeded {
			errs = append(errs, k.advance(ctx, pod), unlessOvertaken(k.report(ctx, pod)))
		}
	}
	return errors.Join(errs...)
}

// Works reports whether all of a pod's containers are past their waits. A pod without
// probes is ready before that.
func (k *Kubelet) Works(pod *corev1.Pod) bool {
	p := k.pods[pod.UID]
	return p != nil && len(p.worked) == len(pod.Spec.InitContainers)+len(pod.Spec.Containers)
}

// unlessOvertaken drops the errors that come from acting on a view that was a moment old.
func unlessOvertaken(err error) error {
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}
