package analysis

import (
	"context"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/internal/source"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Manifest is a YAML document of a render, and the template line that prints its kind.
type Manifest struct {
	Object   model.Ref
	YAML     string
	Location model.Location
}

// Render returns the objects of an install with the first set of values, as the first deployer
// renders them. Finding a line costs a second render, so only those for which locate is true have one.
func Render(ctx context.Context, chart *load.Chart, options Options, locate func(model.Ref) bool) ([]Manifest, error) {
	config, err := options.config()
	if err != nil {
		return nil, err
	}
	config.Render.Values = config.Values[0].Values
	client := config.Deployers[0].Client
	config.Render.Helm = client.Helm
	renderer, err := render.New(chart, config.Render)
	if err != nil {
		return nil, err
	}
	release, err := renderer.Render(ctx, render.Revision{Number: 1, Seed: 1, Discovery: client.Discovery})
	if err != nil {
		return nil, err
	}
	sources := source.New(release)
	manifests := make([]Manifest, len(release.Objects))
	for i, object := range release.Objects {
		manifests[i] = Manifest{Object: object.Ref, YAML: release.Document(object)}
		if locate(object.Ref) {
			manifests[i].Location = sources.Locate(object.At("kind"))
		}
	}
	return manifests, nil
}

// Anticipate starts on the first install that Analyze will render, given the same chart and Shared options.
func Anticipate(ctx context.Context, chart *load.Chart, options Options) {
	if config, err := options.config(); err == nil {
		pipeline.Anticipate(ctx, chart, config, config.Values[0])
	}
}
