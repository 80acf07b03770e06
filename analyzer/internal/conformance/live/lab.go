//go:build conformance

// Package live carries out trials: real deployers against a real control plane.
package live

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/deploy"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/kubelet"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

// Lab runs trials, any number at once.
type Lab struct {
	dir       string
	cluster   *cluster.Cluster
	deployers map[string]deploy.Deployer
	// releases counts those that have been named.
	releases atomic.Int32
	// hostPorts is held by the one release that may use the nodes' ports.
	hostPorts sync.Mutex
}

// Open starts a control plane that keeps its files in dir, and readies some deployers.
func Open(ctx context.Context, dir string, deployers []string) (*Lab, error) {
	c, err := cluster.Start(ctx, dir)
	if err != nil {
		return nil, err
	}
	lab := &Lab{dir: dir, cluster: c, deployers: map[string]deploy.Deployer{}}
	if err := lab.equip(ctx, deployers); err != nil {
		lab.Close()
		return nil, err
	}
	return lab, nil
}

func (l *Lab) equip(ctx context.Context, deployers []string) error {
	for _, name := range deployers {
		home := filepath.Join(l.dir, name)
		err := os.Mkdir(home, 0o750)
		if err != nil {
			return err
		}
		if l.deployers[name], err = deploy.Open(ctx, name, home, l.cluster); err != nil {
			return err
		}
	}
	return kubelet.Register(ctx, l.cluster)
}

// Version returns the version of a deployer.
func (l *Lab) Version(deployer string) string { return l.deployers[deployer].Version() }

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
	// The name is as long as trial.ReleaseName, as charts cut names short.
	name := fmt.Sprintf("release-%04x", l.releases.Add(1))
	t, original, err := t.Renamed(name)
	if err != nil {
		return trial.Outcome{}, err
	}
	r := &release{
		trial: t, dir: filepath.Join(l.dir, name), namespace: name, patience: patience,
		cluster: l.cluster, deployer: l.deployers[t.Deployer], kubelet: kubelet.New(l.cluster, name, t.Truth),
	}
	defer os.RemoveAll(r.dir)
	// The namespace is just left behind, as deleting it costs more than a trial.
	if t.Chart.Mention("hostPort") {
		l.hostPorts.Lock()
		defer l.hostPorts.Unlock()
		defer r.vacateNodes(context.WithoutCancel(ctx))
	}
	defer r.removeExtensions(ctx)

	outcome, err := r.play(ctx, history)
	if outcome.Failure != nil {
		for i, object := range outcome.Failure.Objects {
			outcome.Failure.Objects[i] = original.Replace(object)
		}
	}
	return outcome, err
}
