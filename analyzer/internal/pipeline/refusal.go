package pipeline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// refusal is the chart's own refusal of an upgrade from a stated release, under the deployers that render alike.
type refusal struct {
	*render.RefusedError
	scenarios []model.Scenario
}

// noteUnrenderedUpgrade makes a gap of an upgrade that does not render. It returns an error instead
// where the user has named that upgrade, and it fails for another reason than the chart's refusal.
func (c *Case) noteUnrenderedUpgrade(d *deployer.Deployer, err error) error {
	refused, isRefusal := errors.AsType[*render.RefusedError](err)
	onlyUpgrades := !slices.Contains(c.config.Actions, model.Install)
	anyUpgrade := model.UncheckedUpgrade.Gap("it does not render as an upgrade, so upgrade and rollback were not simulated: %v", err)
	switch {
	case c.fromBase != "" && slices.Contains(c.gaps, anyUpgrade):
		// The upgrade from the chart itself has failed in the same words.
	case c.fromBase != "":
		c.addGaps(model.UncheckedUpgrade.Gap("the upgrade from %s was not simulated, as it does not render: %v", c.fromBase, err))
	case c.statedUpgrade() && !isRefusal, !c.statedUpgrade() && onlyUpgrades:
		return fmt.Errorf("the upgrade: %w", err)
	default:
		c.addGaps(anyUpgrade)
	}
	if isRefusal {
		c.noteRefusal(d, refused)
	}
	return nil
}

// noteRefusingNotes keeps a refusal in NOTES.txt, which stops a real upgrade though the simulation can go on.
func (c *Case) noteRefusingNotes(ctx context.Context, d *deployer.Deployer, failure error) {
	l := c.lineageOf(d)
	refused, isRefusal := errors.AsType[*render.RefusedError](failure)
	if isRefusal && l.renderer.RenderNotes(ctx, firstRevision(l.renderer, l.client)) == nil {
		c.noteRefusal(d, refused)
	}
}

// noteRefusal keeps a refusal that a real release would meet too. A made-up upgrade, made-up values
// and a lookup of something from outside the release all leave that open.
func (c *Case) noteRefusal(d *deployer.Deployer, refused *render.RefusedError) {
	fromOutside := func(ref model.Ref) bool { return c.install.needs.Find(ref) == nil }
	uncertain := c.Values.Placeholders != nil || len(c.Missing()) > 0 || slices.ContainsFunc(refused.NotFound, fromOutside)
	if !c.statedUpgrade() || uncertain {
		return
	}
	found := refusal{RefusedError: refused}
	for _, alike := range c.config.Deployers {
		if c.historyKeyOf(alike) == c.historyKeyOf(d) {
			scenario := model.Scenario{Deployer: alike.Name, Action: model.Upgrade, Values: c.Values.Name, From: c.fromBase}
			found.scenarios = append(found.scenarios, scenario)
		}
	}
	c.refusals = append(c.refusals, found)
}

// Refusals returns a finding for each template that refuses an upgrade.
func (a *Analysis) Refusals() []model.Finding {
	var templates []string
	byTemplate := map[string]*model.Refusal{}
	for _, c := range a.Cases {
		for _, found := range c.refusals {
			if byTemplate[found.Template] == nil {
				templates = append(templates, found.Template)
				byTemplate[found.Template] = &model.Refusal{Message: found.Demand, At: found.At, Objects: c.printedBy(found.Template)}
			}
			joined := byTemplate[found.Template]
			joined.Scenarios = lists.AppendNew(joined.Scenarios, found.scenarios...)
		}
	}
	var findings []model.Finding
	for _, rule := range a.Cases[0].config.Rules {
		for _, template := range templates {
			if rule.CheckRefusal != nil {
				findings = append(findings, refusalFinding(rule, template, *byTemplate[template]))
			}
		}
	}
	return findings
}

func (c *Case) printedBy(template string) []model.Ref {
	refs := matching(c.install.Objects, func(object *model.Object) bool { return c.TemplateName(object) == template })
	if len(refs) == 0 {
		return []model.Ref{{Kind: "Release", Name: cmp.Or(c.config.Render.ReleaseName, render.DefaultReleaseName)}}
	}
	return refs
}

func refusalFinding(rule model.Rule, template string, refused model.Refusal) model.Finding {
	sum := sha256.Sum256([]byte(rule.Name + "\x00" + template))
	finding := rule.CheckRefusal(refused)
	finding.Rule = rule.Name
	finding.Fingerprint = hex.EncodeToString(sum[:12])
	finding.Location = refused.At
	finding.Scenarios = refused.Scenarios
	for _, ref := range refused.Objects {
		finding.Objects = append(finding.Objects, ref.String())
	}
	finding.Impacts = finding.ImpactsOfScenarios()
	return finding
}
