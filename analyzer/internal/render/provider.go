package render

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/render/rewrite"
)

// provider stands between the engine's lookup function and an execution. It implements engine.ClientProvider.
type provider struct {
	execution *execution
	host      *hostClient
}

func newProvider(e *execution) provider {
	host := &hostClient{}
	host.object.Object = map[string]any{rewrite.HostKey: e.host}
	return provider{e, host}
}

func (p provider) GetClientFor(apiVersion, kind string) (dynamic.NamespaceableResourceInterface, bool, error) {
	if apiVersion == rewrite.HostAPIVersion {
		return p.host, false, p.execution.host.ctx.Err()
	}
	wanted := schema.FromAPIVersionAndKind(apiVersion, kind).GroupKind()
	return kindClient{execution: p.execution, kind: wanted}, !kube.ClusterScoped(wanted), nil
}

// hostClient and kindClient have the methods that the engine calls; the embedded interface stays nil.
type hostClient struct {
	dynamic.NamespaceableResourceInterface
	object unstructured.Unstructured
}

func (c *hostClient) Get(context.Context, string, metav1.GetOptions, ...string) (*unstructured.Unstructured, error) {
	return &c.object, nil
}

func (*hostClient) List(context.Context, metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	return nil, notFound()
}

type kindClient struct {
	dynamic.NamespaceableResourceInterface
	execution *execution
	kind      schema.GroupKind
	namespace string
}

func (c kindClient) Namespace(namespace string) dynamic.ResourceInterface {
	c.namespace = namespace
	return c
}

func (c kindClient) Get(
	_ context.Context, name string, _ metav1.GetOptions, _ ...string,
) (*unstructured.Unstructured, error) {
	found := c.execution.ask(question{c.kind, c.namespace, name})
	if found.err != nil {
		return nil, found.err
	}
	return &found.objects[0], nil
}

func (c kindClient) List(context.Context, metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	found := c.execution.ask(question{kind: c.kind, namespace: c.namespace})
	if found.err != nil {
		return nil, found.err
	}
	list := &unstructured.UnstructuredList{Items: found.objects}
	list.SetKind(c.kind.Kind + "List")
	return list, nil
}

func notFound() error { return apierrors.NewNotFound(schema.GroupResource{}, "") }
