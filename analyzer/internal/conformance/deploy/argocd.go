//go:build conformance

package deploy

import (
	"bytes"
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

const (
	// driverModule is relative to the folder of the tests.
	driverModule = "argosync"
	engineModule = "github.com/argoproj/gitops-engine"
)

// argoCD renders a chart as Argo CD does, and hands the objects to its sync engine.
type argoCD struct {
	helm          *helm
	path, version string
}

// openArgoCD builds the driver, which takes minutes the first time.
func openArgoCD(ctx context.Context, box sandbox) (*argoCD, error) {
	helm, err := openHelm(ctx, box, trial.Helm3)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(box.home, driverModule)
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-C", driverModule, "-ldflags=-s -w", "-o", path)); err != nil {
		return nil, err
	}
	version, err := output(exec.CommandContext(ctx, "go", "list", "-C", driverModule, "-m", engineModule))
	return &argoCD{helm, path, filepath.Base(version)}, err
}

func (a *argoCD) Version() string { return a.version }

// Run syncs, whatever the action: a rollback is a sync of the earlier chart.
func (a *argoCD) Run(ctx context.Context, r Request, log io.Writer) error {
	groups, err := a.helm.cluster.APIs.ServerGroups()
	if err != nil {
		return err
	}
	render := a.helm.command(ctx, a.helm.path, "template", r.Release, r.Chart, "--namespace="+r.Release, "--values="+r.Values,
		"--include-crds", "--kube-version="+trial.KubeVersion, "--api-versions="+strings.Join(metav1.ExtractGroupVersions(groups), ","))
	render.Stderr = log
	manifests, err := render.Output()
	if err != nil {
		return err
	}
	sync := a.helm.command(ctx, a.path, r.Release)
	sync.Stdin, sync.Stderr = bytes.NewReader(manifests), log
	return sync.Run()
}
