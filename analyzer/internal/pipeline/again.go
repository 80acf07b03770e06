package pipeline

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/simulate"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Releases returns the needs of each of the case's renders, the install first.
func (c *Case) Releases() []*needs.Release {
	releases := make([]*needs.Release, len(c.renders))
	for i, r := range c.renders {
		releases[i] = r.needs
	}
	return releases
}

// TemplateName returns Helm's name for the template of an object, or "" if the case has no such object.
func (c *Case) TemplateName(object *model.Object) string {
	for _, r := range c.renders {
		if from, ok := r.Source(object); ok {
			return from.Output.Template.Name
		}
	}
	return ""
}

// Manifest returns the YAML document that was printed for an object.
func (c *Case) Manifest(object *model.Object) string {
	for _, r := range c.renders {
		if from, ok := r.Source(object); ok {
			return from.Output.Text[from.Start:from.End]
		}
	}
	return ""
}

// Joined returns one analysis of the values of this one and of another.
func (a *Analysis) Joined(other *Analysis) *Analysis {
	joined := &Analysis{Cases: slices.Concat(a.Cases, other.Cases)}
	var occurrences []Occurrence
	for _, c := range joined.Cases {
		occurrences = append(occurrences, c.occurrences...)
	}
	joined.Problems = gather(occurrences)
	return joined
}

// Under returns what other deployers would make of the same chart. It renders only what they would render differently.
func (a *Analysis) Under(ctx context.Context, deployers []*deployer.Deployer, actions []model.Action) ([]*Problem, error) {
	return a.again(ctx, func(_ int, c *Case) {
		c.config.Deployers = deployers
		c.config.Actions = actions
	})
}

// UpgradeFrom returns what happens when a release of another analysis, with the same values,
// is upgraded to this chart. It renders only where a lookup would find something else in that release.
func (a *Analysis) UpgradeFrom(ctx context.Context, earlier *Analysis) ([]*Problem, error) {
	return a.again(ctx, func(i int, c *Case) {
		c.config.Actions = []model.Action{model.Upgrade}
		done := map[historyKey]bool{}
		for _, d := range c.config.Deployers {
			alike := c.historyKeyOf(d)
			history, exists := c.histories[alike]
			if !exists || done[alike] {
				continue
			}
			done[alike] = true
			start := cmp.Or(earlier.Cases[i].lineages[alike.lineage], earlier.Cases[i].lineage)
			history.Before = simulate.Revision{Needs: start.before.needs}
			history.Next = simulate.Revision{}
			history.Upgrade = c.upgradeOver(ctx, d, start.before, history.Upgrade)
			c.histories[alike] = history
		}
	})
}

// upgradeOver returns the upgrade as it renders over another release, if its templates look up what differs there.
// That is how a chart keeps the old value of an immutable field.
func (c *Case) upgradeOver(
	ctx context.Context, d *deployer.Deployer, before *rendered, upgrade simulate.Revision,
) simulate.Revision {
	own := *c.lineageOf(d)
	differs := func(object *model.Object) bool {
		same := own.before.needs.Find(object.Ref)
		return own.renderer.LookedUp(object.Ref) && (same == nil || !reflect.DeepEqual(same.Manifest, object.Manifest))
	}
	if d.RendersAsInstall || upgrade.Needs == nil || !slices.ContainsFunc(before.Objects, differs) {
		return upgrade
	}
	own.before = before
	over := *c
	over.lineage = &own
	over.lineages = nil
	_, revision, err := over.renderUpgrade(ctx, d, before, 2)
	if err != nil {
		return upgrade
	}
	c.renders = over.renders
	return revision
}

// again simulates changed copies of the cases.
func (a *Analysis) again(ctx context.Context, change func(int, *Case)) ([]*Problem, error) {
	var occurrences []Occurrence
	for i, original := range a.Cases {
		c := *original
		c.renders = slices.Clone(c.renders)
		c.histories = maps.Clone(c.histories)
		c.notices = nil
		c.gaps = nil
		c.renamed = nil
		c.occurrences = nil
		change(i, &c)
		if err := c.simulate(ctx); err != nil {
			return nil, err
		}
		occurrences = append(occurrences, c.occurrences...)
	}
	return gather(occurrences), nil
}
