// Package analyzer finds the waits on which a Helm chart would hang, without a cluster.
package analyzer

import (
	"context"
	"errors"
)

// Analyze renders and simulates a chart. An error means that it could not be checked.
func Analyze(ctx context.Context, chart *Chart, options Options) (*Result, error) {
	return nil, errors.ErrUnsupported
}

// Deployers lists the names that Options.Deployers takes.
func Deployers() []string { return []string{"helm3", "helm4", "flux", "terraform", "argocd"} }
