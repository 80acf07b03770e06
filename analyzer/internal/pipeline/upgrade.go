package pipeline

import (
	"context"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/internal/simulate"
	"github.com/waitlint/waitlint/analyzer/model"
)

func (c *Case) needsUpgrade() bool {
	return slices.ContainsFunc(c.config.Actions, func(a model.Action) bool { return a != model.Install && a != model.Uninstall })
}

// upgradeRevision is a later revision as a deployer renders it, without what the cluster holds by then.
// The first one goes to the chart as it is if the release before it is stated, and else to a made-up next version.
func upgradeRevision(d *deployer.Deployer, renderer *render.Renderer, number int, stated bool) render.Revision {
	revision := render.Revision{Number: 1, Bump: number - 1, Seed: uint64(number), Discovery: d.Client.Discovery}
	if stated {
		revision.Bump--
	}
	if !d.RendersAsInstall {
		revision.Number = number
		revision.IsUpgrade = true
		revision.Notes = stated && number == 2 && renderer.NotesMayRefuseUpgrade()
	}
	return revision
}

// anticipateUpgrades starts on the upgrades of a lineage beside its install, on cores that would be idle.
func (c *Case) anticipateUpgrades(ctx context.Context, l *lineage) {
	if c.config.Busy || !c.needsUpgrade() || c.chart.IsRendered() || l.renderer.MayDefineKinds() {
		return
	}
	first := slices.IndexFunc(c.config.Deployers, func(d *deployer.Deployer) bool { return d.Client == l.client })
	anticipate := func(stated bool) {
		revision := upgradeRevision(c.config.Deployers[first], l.renderer, 2, stated)
		revision.Served = l.renderer.CRDs()
		l.renderer.Anticipate(ctx, revision)
	}
	anticipate(c.statedUpgrade())
	if c.upgradesFromBase() {
		anticipate(true)
	}
}

func (c *Case) addUpgrades(ctx context.Context, d *deployer.Deployer, history *simulate.History) error {
	before := c.lineageOf(d).before
	upgrade, revision, err := c.renderUpgrade(ctx, d, before, 2)
	if err != nil {
		return err
	}
	history.Upgrade = revision
	history.Next = simulate.Revision{Needs: upgrade.needs}
	if c.fromBase != "" {
		// The upgrades after this one are those of the chart from itself.
		history.Next = simulate.Revision{}
		return nil
	}
	meetsItself := func(object *model.Object) bool { return d.MeetsItself(object, before.needs.Find(object.Ref)) }
	if c.statedUpgrade() || slices.ContainsFunc(upgrade.Objects, meetsItself) {
		if _, next, err := c.renderUpgrade(ctx, d, upgrade, 3); err == nil {
			history.Next = next
		} else {
			history.Next = simulate.Revision{}
		}
	}
	return ctx.Err()
}

func (c *Case) renderUpgrade(
	ctx context.Context, d *deployer.Deployer, previous *rendered, number int,
) (*rendered, simulate.Revision, error) {
	l := c.lineageOf(d)
	revision := upgradeRevision(d, l.renderer, number, c.statedUpgrade())
	isMadeUp := revision.Bump > 0
	revision.Served = append([]*model.Object{}, simulate.Leftovers(l.before.needs, d)...)
	if previous != l.before {
		// That revision was an upgrade, which may have left its crds/ out.
		wasLeftOut := func(object *model.Object) bool {
			return !d.UpgradesCRDs() && slices.Contains(previous.needs.CRDs, object)
		}
		leftovers := slices.DeleteFunc(simulate.Leftovers(previous.needs, d), wasLeftOut)
		revision.Served = append(revision.Served, leftovers...)
	}
	if revision.IsUpgrade {
		revision.Cluster = revision.Served
	}
	release, revision, err := c.printUpgrade(ctx, l.renderer, revision, previous.needs)
	var inNotes error
	if err != nil && revision.Notes {
		inNotes = err
	}
	if err != nil && (isMadeUp || revision.Notes) {
		revision.Bump = 0
		revision.Notes = false
		release, revision, err = c.printUpgrade(ctx, l.renderer, revision, previous.needs)
	}
	if err != nil {
		return nil, simulate.Revision{}, err
	}
	next, err := c.read(l.renderer, release, upgradeRender)
	if err != nil {
		return nil, simulate.Revision{}, err
	}
	c.noteRefusingNotes(ctx, d, inNotes)
	result := simulate.Revision{Needs: next.needs}
	if isMadeUp {
		result.Bump = c.supposeOthers(ctx, d, madeUpUpgrade{l.renderer, revision, previous, next})
	}
	return next, result, nil
}
