//go:build conformance

package live

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/deploy"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

const (
	// calmBeats of silence let the controllers and the view catch up before a pod acts.
	// So in every race between a deployer and a pod, the deployer wins.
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
func (r *release) tick(ctx context.Context, s *silence, deployer deploy.State) error {
	if err := r.cluster.Beat(ctx); err != nil {
		return err
	}
	if err := r.kubelet.Tend(ctx); err != nil {
		return err
	}
	s.note(r.cluster.Changes(r.namespace)+r.kubelet.Writes+deployer.Steps, !deployer.Waiting || r.inTransit())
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

// follow plays the pods until the deployer ends or hangs.
func (r *release) follow(ctx context.Context, process *deploy.Process, s *silence) (*trial.Failure, error) {
	for {
		if exited, err := process.Exited(); exited {
			return refusal(process, err)
		}
		state := process.State()
		if s.final() {
			if awaited, err := r.awaited(ctx, state); len(awaited) > 0 || err != nil {
				return &trial.Failure{How: trial.Hung, Objects: awaited}, err
			}
		}
		if err := r.tick(ctx, s, state); err != nil {
			return nil, fmt.Errorf("%w; the deployer's log:\n%s", err, process)
		}
	}
}

// awaited names what a deployer waits for. Of a wait for deletion, Helm 3's log says nothing.
func (r *release) awaited(ctx context.Context, state deploy.State) ([]string, error) {
	switch {
	case state.Deleting:
		return r.terminating(ctx)
	case state.Awaited != "":
		return []string{state.Awaited}, nil
	}
	return nil, nil
}

func refusal(process *deploy.Process, exit error) (*trial.Failure, error) {
	if exit == nil {
		return nil, nil
	}
	object, known := process.Blamed()
	if !known {
		return nil, fmt.Errorf("no verdict in how the deployer ended (%w):\n%s", exit, process)
	}
	failure := &trial.Failure{How: trial.Refused}
	if object != "" {
		failure.Objects = []string{object}
	}
	return failure, nil
}

// settle plays the pods until all are ready, finished or gone, or some are stuck.
func (r *release) settle(ctx context.Context, s *silence) (*trial.Failure, error) {
	s.note(s.events, true)
	for {
		if err := r.tick(ctx, s, deploy.State{Waiting: true}); err != nil {
			return nil, err
		}
		terminating, err := r.terminating(ctx)
		if err != nil {
			return nil, err
		}
		switch unfinished := append(r.unfinished(), terminating...); {
		case len(unfinished) == 0 && s.quiet >= calmBeats:
			return nil, nil
		case s.final():
			return &trial.Failure{How: trial.Stuck, Objects: unfinished}, nil
		}
	}
}
