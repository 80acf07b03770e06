package pipeline

import (
	"context"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/render"
)

// Begin renders only the install, for a caller that may not want to pay for the rest.
func Begin(ctx context.Context, chart *load.Chart, config Config, values Values) (*Case, error) {
	c := newCase(chart, config, values)
	if err := c.renderInstalls(ctx, func(*lineage) {}); err != nil {
		return nil, err
	}
	return c, nil
}

// Finish renders the upgrades of a case from Begin, and simulates it.
func (c *Case) Finish(ctx context.Context) (*Analysis, error) {
	if err := c.simulate(ctx); err != nil {
		return nil, err
	}
	return &Analysis{Cases: []*Case{c}, Problems: gather(c.occurrences), Notices: c.notices, Gaps: c.gaps}, nil
}

// Renders counts the renders so far, failed ones too.
func (c *Case) Renders() int { return c.attempts }

// Missing lists the enabled dependencies that are absent.
func (c *Case) Missing() []string { return c.renderer.Missing() }

// InstallNeeds returns the plans of the install render.
func (c *Case) InstallNeeds() *needs.Release { return c.install.needs }

// RenderNotes costs one render, and fails where the chart's NOTES.txt refuses the values.
func (c *Case) RenderNotes(ctx context.Context) error {
	return c.renderer.RenderNotes(ctx, render.Revision{Number: 1, Seed: 1})
}

// Anticipate starts on the install that Begin will render, given the same chart and a Shared config.
func Anticipate(ctx context.Context, chart *load.Chart, config Config, values Values) {
	client := config.Deployers[0].Client
	// Begin reports the failure.
	if renderer, err := config.newRenderer(chart, values.Values, client.Helm); err == nil {
		renderer.Anticipate(ctx, firstRevision(renderer, client))
	}
}
