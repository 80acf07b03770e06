package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/simulate"
	"github.com/waitlint/waitlint/analyzer/model"
)

// This file holds what differs for manifests that are rendered already, and so show one revision.

// addRenderedUpgrade makes the manifests the upgrade, where something says what they upgrade.
func (c *Case) addRenderedUpgrade(history *simulate.History) error {
	switch dump := c.install.Dump; {
	case c.statedUpgrade():
		history.Upgrade = history.Install
	case dump.Upgrading():
		before, err := needs.Read(withOtherPods(c.install.Objects), c.origin(c.renderer, c.install.Release))
		if err != nil {
			return err
		}
		history.Before = simulate.Revision{Needs: before}
		history.Upgrade = history.Install
		c.addGaps(model.UncheckedUpgrade.Gap("revision %d is %s, so its upgrade was simulated as if only its pods were new; "+
			"for the real one, give the earlier revision with --from", dump.Revision, dump.Status))
	default:
		c.addGaps(model.UncheckedUpgrade.Gap("rendered manifests show only one revision, so upgrade and rollback " +
			"were not simulated; give the earlier one with --from"))
	}
	return nil
}

// withOtherPods returns the objects as an earlier revision has them, whose workloads an upgrade rolls.
func withOtherPods(objects []*model.Object) []*model.Object {
	objects = slices.Clone(objects)
	for i, object := range objects {
		if slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, object.Kind) {
			earlier := *object
			objects[i] = &earlier
			earlier.API = object.API.DeepCopyObject()
			if template, _ := earlier.Pod(); template != nil {
				template.Spec.Hostname += "earlier"
			}
		}
	}
	return objects
}

// discountLaterRevision takes back what the manifests of an upgrade cannot show.
func (c *Case) discountLaterRevision() {
	if !c.chart.IsRendered() || !c.statedUpgrade() && (c.install.Dump == nil || c.install.Dump.Revision < 2) {
		return
	}
	// The earlier revision is a copy of this one, so name collisions on upgrade are artefacts. Keep only stalls.
	c.occurrences = slices.DeleteFunc(c.occurrences, func(o Occurrence) bool {
		action := o.Scenario.Action
		return !c.statedUpgrade() && (action == model.Rollback || o.Stall == nil && action == model.Upgrade)
	})
	for i, o := range c.occurrences {
		// The install may have rendered the provider in another form.
		if o.Stall != nil && o.Stall.Cause == model.Missing && o.Stall.Provider != nil && o.Scenario.Action != model.Upgrade {
			c.occurrences[i].Severity = model.Note
			c.occurrences[i].Secondary = true
		}
	}
}

// checkSimulated refuses a case in which none of the actions could run.
func (c *Case) checkSimulated() error {
	hasRun := slices.ContainsFunc(slices.Collect(maps.Values(c.Runs)), func(runs []*model.Run) bool { return len(runs) > 0 })
	if hasRun || len(c.refusals) > 0 {
		return nil
	}
	if c.chart.IsRendered() && !c.statedUpgrade() {
		return fmt.Errorf("nothing was simulated: %s shows one revision, and an upgrade or a rollback takes two; "+
			"give the earlier one with --from", c.chart.Name())
	}
	return fmt.Errorf("nothing was simulated: the selected deployers support none of the actions %v", c.config.Actions)
}

// reviewInput says what rendered manifests leave unchecked, and refuses them if that is all.
func (a *Analysis) reviewInput() error {
	c := a.Cases[0]
	if c.config.From != nil && c.config.From.IsRendered() {
		a.Notices = lists.AppendNew(a.Notices, missingHalf(c.before, "the earlier revision")...)
	}
	if !c.chart.IsRendered() {
		return nil
	}
	a.Notices = lists.AppendNew(a.Notices, missingHalf(c.install, "the input")...)
	var unread model.Gaps
	if declared := matching(c.install.Objects, declaresRelease); len(declared) > 0 {
		unread = append(unread, model.UnreadPart.Gap(
			"the releases that it only declares (%s) were not rendered; check those with `waitlint releases`", firstOf(declared)))
	}
	if owners := c.install.AbsentOwners; len(owners) > 0 {
		unread = append(unread, model.UnreadPart.Gap(
			"it has pods without the workloads that own them (%s); add those, as `kubectl get all` does",
			firstOf(owners)))
	}
	hasPods := func(object *model.Object) bool {
		template, _ := object.Pod()
		return template != nil
	}
	a.Gaps = append(a.Gaps, unread...)
	if len(unread) > 0 && len(a.Problems) == 0 && !slices.ContainsFunc(c.install.Objects, hasPods) {
		return fmt.Errorf("there is nothing to simulate: %s", unread.Reason())
	}
	return nil
}

// missingHalf knows that `helm get manifest` leaves the hooks out, and `helm get hooks` all else.
func missingHalf(r *rendered, what string) []string {
	fromHelm := func(object *model.Object) bool {
		return object.Labels["app.kubernetes.io/managed-by"] == "Helm" || r.NamedSource(object) != ""
	}
	hooks := matching(r.Objects, func(object *model.Object) bool { return object.Annotations["helm.sh/hook"] != "" })
	switch {
	case r.Dump != nil:
	case len(hooks) == 0 && slices.ContainsFunc(r.Objects, fromHelm):
		return []string{what + " has no hooks; if it is from `helm get manifest` or kubectl, the hooks are missing, " +
			"so add the output of `helm get hooks`"}
	case len(hooks) > 0 && len(hooks) == len(r.Objects):
		return []string{what + " has only hooks; if it is from `helm get hooks`, add the output of `helm get manifest`"}
	}
	return nil
}

func declaresRelease(object *model.Object) bool {
	return slices.Contains([]string{
		"HelmRelease.helm.toolkit.fluxcd.io", "HelmRelease.helm.fluxcd.io",
		"Kustomization.kustomize.toolkit.fluxcd.io", "Kustomization.kustomize.config.k8s.io",
		"Application.argoproj.io", "ApplicationSet.argoproj.io", "HelmChart.helm.cattle.io",
	}, object.Kind+"."+object.Group)
}

func matching(objects []*model.Object, fits func(*model.Object) bool) []model.Ref {
	var refs []model.Ref
	for _, object := range objects {
		if fits(object) {
			refs = append(refs, object.Ref)
		}
	}
	return refs
}

func firstOf(refs []model.Ref) string {
	first := strings.TrimSuffix(refs[0].String(), "/")
	if len(refs) > 1 {
		return fmt.Sprintf("%s and %d more", first, len(refs)-1)
	}
	return first
}
