//go:build conformance

package kubelet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

const finalizer = "example.test/stand-in"

// selection is the objects that a container acts on.
type selection struct {
	resource schema.GroupResource
	client   dynamic.ResourceInterface
	objects  []unstructured.Unstructured
}

// find lists "resource.version.group", or with "/name" after it one object. It returns nil
// if the cluster does not serve the resource.
func (k *Kubelet) find(ctx context.Context, target string) (*selection, error) {
	text, name, _ := strings.Cut(target, "/")
	resource, _ := schema.ParseResourceArg(text)
	if resource == nil {
		return nil, fmt.Errorf("%q is not of the form resource.version.group", text)
	}
	served, err := k.cluster.APIs.ServerResourcesForGroupVersion(resource.GroupVersion().String())
	if err != nil {
		return nil, unlessOvertaken(err)
	}
	s := &selection{resource: resource.GroupResource(), client: k.cluster.Dynamic.Resource(*resource)}
	if slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == resource.Resource && r.Namespaced }) {
		s.client = k.cluster.Dynamic.Resource(*resource).Namespace(k.namespace)
	}
	list, err := s.client.List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, unlessOvertaken(err)
	}
	s.objects = slices.DeleteFunc(list.Items, func(o unstructured.Unstructured) bool { return name != "" && o.GetName() != name })
	return s, nil
}

// control plays an operator: it keeps a finalizer on each object, and clears those of a deleted one.
func (k *Kubelet) control(ctx context.Context, pod *corev1.Pod, target string) error {
	s, err := k.find(ctx, target)
	if s == nil {
		return err
	}
	k.controlled[target] = true
	for _, object := range s.objects {
		finalizers := []string{finalizer}
		if object.GetDeletionTimestamp() != nil {
			finalizers = nil
		} else if len(object.GetFinalizers()) > 0 {
			continue
		}
		if allowed, err := k.may(ctx, pod, "update "+s.resource.String()); !allowed {
			return err
		}
		object.SetFinalizers(finalizers)
		_, err := s.client.Update(ctx, &object, metav1.UpdateOptions{})
		if err := k.count(err); err != nil {
			return err
		}
	}
	return nil
}

// remove plays "kubectl delete", and reports whether all the objects are gone.
func (k *Kubelet) remove(ctx context.Context, pod *corev1.Pod, target string) (gone bool, err error) {
	s, err := k.find(ctx, target)
	if s == nil {
		return false, err
	}
	var errs []error
	for _, object := range s.objects {
		if object.GetDeletionTimestamp() != nil {
			continue
		}
		if allowed, err := k.may(ctx, pod, "delete "+s.resource.String()+" "+object.GetName()); !allowed {
			return false, err
		}
		errs = append(errs, k.count(s.client.Delete(ctx, object.GetName(), metav1.DeleteOptions{})))
	}
	return len(s.objects) == 0, errors.Join(errs...)
}

// count notes a container's write. One that a webhook fails is tried again at the next step.
func (k *Kubelet) count(err error) error {
	if err == nil {
		k.Writes++
	} else if apierrors.IsInternalError(err) {
		return nil
	}
	return unlessOvertaken(err)
}

// Finalizing lists, as Kind/name, the deleted objects that wait for an operator.
func (k *Kubelet) Finalizing(ctx context.Context) ([]string, error) {
	var names []string
	for target := range k.controlled {
		s, err := k.find(ctx, target)
		if err != nil {
			return nil, err
		} else if s == nil {
			continue
		}
		for _, object := range s.objects {
			if object.GetDeletionTimestamp() != nil {
				names = append(names, object.GetKind()+"/"+object.GetName())
			}
		}
	}
	return names, nil
}
