//go:build conformance

package helm

import (
	"context"
	"os/exec"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/cluster"
)

// Helm is a Helm program, cut off from the user's own settings and clusters.
type Helm struct {
	Path string
	// Home is a folder for its caches.
	Home       string
	Kubeconfig string
}

func (h Helm) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, h.Path, args...)
	command.Env = append(cluster.Thrift(), "HOME="+h.Home, "KUBECONFIG="+h.Kubeconfig)
	return command
}

// Version returns a version such as "v3.19.0".
func (h Helm) Version(ctx context.Context) (string, error) {
	output, err := h.command(ctx, "version", "--template={{.Version}}").Output()
	return strings.TrimSpace(string(output)), err
}

// Process is one run of Helm.
type Process struct {
	*Log
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

// Start runs Helm in the background.
func (h Helm) Start(ctx context.Context, args ...string) *Process {
	p := &Process{Log: NewLog(), done: make(chan struct{})}
	ctx, p.cancel = context.WithCancel(ctx)
	command := h.command(ctx, append(args, "--debug")...)
	command.Stderr = p.Log
	go func() {
		p.err = command.Run()
		close(p.done)
	}()
	return p
}

// Exited reports whether Helm has ended, and with what error.
func (p *Process) Exited() (bool, error) {
	select {
	case <-p.done:
		return true, p.err
	default:
		return false, nil
	}
}

// Stop ends Helm if it still runs.
func (p *Process) Stop() {
	p.cancel()
	<-p.done
}
