//go:build conformance

package kubelet

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

func (k *Kubelet) meets(ctx context.Context, pod *corev1.Pod, need trial.Need, revision int) (bool, error) {
	expand := strings.NewReplacer("{revision}", strconv.Itoa(revision)).Replace
	switch {
	case need.Job != "":
		return slices.ContainsFunc(k.jobs(expand(need.Job)), Complete), nil
	case need.Gone != "":
		return len(k.jobs(need.Gone)) == 0, nil
	case need.Connect != "":
		return slices.ContainsFunc(k.backends(need.Connect), func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning }), nil
	case need.Resolve != "":
		service := k.cluster.Services.Get(k.namespace, need.Resolve)
		return service != nil && service.Spec.ClusterIP != corev1.ClusterIPNone || len(k.backends(need.Resolve)) > 0, nil
	case need.Pods != "":
		return k.podsReady(expand(need.Pods))
	case need.Store != "":
		return k.stores[need.Store], nil
	case need.May != "":
		return k.may(ctx, pod, expand(need.May))
	}
	return false, fmt.Errorf("pod %s has an empty need", pod.Name)
}

func (k *Kubelet) jobs(pattern string) []*batchv1.Job {
	return slices.DeleteFunc(k.cluster.Jobs.In(k.namespace), func(job *batchv1.Job) bool { return !trial.Match(pattern, job.Name) })
}

// Complete reports whether a Job has succeeded.
func Complete(job *batchv1.Job) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Type == batchv1.JobComplete && c.Status == corev1.ConditionTrue
	})
}

// backends returns the pods that "service" or "pod.service" leads to, by the real endpoints.
func (k *Kubelet) backends(host string) []*corev1.Pod {
	hostname, service, perPod := strings.Cut(host, ".")
	if !perPod {
		service = host
	}
	if k.cluster.Services.Get(k.namespace, service) == nil {
		return nil // Its slices linger until the garbage collector comes.
	}
	var pods []*corev1.Pod
	for _, slice := range k.cluster.EndpointSlices.In(k.namespace) {
		if slice.Labels[discoveryv1.LabelServiceName] != service {
			continue
		}
		for _, endpoint := range slice.Endpoints {
			pod := k.cluster.Pods.Get(k.namespace, endpoint.TargetRef.Name)
			named := !perPod || endpoint.Hostname != nil && *endpoint.Hostname == hostname
			if named && *endpoint.Conditions.Ready && pod != nil && pod.DeletionTimestamp == nil {
				pods = append(pods, pod)
			}
		}
	}
	return pods
}

func (k *Kubelet) podsReady(text string) (bool, error) {
	selector, err := labels.Parse(text)
	if err != nil {
		return false, err
	}
	pods := slices.DeleteFunc(k.cluster.Pods.In(k.namespace), func(p *corev1.Pod) bool { return !selector.Matches(labels.Set(p.Labels)) })
	return len(pods) > 0 && !slices.ContainsFunc(pods, func(p *corev1.Pod) bool { return !cluster.Ready(p) }), nil
}

// may asks the API server's own authorizer. A deleted account's token is no longer accepted.
func (k *Kubelet) may(ctx context.Context, pod *corev1.Pod, request string) (bool, error) {
	verb, target, _ := strings.Cut(request, " ")
	target, name, _ := strings.Cut(target, " ")
	resource, group, _ := strings.Cut(target, ".")
	review, err := k.cluster.Authorization.SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{
		Spec: authorizationv1.SubjectAccessReviewSpec{
			User:   "system:serviceaccount:" + k.namespace + ":" + pod.Spec.ServiceAccountName,
			Groups: []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + k.namespace},
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Namespace: k.namespace, Verb: verb, Group: group, Resource: resource, Name: name,
			},
		},
	}, metav1.CreateOptions{})
	return err == nil && review.Status.Allowed && k.hasAccount(pod), err
}
