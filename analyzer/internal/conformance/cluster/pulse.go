//go:build conformance

package cluster

import (
	"context"
	"fmt"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const (
	canary = "canary"
	// MinBeat is the least time that a beat takes.
	MinBeat = 250 * time.Millisecond
)

// pulse is a clock that slows down with the machine. One beat is a change to a canary that
// has passed through the API server, etcd, a controller and the View.
type pulse struct {
	mutex sync.Mutex
	next  chan struct{}
	err   error
}

// Beat waits for the next beat.
func (c *Cluster) Beat(ctx context.Context) error {
	c.pulse.mutex.Lock()
	next := c.pulse.next
	c.pulse.mutex.Unlock()
	select {
	case <-next:
	case <-ctx.Done():
		return ctx.Err()
	}
	c.pulse.mutex.Lock()
	defer c.pulse.mutex.Unlock()
	return c.pulse.err
}

func (c *Cluster) startPulse(ctx context.Context) error {
	labels := map[string]string{"app": canary}
	_, err := c.Apps.ReplicaSets(metav1.NamespaceSystem).Create(ctx, &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{Name: canary},
		Spec: appsv1.ReplicaSetSpec{
			Replicas: new(int32(0)),
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: canary, Image: canary}}},
			},
		},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	c.pulse.next = make(chan struct{})
	go func() {
		for beat := 1; ctx.Err() == nil; beat++ {
			time.Sleep(MinBeat)
			c.pulse.announce(c.roundTrip(ctx, beat))
		}
	}()
	return c.Beat(ctx)
}

func (p *pulse) announce(err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	close(p.next)
	p.next, p.err = make(chan struct{}), err
}

func (c *Cluster) roundTrip(ctx context.Context, beat int) error {
	patch := fmt.Appendf(nil, `{"spec":{"minReadySeconds":%d}}`, beat)
	sent, err := c.Apps.ReplicaSets(metav1.NamespaceSystem).Patch(ctx, canary, types.MergePatchType, patch, metav1.PatchOptions{})
	if err != nil {
		return err
	}
	return c.await(ctx, "the controllers", func() bool {
		seen := c.ReplicaSets.Get(metav1.NamespaceSystem, canary)
		return seen != nil && seen.Status.ObservedGeneration >= sent.Generation
	})
}
