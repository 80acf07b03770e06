//go:build conformance

package live

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"github.com/Masterminds/semver/v3"
	chartapi "helm.sh/helm/v3/pkg/chart"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/helm"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/kubelet"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

// fromValues is the file, in the chart's folder, of the values for the install.
const fromValues = "from-values.yaml"

// release is one history of a trial, in a namespace of its own.
type release struct {
	trial          trial.Trial
	dir, namespace string
	patience       int

	cluster *cluster.Cluster
	helm    helm.Helm
	kubelet *kubelet.Kubelet
}

func (r *release) play(ctx context.Context, history trial.History) (trial.Outcome, error) {
	if err := r.createNamespace(ctx); err != nil {
		return trial.Outcome{}, err
	}
	for i, action := range history {
		failure, err := r.do(ctx, action)
		if err != nil {
			return trial.Outcome{}, fmt.Errorf("%s: %w", action, err)
		}
		if failure != nil {
			failure.Action = action
			return trial.Outcome{Passed: i, Failure: failure}, nil
		}
	}
	return trial.Outcome{Passed: len(history)}, nil
}

func (r *release) createNamespace(ctx context.Context) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.namespace}}
	_, err := r.cluster.Core.Namespaces().Create(ctx, namespace, metav1.CreateOptions{})
	for err == nil && r.cluster.Accounts.Get(r.namespace, "default") == nil {
		err = r.cluster.Beat(ctx)
	}
	return err
}

// do carries out an action, and lets the cluster settle.
func (r *release) do(ctx context.Context, action trial.Action) (*trial.Failure, error) {
	if err := r.expireJobs(ctx); err != nil {
		return nil, err
	}
	if action == trial.Restart {
		if err := r.deletePods(ctx); err != nil {
			return nil, err
		}
		return r.settle(ctx, r.newSilence())
	}

	r.kubelet.Revision++
	if err := r.writeChart(); err != nil {
		return nil, err
	}
	silence := r.newSilence()
	process := r.helm.Start(ctx, r.arguments(action)...)
	defer process.Stop()
	if failure, err := r.follow(ctx, process, silence); failure != nil || err != nil {
		return failure, err
	}
	return r.settle(ctx, silence)
}

func (r *release) arguments(action trial.Action) []string {
	// The timeout is never meant to run out: silence decides that Helm hangs.
	args := []string{string(action), trial.ReleaseName, "--namespace=" + r.namespace, "--timeout=30m"}
	switch action {
	case trial.Install:
		args = append(args, r.dir, "--values="+filepath.Join(r.dir, fromValues))
	case trial.Upgrade:
		args = append(args, r.dir, "--reset-values")
	case trial.Rollback:
		args = append(args, "1")
	}
	if r.trial.Mode != trial.NoWait {
		args = append(args, "--wait")
	}
	if r.trial.Mode == trial.WaitForJobs && action != trial.Uninstall {
		args = append(args, "--wait-for-jobs")
	}
	return args
}

// writeChart writes the chart with the version and appVersion of the current revision.
func (r *release) writeChart() error {
	var metadata chartapi.Metadata
	if err := yaml.Unmarshal([]byte(r.trial.Chart["Chart.yaml"]), &metadata); err != nil {
		return fmt.Errorf("reading Chart.yaml: %w", err)
	}
	for range r.kubelet.Revision - 1 {
		metadata.Version, metadata.AppVersion = bump(metadata.Version), bump(metadata.AppVersion)
	}
	text, err := yaml.Marshal(metadata)
	if err != nil {
		return err
	}
	files := maps.Clone(r.trial.Chart)
	files["Chart.yaml"], files[fromValues] = string(text), r.trial.FromValues
	return files.Write(r.dir)
}

func bump(version string) string {
	parsed, err := semver.NewVersion(version)
	if err != nil {
		return version + "1"
	}
	return parsed.IncPatch().String()
}

// expireJobs lets time pass: the real TTL controller removes every finished Job that has a TTL.
func (r *release) expireJobs(ctx context.Context) error {
	for {
		expiring := false
		for _, job := range r.cluster.Jobs.In(r.namespace) {
			if job.Spec.TTLSecondsAfterFinished == nil || !kubelet.Complete(job) {
				continue
			}
			expiring = true
			job = job.DeepCopy()
			job.Spec.TTLSecondsAfterFinished = new(int32(0))
			// After a conflict, the next round tries again.
			_, _ = r.cluster.Batch.Jobs(r.namespace).Update(ctx, job, metav1.UpdateOptions{})
		}
		if !expiring {
			return nil
		}
		if err := r.cluster.Beat(ctx); err != nil {
			return err
		}
	}
}

// deletePods deletes, all at once, the long-lived pods that a controller will replace.
func (r *release) deletePods(ctx context.Context) error {
	for _, pod := range r.cluster.Pods.In(r.namespace) {
		if pod.Spec.RestartPolicy == corev1.RestartPolicyAlways && metav1.GetControllerOf(pod) != nil {
			if err := r.cluster.Core.Pods(r.namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// vacate takes the release's pods off the nodes. If that fails, so does the control plane,
// and the next trial will say so.
func (r *release) vacate(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, resource := range []string{"daemonsets", "deployments", "statefulsets"} {
		r.cluster.Apps.RESTClient().Delete().Namespace(r.namespace).Resource(resource).Do(ctx)
	}
	for len(r.cluster.Pods.In(r.namespace)) > 0 && r.cluster.Beat(ctx) == nil {
		_ = r.cluster.Core.Pods(r.namespace).DeleteCollection(ctx, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}, metav1.ListOptions{})
	}
}
