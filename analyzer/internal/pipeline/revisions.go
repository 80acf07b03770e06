package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/internal/simulate"
	"github.com/waitlint/waitlint/analyzer/internal/source"
	"github.com/waitlint/waitlint/analyzer/internal/switches"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Case is a chart under one set of values.
type Case struct {
	Values Values
	// Runs holds, for each deployer, the runs in which every need counted.
	Runs map[*deployer.Deployer][]*model.Run

	chart  *load.Chart
	config Config
	// lineages holds one for each way in which a deployer runs Helm. The embedded one is the first.
	*lineage
	lineages map[render.Client]*lineage
	// renders holds every render, the install first.
	renders []*rendered
	// fromBase names the base, in the copy of a case that upgrades from there.
	fromBase string
	// histories is keyed by historyKey: one render serves every deployer that renders alike.
	histories map[historyKey]simulate.History
	// finders holds one for each renderer, which its renders share.
	finders map[*render.Renderer]*switches.Finder
	// renamed is filled when StableRef is first asked.
	renamed map[model.Ref]model.Ref
	// attempts counts the renders, failed ones too.
	attempts    int
	occurrences []Occurrence
	refusals    []refusal
	gaps        model.Gaps
	notices     []string
}

// historyKey is shared by the deployers that render every revision alike.
type historyKey struct {
	// lineage is the client of their lineage.
	lineage   render.Client
	discovery render.Discovery
}

func (c *Case) historyKeyOf(d *deployer.Deployer) historyKey {
	return historyKey{c.lineageOf(d).client, d.Client.Discovery}
}

type rendered struct {
	*render.Release
	kind    renderKind
	needs   *needs.Release
	sources *source.Map
}

// renderKind says which revision a render is.
type renderKind int

const (
	installRender renderKind = iota
	upgradeRender
	// earlierRender is the release to upgrade from, and baseRender the one before the change under review.
	earlierRender
	baseRender
)

// isUnderTest is false for a release that only precedes the chart under test.
func (r *rendered) isUnderTest() bool { return r.kind == installRender || r.kind == upgradeRender }

func newCase(chart *load.Chart, config Config, values Values) *Case {
	return &Case{
		Values:    values,
		chart:     chart,
		config:    config,
		lineages:  map[render.Client]*lineage{},
		histories: map[historyKey]simulate.History{},
		finders:   map[*render.Renderer]*switches.Finder{},
	}
}

// Deployers returns those for which the chart renders.
func (c *Case) Deployers() []*deployer.Deployer { return c.config.Deployers }

func (c *Case) statedUpgrade() bool {
	return c.config.From != nil || c.config.FromValues != nil || c.fromBase != ""
}

// print renders a revision, and counts that.
func (c *Case) print(ctx context.Context, r *render.Renderer, revision render.Revision) (*render.Release, error) {
	c.attempts++
	return r.Render(ctx, revision)
}

// read finds the needs of a render, and adds it to the case.
func (c *Case) read(renderer *render.Renderer, release *render.Release, kind renderKind) (*rendered, error) {
	r := &rendered{Release: release, kind: kind, sources: source.New(release)}
	if r.isUnderTest() {
		c.addGaps(release.Gaps()...)
	}
	var err error
	r.needs, err = needs.Read(release.Objects, c.origin(renderer, release))
	if malformed := (*needs.AnnotationError)(nil); errors.As(err, &malformed) {
		at := r.sources.Locate(malformed.At)
		return nil, fmt.Errorf("%s:%d: %w", at.File, at.Line, err)
	}
	c.renders = append(c.renders, r)
	return r, err
}

func (c *Case) origin(renderer *render.Renderer, release *render.Release) needs.Origin {
	return needs.Origin{
		Naming: guess.Naming{
			Release: cmp.Or(c.config.Render.ReleaseName, render.DefaultReleaseName), Chart: release.ChartName,
			MadeUp: c.config.Render.ReleaseName == "" && !c.chart.IsRendered(), Umbrella: c.config.Umbrella,
			Disabled: renderer.Disabled(), Values: sync.OnceValues(renderer.Given),
			OnlyDefaults: sync.OnceValue(renderer.OnlyDefaults),
			EmptyKeys:    sync.OnceValue(renderer.EmptyKeys), Switches: c.switchesOf(renderer, release),
		},
		Namespace: renderer.Namespace(), Incomplete: len(renderer.Missing()) > 0, LookedUp: renderer.LookedUp,
		CRDs: release.CRDs(), APIVersions: c.config.Render.APIVersions, Knowledge: c.config.Knowledge,
		Scripts: c.config.Scripts,
	}
}

// switchesOf returns nil for rendered manifests, which have no templates.
func (c *Case) switchesOf(renderer *render.Renderer, release *render.Release) func(model.Ref) []guess.Switch {
	if renderer.OfManifests() {
		return nil
	}
	if c.finders[renderer] == nil {
		c.finders[renderer] = switches.New(release)
	}
	return c.finders[renderer].Find
}

// Install returns the objects of the install render.
func (c *Case) Install() []*model.Object { return c.install.Objects }

// Sources returns the source map of the render that an object is from.
func (c *Case) Sources(object *model.Object) *source.Map {
	for _, r := range c.renders {
		if r.sources.Owns(object) {
			return r.sources
		}
	}
	return c.install.sources
}

func (c *Case) history(ctx context.Context, d *deployer.Deployer) (simulate.History, error) {
	history, ok := c.histories[c.historyKeyOf(d)]
	if ok {
		return history, nil
	}
	history.Install.Needs = c.lineageOf(d).install.needs
	history.Before.Needs = c.lineageOf(d).before.needs
	switch {
	case !c.needsUpgrade():
	case c.chart.IsRendered():
		if err := c.addRenderedUpgrade(&history); err != nil {
			return history, err
		}
	default:
		if failure := c.addUpgrades(ctx, d, &history); failure != nil {
			if err := cmp.Or(ctx.Err(), c.noteUnrenderedUpgrade(d, failure)); err != nil {
				return history, err
			}
		}
	}
	c.histories[c.historyKeyOf(d)] = history
	return history, nil
}
