//go:build conformance

package deploy

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

// timeoutSeconds is never meant to run out: the suite decides when a deployer hangs.
const timeoutSeconds = 1800

// Deployer is a real program that puts a chart into a cluster.
type Deployer interface {
	Version() string
	// Run carries out a request, and writes all that the program says to the log.
	Run(ctx context.Context, request Request, log io.Writer) error
}

// Request is one action on a release.
type Request struct {
	Action trial.Action
	Mode   trial.Mode
	// Release is the name of the release, and of its namespace.
	Release string
	// Chart is the chart's folder, and Version its version. For a rollback, they are the first revision's.
	Chart, Version string
	// Values is the path of a values file.
	Values string
}

// Open readies the deployer that waitlint knows by a name. It keeps its files in home.
func Open(ctx context.Context, name, home string, c *cluster.Cluster) (Deployer, error) {
	box := sandbox{home: home, cluster: c}
	switch name {
	case trial.Terraform:
		return openTerraform(ctx, box)
	case trial.ArgoCD:
		return openArgoCD(ctx, box)
	default:
		return openHelm(ctx, box, name)
	}
}

// sandbox cuts programs off from the user's own settings and clusters.
type sandbox struct {
	home    string
	cluster *cluster.Cluster
}

func (s sandbox) command(ctx context.Context, path string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, path, args...)
	command.Dir, command.Env = s.home, append(cluster.Thrift(), "HOME="+s.home, "KUBECONFIG="+s.cluster.Kubeconfig)
	cluster.Tether(command)
	return command
}

func output(command *exec.Cmd) (string, error) {
	text, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, text)
	}
	return strings.TrimSpace(string(text)), nil
}

// Process is one run of a deployer.
type Process struct {
	*Log
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

// Start runs a deployer in the background.
func Start(ctx context.Context, deployer Deployer, request Request) *Process {
	p := &Process{Log: NewLog(), done: make(chan struct{})}
	ctx, p.cancel = context.WithCancel(ctx)
	go func() {
		p.err = deployer.Run(ctx, request, p.Log)
		close(p.done)
	}()
	return p
}

// Exited reports whether the deployer has ended, and with what error.
func (p *Process) Exited() (bool, error) {
	select {
	case <-p.done:
		return true, p.err
	default:
		return false, nil
	}
}

// Stop ends the deployer if it still runs.
func (p *Process) Stop() {
	p.cancel()
	<-p.done
}
