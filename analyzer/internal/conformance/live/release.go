//go:build conformance

package live

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/Masterminds/semver/v3"
	chartapi "helm.sh/helm/v3/pkg/chart"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/deploy"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/kubelet"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

// valuesFile is the file, in the chart's folder, of the values that an action is given.
const valuesFile = "given-values.yaml"

// release is one history of a trial, in a namespace of its own.
type release struct {
	trial          trial.Trial
	dir, namespace string
	patience       int
	// upgrades counts those so far.
	upgrades int

	cluster  *cluster.Cluster
	deployer deploy.Deployer
	kubelet  *kubelet.Kubelet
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

	request, err := r.prepare(action)
	if err != nil {
		return nil, err
	}
	silence := r.newSilence()
	process := deploy.Start(ctx, r.deployer, request)
	defer process.Stop()
	if failure, err := r.follow(ctx, process, silence); failure != nil || err != nil {
		return failure, err
	}
	return r.settle(ctx, silence)
}

// prepare writes the chart and the values for an action. Each upgrade raises the version and the appVersion.
func (r *release) prepare(action trial.Action) (deploy.Request, error) {
	switch {
	case action == trial.Install, action == trial.Rollback:
		r.kubelet.Revision = 1
	case action == trial.Upgrade && r.trial.Deployer != trial.ArgoCD: // Argo CD renders every chart as revision 1.
		r.kubelet.Revision++
	}
	files := maps.Clone(r.trial.Chart)
	var metadata chartapi.Metadata
	if err := yaml.Unmarshal([]byte(files["Chart.yaml"]), &metadata); err != nil {
		return deploy.Request{}, fmt.Errorf("reading Chart.yaml: %w", err)
	}
	files[valuesFile] = r.trial.FromValues
	if action == trial.Upgrade {
		r.upgrades++
		files[valuesFile] = ""
		for range r.upgrades {
			metadata.Version, metadata.AppVersion = bump(metadata.Version), bump(metadata.AppVersion)
		}
	}
	text, err := yaml.Marshal(metadata)
	if err != nil {
		return deploy.Request{}, err
	}
	files["Chart.yaml"] = string(text)
	return deploy.Request{
		Action: action, Mode: r.trial.Mode, Release: r.namespace,
		Chart: r.dir, Version: metadata.Version, Values: filepath.Join(r.dir, valuesFile),
	}, files.Write(r.dir)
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
