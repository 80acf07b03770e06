//go:build conformance

package live

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/helm"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

const (
	// calmBeats of silence let the controllers and the view catch up before a pod acts.
	// So in every race between Helm and a pod, Helm wins.
	calmBeats = 1
	// finalBeats of silence last at least 6 s: three polls of Helm 3's wait.
	finalBeats = 24
)

// silence measures, in beats, how long nothing has happened during one action.
type silence struct {
	patience int
	// events is a count that grows whenever something happens.
	events       int
	total, quiet int
}

func (r *release) newSilence() *silence { return &silence{patience: r.patience} }

func (s *silence) note(events int, busy bool) {
	s.total++
	s.quiet++
	if busy || events != s.events {
		s.events, s.quiet = events, 0
	}
}

// final reports that nothing more will happen. A controller's back-off doubles, so its next
// try can be as far off as its first failure is past: the silence must outlast the activity.
func (s *silence) final() bool { return s.quiet >= s.patience*max(finalBeats, s.total-s.quiet) }

// tick waits for a beat, and lets the pods act if all else is calm.
func (r *release) tick(ctx context.Context, s *silence, helm helm.State) error {
	if err := r.cluster.Beat(ctx); err != nil {
		return err
	}
	if err := r.kubelet.Tend(ctx); err != nil {
		return err
	}
	s.note(r.cluster.Changes(r.namespace)+helm.Steps, !helm.Waiting || r.inTransit())
	if s.quiet < calmBeats {
		return nil
	}
	return r.kubelet.Step(ctx)
}

// inTransit reports whether a pod is on its way out, or the scheduler has yet to look at one.
func (r *release) inTransit() bool {
	return slices.ContainsFunc(r.cluster.Pods.In(r.namespace), func(pod *corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || pod.Spec.NodeName == "" && len(pod.Status.Conditions) == 0
	})
}

// follow plays the pods until Helm ends or hangs.
func (r *release) follow(ctx context.Context, process *helm.Process, s *silence) (*trial.Failure, error) {
	for {
		if exited, err := process.Exited(); exited {
			return refusal(process, err)
		}
		state := process.State()
		if s.final() && state.Awaited != "" {
			return &trial.Failure{How: trial.Hung, Objects: []string{state.Awaited}}, nil
		}
		if err := r.tick(ctx, s, state); err != nil {
			return nil, fmt.Errorf("%w; Helm's log:\n%s", err, process)
		}
	}
}

func refusal(process *helm.Process, exit error) (*trial.Failure, error) {
	if exit == nil {
		return nil, nil
	}
	object, known := process.Blamed()
	if !known {
		return nil, fmt.Errorf("no verdict in how Helm ended (%w):\n%s", exit, process)
	}
	failure := &trial.Failure{How: trial.Refused}
	if object != "" {
		failure.Objects = []string{object}
	}
	return failure, nil
}

// settle plays the pods until all are ready or finished, or some are stuck.
func (r *release) settle(ctx context.Context, s *silence) (*trial.Failure, error) {
	s.note(s.events, true)
	for {
		if err := r.tick(ctx, s, helm.State{Waiting: true}); err != nil {
			return nil, err
		}
		switch unfinished := r.unfinished(); {
		case len(unfinished) == 0 && s.quiet >= calmBeats:
			return nil, nil
		case s.final():
			return &trial.Failure{How: trial.Stuck, Objects: unfinished}, nil
		}
	}
}
