// Command argosync runs one sync of Argo CD's engine, as the application controller would.
//
//	argosync NAMESPACE < manifests.yaml
//
// It takes the cluster from $KUBECONFIG, and says on standard error when it works and when it waits.
// It is a module of its own because the engine pins an old Kubernetes.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/argoproj/gitops-engine/pkg/sync"
	"github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"github.com/argoproj/gitops-engine/pkg/utils/tracing"
	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	pollInterval = 500 * time.Millisecond
	// waveDelay is the default of ARGOCD_SYNC_WAVE_DELAY.
	waveDelay = 2 * time.Second
)

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	if len(os.Args) != 2 {
		return errors.New("usage: argosync NAMESPACE < manifests.yaml")
	}
	manifests, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	app, err := newApplication(os.Getenv("KUBECONFIG"), os.Args[1], manifests)
	if err != nil {
		return err
	}
	op := operation{app: app, started: metav1.Now()}
	for seen := ""; !op.phase.Completed(); time.Sleep(pollInterval) {
		live, err := app.liveObjects(ctx)
		if err != nil {
			return err
		}
		// The engine would do nothing new in a state that it has seen.
		state := fmt.Sprint(resourceVersions(live), op.message, op.results)
		if state == seen {
			continue
		}
		seen = state
		fmt.Fprintln(os.Stderr, "deployer works")
		if err := op.step(sync.Reconcile(app.targets, live, app.namespace, app)); err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, "deployer waits:", op.message)
	}
	return op.failure()
}

// operation is what Argo CD keeps in an application's status between the steps of a sync.
type operation struct {
	app     *application
	started metav1.Time
	phase   common.OperationPhase
	message string
	results []common.ResourceSyncResult
}

func (o *operation) step(resources sync.ReconciliationResult) error {
	kubectl := &kube.KubectlCmd{Log: logr.Discard(), Tracer: tracing.NopTracer{}}
	engine, cleanUp, err := sync.NewSyncContext("", resources, o.app.config, o.app.config, kubectl, o.app.namespace, nil,
		sync.WithLogr(logr.Discard()),
		sync.WithInitialState(o.phase, o.message, o.results, o.started),
		// Validation parses the whole OpenAPI document at each step, and has no bearing on order.
		sync.WithManifestValidation(false),
		sync.WithSyncWaveHook(func(_ common.SyncPhase, _ int, last bool) error {
			if !last {
				time.Sleep(waveDelay)
			}
			return nil
		}))
	if err != nil {
		return err
	}
	defer cleanUp()
	engine.Sync()
	o.phase, o.message, o.results = engine.GetState()
	return nil
}

func (o *operation) failure() error {
	if o.phase.Successful() {
		return nil
	}
	for _, result := range o.results {
		if result.Status == common.ResultCodeSyncFailed || result.HookPhase.Completed() && !result.HookPhase.Successful() {
			return fmt.Errorf("sync of %s/%s failed: %s", result.ResourceKey.Kind, result.ResourceKey.Name, result.Message)
		}
	}
	return errors.New(o.message)
}
