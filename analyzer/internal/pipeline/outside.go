package pipeline

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// printUpgrade renders an upgrade, and returns the revision that it took. Many charts refuse one unless lookup finds
// the Secret that their user brings. That Secret is there if the pods of the previous revision ran, so it is made up.
func (c *Case) printUpgrade(
	ctx context.Context, renderer *render.Renderer, revision render.Revision, previous *needs.Release,
) (*render.Release, render.Revision, error) {
	release, err := c.print(ctx, renderer, revision)
	refused, isRefusal := errors.AsType[*render.RefusedError](err)
	if !isRefusal || !revision.IsUpgrade {
		return release, revision, err
	}
	outside := previous.OutsideSecrets()
	if !slices.ContainsFunc(outside, func(secret needs.OutsideSecret) bool { return slices.Contains(refused.NotFound, secret.Ref) }) {
		return nil, revision, err
	}
	supplied := withSecrets(revision, outside, "Zq7made1Up4secretValue")
	release, failure := c.print(ctx, renderer, supplied)
	if failure != nil {
		return nil, revision, err
	}
	// A chart that copies or hashes what is made up would seem to change it in the upgrade.
	other, failure := c.print(ctx, renderer, withSecrets(revision, outside, "Xk2made9Up6otherSecretValue"))
	if failure != nil || !slices.Equal(release.Objects, other.Objects) {
		return nil, revision, err
	}
	return release, supplied, nil
}

// withSecrets lets lookup find Secrets that have one value under every key.
func withSecrets(revision render.Revision, secrets []needs.OutsideSecret, value string) render.Revision {
	revision.Cluster = slices.Clone(revision.Cluster)
	for _, secret := range secrets {
		data := map[string][]byte{}
		for _, key := range secret.Keys {
			data[key] = []byte(value)
		}
		revision.Cluster = append(revision.Cluster, &model.Object{Ref: secret.Ref, Version: "v1", API: &corev1.Secret{Data: data}})
	}
	return revision
}
