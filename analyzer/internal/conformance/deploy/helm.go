//go:build conformance

package deploy

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

type helm struct {
	sandbox
	path, version string
}

func openHelm(ctx context.Context, box sandbox, name string) (*helm, error) {
	path, err := cluster.Program(name)
	if err != nil {
		return nil, err
	}
	version, err := output(box.command(ctx, path, "version", "--template={{.Version}}"))
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(version, "v"+strings.TrimPrefix(name, "helm")+".") {
		return nil, fmt.Errorf("%s is Helm %s, and no %s", path, version, name)
	}
	return &helm{box, path, version}, nil
}

func (h *helm) Version() string { return h.version }

func (h *helm) Run(ctx context.Context, r Request, log io.Writer) error {
	args := []string{string(r.Action), r.Release, "--namespace=" + r.Release, fmt.Sprintf("--timeout=%ds", timeoutSeconds), "--debug"}
	switch r.Action {
	case trial.Install, trial.Upgrade:
		args = append(args, r.Chart, "--values="+r.Values)
	case trial.Rollback:
		args = append(args, "1")
	}
	if r.Action == trial.Upgrade {
		args = append(args, "--reset-values")
	}
	if r.Mode != trial.NoWait {
		args = append(args, "--wait")
	}
	if r.Mode == trial.WaitForJobs && r.Action != trial.Uninstall {
		args = append(args, "--wait-for-jobs")
	}
	command := h.command(ctx, h.path, args...)
	command.Stderr = log
	return command.Run()
}
