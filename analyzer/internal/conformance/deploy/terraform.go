//go:build conformance

package deploy

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

//go:embed release.tf
var configuration []byte

// terraform is OpenTofu with the Helm provider. All releases share one configuration, each with a state of its own.
type terraform struct {
	sandbox
	path, version string
}

func openTerraform(ctx context.Context, box sandbox) (*terraform, error) {
	path, err := cluster.Program("tofu")
	if err != nil {
		return nil, err
	}
	provider, err := cluster.Program("terraform-provider-helm")
	if err != nil {
		return nil, err
	}
	plugins := filepath.Join(box.home, "plugins")
	folder := filepath.Join(plugins, "localhost", "conformance", "helm", "1.0.0", runtime.GOOS+"_"+runtime.GOARCH)
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return nil, err
	}
	if err := os.Symlink(provider, filepath.Join(folder, "terraform-provider-helm")); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(box.home, "release.tf"), configuration, 0o600); err != nil {
		return nil, err
	}
	if _, err := output(box.command(ctx, path, "init", "-no-color", "-plugin-dir="+plugins)); err != nil {
		return nil, err
	}
	version, err := output(box.command(ctx, path, "version"))
	version, _, _ = strings.Cut(version, "\n")
	return &terraform{box, path, version + ", " + filepath.Base(provider)}, err
}

func (t *terraform) Version() string { return t.version }

func (t *terraform) Run(ctx context.Context, r Request, log io.Writer) error {
	verb := "apply"
	if r.Action == trial.Uninstall {
		verb = "destroy"
	}
	traffic := newTraffic(log)
	tap := t.cluster.Tap(func(request *http.Request) { traffic.observe(request, time.Now()) }, log)
	defer tap.Close()
	command := t.command(ctx, t.path, verb, "-auto-approve", "-no-color", "-input=false", "-state="+r.Release+".tfstate",
		"-var=kubeconfig="+t.cluster.Kubeconfig, "-var=host="+tap.URL, "-var=release="+r.Release,
		"-var=chart="+r.Chart, "-var=chart_version="+r.Version, "-var=values="+r.Values,
		fmt.Sprint("-var=wait=", r.Mode != trial.NoWait), fmt.Sprint("-var=wait_for_jobs=", r.Mode == trial.WaitForJobs),
		fmt.Sprint("-var=timeout=", timeoutSeconds))
	command.Stderr = log
	return command.Run()
}
