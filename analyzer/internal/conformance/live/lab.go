//go:build conformance

// Package live carries out trials: real Helm against a real control plane.
package live

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/helm"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/kubelet"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

// Lab runs trials, any number at once.
type Lab struct {
	// Versions holds the version of each Helm major.
	Versions map[string]string

	dir     string
	cluster *cluster.Cluster
	helms   map[string]helm.Helm
	// hostPorts is held by the one release that may use the nodes' ports.
	hostPorts sync.Mutex
}

// Open starts a control plane that keeps its files in dir.
func Open(ctx context.Context, dir string) (*Lab, error) {
	c, err := cluster.Start(ctx, dir)
	if err != nil {
		return nil, err
	}
	lab := &Lab{Versions: map[string]string{}, dir: dir, cluster: c, helms: map[string]helm.Helm{}}
	if err := lab.equip(ctx); err != nil {
		lab.Close()
		return nil, err
	}
	return lab, nil
}

func (l *Lab) equip(ctx context.Context) error {
	for _, name := range trial.Helms() {
		path, err := cluster.Program(name)
		if err != nil {
			return err
		}
		l.helms[name] = helm.Helm{Path: path, Home: filepath.Join(l.dir, name), Kubeconfig: l.cluster.Kubeconfig}
		if l.Versions[name], err = l.helms[name].Version(ctx); err != nil {
			return fmt.Errorf("%s version: %w", path, err)
		}
		if !strings.HasPrefix(l.Versions[name], "v"+strings.TrimPrefix(name, "helm")+".") {
			return fmt.Errorf("%s is Helm %s, and no %s", path, l.Versions[name], name)
		}
	}
	return kubelet.Register(ctx, l.cluster)
}

// Close stops the control plane.
func (l *Lab) Close() { l.cluster.Stop() }

// Run carries out a trial. Patience, from 1 up, multiplies how long things must be quiet
// before they count as stuck. An error means that the result was unclear.
func (l *Lab) Run(ctx context.Context, t trial.Trial, patience int) (trial.Verdict, error) {
	var verdict trial.Verdict
	for _, history := range t.Histories {
		outcome, err := l.play(ctx, t, history, patience)
		if err != nil {
			return nil, err
		}
		if verdict = append(verdict, outcome); outcome.Passed == 0 {
			break // Every history begins with the same install.
		}
	}
	return verdict, nil
}

func (l *Lab) play(ctx context.Context, t trial.Trial, history trial.History, patience int) (trial.Outcome, error) {
	dir, err := os.MkdirTemp(l.dir, "trial-")
	if err != nil {
		return trial.Outcome{}, err
	}
	defer os.RemoveAll(dir)
	namespace := filepath.Base(dir)
	r := &release{
		trial: t, dir: dir, namespace: namespace, patience: patience,
		cluster: l.cluster, helm: l.helms[t.Helm], kubelet: kubelet.New(l.cluster, namespace, t.Truth),
	}
	// Other releases are just left behind, as deleting a namespace costs more than a trial.
	if t.Chart.Mention("hostPort") {
		l.hostPorts.Lock()
		defer l.hostPorts.Unlock()
		defer r.vacate(context.WithoutCancel(ctx))
	}
	return r.play(ctx, history)
}
