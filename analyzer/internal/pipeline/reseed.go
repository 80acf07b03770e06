package pipeline

import (
	"context"

	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Reseeded renders the install again with other random numbers. What differs from Install is random.
func (c *Case) Reseeded(ctx context.Context) ([]*model.Object, error) {
	const unusedSeed = 100
	revision := firstRevision(c.renderer, c.client)
	revision.Seed = unusedSeed
	return c.objectsOf(ctx, revision)
}

// Renumbered renders the install again as revision 2. What differs from Install follows the revision.
func (c *Case) Renumbered(ctx context.Context) ([]*model.Object, error) {
	revision := firstRevision(c.renderer, c.client)
	revision.Number++
	return c.objectsOf(ctx, revision)
}

func (c *Case) objectsOf(ctx context.Context, revision render.Revision) ([]*model.Object, error) {
	release, err := c.renderer.Render(ctx, revision)
	if err != nil {
		return nil, err
	}
	return release.Objects, nil
}
