package check

import (
	"context"
	"errors"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// explainFailure excuses a subchart that fails with its own values, if it renders under an umbrella of the same repository.
func (r Request) explainFailure(ctx context.Context, err error) model.Gap {
	gap := GapOf(err)
	_, inTemplate := errors.AsType[*render.TemplateError](err)
	_, refused := errors.AsType[*render.RefusedError](err)
	usersValues := slices.ContainsFunc(r.Values, func(set model.Values) bool { return !set.Placeholders })
	if !inTemplate && !refused || usersValues || r.Declared != nil || r.Edited != nil {
		return gap
	}
	var catalog repo.Catalog
	chart := repo.At(r.Chart.Path)
	for _, use := range catalog.Uses(chart) {
		if r.rendersUnder(ctx, use, catalog.Siblings(use.Parent)) {
			return model.NeedsUmbrella.Excuse("it renders only under its umbrella chart %s",
				repo.Relative(chart.Repo, use.Parent.Real))
		}
	}
	return gap
}

// rendersUnder reports whether a parent renders with the subchart switched on.
func (r Request) rendersUnder(ctx context.Context, use repo.Use, siblings []string) bool {
	parent, err := load.Open(use.Parent.Real, load.Options{
		Root: use.Parent.Repo, Siblings: siblings, HelmCache: r.Chart.Options.HelmCache,
		AllowMissingDeps: true, Download: r.download(ctx),
	})
	if err != nil {
		return false
	}
	values := render.Values{Set: use.Switches, Lenient: true}
	renderer, err := render.New(parent, render.Config{Values: values})
	if err != nil || slices.Contains(renderer.Missing(), use.Name) {
		return false
	}
	_, err = renderer.Render(ctx, render.Revision{Number: 1, Seed: 1})
	return err == nil
}
