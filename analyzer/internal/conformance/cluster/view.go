//go:build conformance

package cluster

import (
	"context"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
)

// View is a copy of the cluster's objects that watches keep fresh. Never change one.
type View struct {
	Pods           Objects[*corev1.Pod]
	Secrets        Objects[*corev1.Secret]
	ConfigMaps     Objects[*corev1.ConfigMap]
	Accounts       Objects[*corev1.ServiceAccount]
	Services       Objects[*corev1.Service]
	Claims         Objects[*corev1.PersistentVolumeClaim]
	EndpointSlices Objects[*discoveryv1.EndpointSlice]
	Jobs           Objects[*batchv1.Job]
	Deployments    Objects[*appsv1.Deployment]
	ReplicaSets    Objects[*appsv1.ReplicaSet]
	StatefulSets   Objects[*appsv1.StatefulSet]
	DaemonSets     Objects[*appsv1.DaemonSet]

	informers []cache.SharedIndexInformer
	mutex     sync.Mutex
	changes   map[string]int
}

// Objects holds the objects of one kind.
type Objects[T runtime.Object] struct{ index cache.Indexer }

// Get returns an object, or nil.
func (o Objects[T]) Get(namespace, name string) T {
	item, _, _ := o.index.GetByKey(namespace + "/" + name)
	object, _ := item.(T)
	return object
}

// In returns the objects of a namespace.
func (o Objects[T]) In(namespace string) []T {
	items, _ := o.index.ByIndex(cache.NamespaceIndex, namespace) // It fails only for an unknown index.
	objects := make([]T, len(items))
	for i, item := range items {
		objects[i] = item.(T)
	}
	return objects
}

// Changes counts all changes to a namespace's objects so far.
func (v *View) Changes(namespace string) int {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return v.changes[namespace]
}

func watch(ctx context.Context, c *Cluster) *View {
	v := &View{changes: map[string]int{}}
	core, apps := c.Core.RESTClient(), c.Apps.RESTClient()
	v.Pods = follow(ctx, v, core, "pods", &corev1.Pod{})
	v.Secrets = follow(ctx, v, core, "secrets", &corev1.Secret{})
	v.ConfigMaps = follow(ctx, v, core, "configmaps", &corev1.ConfigMap{})
	v.Accounts = follow(ctx, v, core, "serviceaccounts", &corev1.ServiceAccount{})
	v.Services = follow(ctx, v, core, "services", &corev1.Service{})
	v.Claims = follow(ctx, v, core, "persistentvolumeclaims", &corev1.PersistentVolumeClaim{})
	v.EndpointSlices = follow(ctx, v, c.Discovery.RESTClient(), "endpointslices", &discoveryv1.EndpointSlice{})
	v.Jobs = follow(ctx, v, c.Batch.RESTClient(), "jobs", &batchv1.Job{})
	v.Deployments = follow(ctx, v, apps, "deployments", &appsv1.Deployment{})
	v.ReplicaSets = follow(ctx, v, apps, "replicasets", &appsv1.ReplicaSet{})
	v.StatefulSets = follow(ctx, v, apps, "statefulsets", &appsv1.StatefulSet{})
	v.DaemonSets = follow(ctx, v, apps, "daemonsets", &appsv1.DaemonSet{})
	return v
}

func follow[T runtime.Object](ctx context.Context, v *View, client cache.Getter, resource string, example T) Objects[T] {
	source := cache.NewListWatchFromClient(client, resource, corev1.NamespaceAll, fields.Everything())
	informer := cache.NewSharedIndexInformer(source, example, 0, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	// It fails only on an informer that has stopped.
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    v.count,
		UpdateFunc: func(_, object any) { v.count(object) },
		DeleteFunc: v.count,
	})
	v.informers = append(v.informers, informer)
	go informer.RunWithContext(ctx)
	return Objects[T]{informer.GetIndexer()}
}

func (v *View) count(object any) {
	if name, err := cache.DeletionHandlingObjectToName(object); err == nil {
		v.mutex.Lock()
		defer v.mutex.Unlock()
		v.changes[name.Namespace]++
	}
}

func (v *View) synced() bool {
	for _, informer := range v.informers {
		if !informer.HasSynced() {
			return false
		}
	}
	return true
}

// Ready reports whether a pod's status says that it is ready.
func Ready(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
