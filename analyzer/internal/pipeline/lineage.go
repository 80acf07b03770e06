package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// lineage is where the revisions of a release start, for the deployers that render its install alike.
// A case has several only if the chart touches a difference between them, such as one of Helm 3 and Helm 4.
type lineage struct {
	client render.Client
	// renderer is that of the chart under test. earlier is that of the release to upgrade from, or nil.
	renderer, earlier *render.Renderer
	// before is the revision that the upgrade starts from, which is the install unless the user names another.
	install, before *rendered
	// toHelm4 is set for a lineage of Helm 3, if a deployer has Helm 4.
	toHelm4 render.Difference
}

// lineageOf returns a deployer's lineage. One that was not selected gets the first.
func (c *Case) lineageOf(d *deployer.Deployer) *lineage {
	return cmp.Or(c.lineages[d.Client], c.lineage)
}

// renderInstalls gives each deployer a lineage. Where the chart renders only for some deployers,
// the others are taken out of the case and leave a gap. It calls starting before it renders a lineage that can join no other.
func (c *Case) renderInstalls(ctx context.Context, starting func(*lineage)) error {
	var clients []render.Client
	for _, d := range c.config.Deployers {
		clients = lists.AppendNew(clients, d.Client)
	}
	// Helm 3 comes first, since its renderer can tell whether Helm 4 needs one of its own.
	slices.SortStableFunc(clients, func(a, b render.Client) int { return cmp.Compare(a.Helm, b.Helm) })
	starter := lineageStarter{Case: c, starting: starting, hasHelm4: clients[len(clients)-1].Helm == render.Helm4}
	failures := map[render.Client]error{}
	var failure error
	for _, client := range clients {
		l, err := starter.start(ctx, client)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failures[client] = err
			failure = moreUseful(failure, err)
			continue
		}
		c.lineage = cmp.Or(c.lineage, l)
		c.lineages[client] = l
	}
	if c.lineage == nil {
		return failure
	}
	for _, client := range clients {
		if err := failures[client]; err != nil {
			c.dropDeployers(client, err)
		}
	}
	return nil
}

// moreUseful picks one of two failures. Helm 4's comes later, and is the better one where a chart needs that Helm.
// But a refusal says what to set, and placeholders may get past it.
func moreUseful(earlier, later error) error {
	_, earlierIsRefusal := errors.AsType[*render.RefusedError](earlier)
	_, laterIsRefusal := errors.AsType[*render.RefusedError](later)
	if earlierIsRefusal && !laterIsRefusal {
		return earlier
	}
	return later
}

func (c *Case) dropDeployers(client render.Client, err error) {
	var names []string
	var kept []*deployer.Deployer
	for _, d := range c.config.Deployers {
		if d.Client == client {
			names = append(names, d.Name)
		} else {
			kept = append(kept, d)
		}
	}
	c.config.Deployers = kept
	c.addGaps(model.UncheckedDeployer.Gap(
		"it was not simulated under %s, where it does not render with %s (%v); if that is intended, "+
			"choose others with --deployer",
		strings.Join(names, " and "), client.Helm, err))
}

// lineageStarter renders the first revisions of a case, and shares what it can between them.
type lineageStarter struct {
	*Case
	starting func(*lineage)
	hasHelm4 bool
	// tried holds the lineages so far that have a renderer, whether or not they rendered.
	tried []triedLineage
}

type triedLineage struct {
	*lineage
	err error
}

func (s *lineageStarter) start(ctx context.Context, client render.Client) (*lineage, error) {
	l := &lineage{client: client}
	// alike holds the lineages that this one can join if it prints what they do.
	var alike []*lineage
	for _, other := range s.tried {
		difference := other.toHelm4
		if other.client.Helm == client.Helm {
			difference = render.NoDifference
		}
		if difference == render.NoDifference {
			if other.client.Discovery == client.Discovery || s.chart.IsRendered() {
				return other.lineage, other.err
			}
			l.renderer = other.renderer
			l.earlier = other.earlier
			l.toHelm4 = other.toHelm4
		}
		if difference != render.InFeatures && other.err == nil {
			alike = append(alike, other.lineage)
		}
	}
	if l.renderer == nil {
		if err := s.addRenderers(l); err != nil {
			return nil, err
		}
	}
	if len(alike) == 0 {
		s.starting(l)
	}
	joined, err := s.renderFirst(ctx, l, alike)
	if joined != nil {
		return joined, nil
	}
	s.tried = append(s.tried, triedLineage{l, err})
	return l, err
}

func (s *lineageStarter) addRenderers(l *lineage) error {
	var err error
	l.renderer, err = s.config.newRenderer(s.chart, s.Values.Values, l.client.Helm)
	if err != nil {
		return err
	}
	if s.statedUpgrade() {
		values := cmp.Or(s.config.FromValues, &s.Values.Values)
		l.earlier, err = s.config.newRenderer(cmp.Or(s.config.From, s.chart), *values, l.client.Helm)
		if err != nil {
			return earlierError(err)
		}
	}
	if s.hasHelm4 && l.client.Helm == render.Helm3 {
		l.toHelm4 = l.renderer.DifferenceToHelm4()
		if l.earlier != nil {
			l.toHelm4 = max(l.toHelm4, l.earlier.DifferenceToHelm4())
		}
	}
	return nil
}

// renderFirst fills in the first revisions of a lineage, or else returns one of the others that has the same.
func (s *lineageStarter) renderFirst(ctx context.Context, l *lineage, others []*lineage) (joined *lineage, err error) {
	install, err := s.print(ctx, l.renderer, firstRevision(l.renderer, l.client))
	if err != nil {
		return nil, explainFailure(l.renderer, err)
	}
	before := install
	if l.earlier != nil {
		before, err = s.print(ctx, l.earlier, firstRevision(l.earlier, l.client))
		if err != nil {
			return nil, earlierError(err)
		}
	}
	for _, other := range others {
		if install.PrintsLike(other.install.Release) && before.PrintsLike(other.before.Release) {
			return other, nil
		}
	}
	l.install, err = s.read(l.renderer, install, installRender)
	if err != nil {
		return nil, err
	}
	s.addNotices(l)
	l.before = l.install
	if l.earlier != nil {
		l.before, err = s.read(l.earlier, before, earlierRender)
		if err != nil {
			return nil, earlierError(err)
		}
	}
	return nil, nil
}

func earlierError(err error) error { return fmt.Errorf("the release to upgrade from: %w", err) }

func (c *Case) addNotices(l *lineage) {
	c.notices = lists.AppendNew(c.notices, l.renderer.Notices()...)
	for _, object := range l.install.Objects {
		if object.Version == "" {
			const notice = " has no apiVersion, so the cluster will refuse it; it was simulated as if it had one"
			c.notices = lists.AppendNew(c.notices, object.String()+notice)
		}
	}
}

func (c *Config) newRenderer(chart *load.Chart, values render.Values, helm render.Helm) (*render.Renderer, error) {
	config := c.Render
	config.Values = values
	config.Helm = helm
	if c.Shared {
		return render.Shared(chart, config)
	}
	return render.New(chart, config)
}

// firstRevision is the install. A deployer that asks the cluster has applied crds/ by then, and sees its definitions.
func firstRevision(renderer *render.Renderer, client render.Client) render.Revision {
	revision := render.Revision{Number: 1, Seed: 1, Discovery: client.Discovery}
	if client.Discovery == render.AsksCluster {
		revision.Cluster = renderer.CRDs()
		revision.Served = renderer.CRDs()
	}
	return revision
}
