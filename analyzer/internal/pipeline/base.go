package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/internal/simulate"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Base is the release that runs today: the chart and one set of its values, before the change under review.
type Base struct {
	Name   string
	Chart  *load.Chart
	Values render.Values
	// IsSupposed says that the change adds the set of values, so that no release need run with them today.
	IsSupposed bool
}

func (c *Case) upgradesFromBase() bool {
	return c.Values.Base != nil && slices.Contains(c.config.Actions, model.Upgrade)
}

// addUpgradeFromBase also simulates the upgrade that merging the change would bring.
// A base that does not render is no fault of the change, so it is only a gap.
func (c *Case) addUpgradeFromBase(ctx context.Context) error {
	if !c.upgradesFromBase() {
		return nil
	}
	base := c.Values.Base
	if key := c.newOption(); key != "" {
		c.noteNoUpgrade(base, fmt.Errorf("they set %s, which is new", key))
		return nil
	}
	upgrade := *c
	upgrade.config.Actions = []model.Action{model.Upgrade}
	upgrade.fromBase = base.Name
	upgrade.renders = slices.Clone(c.renders)
	upgrade.histories = map[historyKey]simulate.History{}
	upgrade.renamed = nil
	upgrade.occurrences = nil
	upgrade.notices = nil
	upgrade.refusals = nil
	err := upgrade.startFrom(ctx, base)
	if err == nil {
		err = upgrade.simulate(ctx)
	}
	if err != nil {
		c.noteNoUpgrade(base, err)
		return ctx.Err()
	}
	c.raiseDroppedSecrets(upgrade.before.needs, base.Name)
	c.addGaps(upgrade.gaps...)
	c.refusals = append(c.refusals, upgrade.refusals...)
	origin := base.Name
	if base.IsSupposed {
		origin += ", if a release already has these values"
	}
	for _, o := range upgrade.occurrences {
		if base.IsSupposed && o.Severity == model.Error {
			o.Severity = model.Warning
		}
		o.Message += " (in the upgrade from " + origin + ")"
		c.occurrences = append(c.occurrences, o)
	}
	return nil
}

func (c *Case) noteNoUpgrade(base *Base, why error) {
	if base.IsSupposed {
		const format = "the upgrade from %s was not simulated with %s, as they do not fit the chart there: %v"
		c.notices = append(c.notices, fmt.Sprintf(format, base.Name, c.Values.label(), why))
		return
	}
	c.addGaps(model.UncheckedUpgrade.Gap("the upgrade from %s was not simulated: %v", base.Name, why))
}

// raiseDroppedSecrets makes a warning of the note on an absent Secret, if the base created it. Its users have had
// no reason to make it by hand.
func (c *Case) raiseDroppedSecrets(base *needs.Release, baseName string) {
	for i, o := range c.occurrences {
		mayBeBrought := o.Stall != nil && slices.Equal(o.Stall.Heuristics, []string{string(guess.OwnSecretName)})
		if mayBeBrought && o.Severity == model.Note && base.Has(o.Stall.Root().Target) {
			c.occurrences[i].Severity = model.Warning
			c.occurrences[i].Message += " (" + baseName + " does)"
		}
	}
}

// startFrom gives the case lineages of its own, whose upgrade starts from the base.
func (c *Case) startFrom(ctx context.Context, base *Base) error {
	rebased := map[*lineage]*lineage{}
	lineages := map[render.Client]*lineage{}
	for _, d := range c.config.Deployers {
		l := c.lineageOf(d)
		if rebased[l] == nil {
			before, err := c.renderBase(ctx, base, l)
			if err != nil {
				return err
			}
			rebased[l] = new(*l)
			rebased[l].before = before
		}
		lineages[d.Client] = rebased[l]
	}
	c.lineage = rebased[c.lineage]
	c.lineages = lineages
	return nil
}

func (c *Case) renderBase(ctx context.Context, base *Base, l *lineage) (*rendered, error) {
	earlier, err := c.config.newRenderer(base.Chart, base.Values, l.client.Helm)
	if err != nil {
		return nil, err
	}
	// The objects of a dependency that only the base lacks would all seem new.
	isMissingToo := func(name string) bool { return slices.Contains(l.renderer.Missing(), name) }
	if lacking := slices.DeleteFunc(earlier.Missing(), isMissingToo); len(lacking) > 0 {
		return nil, fmt.Errorf("its dependencies %s are missing; pass --fetch", strings.Join(lacking, ", "))
	}
	release, err := c.print(ctx, earlier, firstRevision(earlier, l.client))
	if err != nil {
		return nil, err
	}
	return c.read(earlier, release, baseRender)
}
