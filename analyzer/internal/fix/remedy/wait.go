package remedy

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

func changeWait(f *Fault, rs requests) []*Proposal {
	stall := rs[0].occurrence.Stall
	switch {
	case stall.Root().Kind == model.ForProbePort:
		return f.probeByNumber(stall.Root())
	case rs[0].Peer != nil:
		return f.rightName(stall.Root(), rs[0].Peer)
	case stall.Cause == model.Missing:
		return slices.Concat(f.rightPort(stall.Root()), f.followRelease(stall.Root()), f.waitWithTarget(stall.Root()))
	case stall.Cause == model.Removed:
		return f.followRename(stall.Root(), stall.Provider.Object)
	case stall.Cause == model.Loop && len(stall.Waits) == 1:
		return f.reachOwnPod(stall.Root())
	}
	return nil
}

// rightName has a wait name the object of the release that it nearly names.
func (f *Fault) rightName(wait model.Wait, meant *model.Object) []*Proposal {
	wrong := wait.Target
	p := f.propose("wait for %s instead of %q", meant, wrong.Name)
	p.Advice = p.Title
	spelling, ok := p.Expression(meant.At("metadata", "name"))
	if !ok {
		p.Refuse("the name of %s cannot be built in another template", meant)
	}
	for _, site := range f.retarget(p, wait, spelling) {
		askIfConfigurable(p, site, wrong.Name)
	}
	return p.Only()
}

// retarget respells the name of a wait's target wherever its waiters have it, and returns those places.
func (f *Fault) retarget(p *Proposal, wait model.Wait, spelling string) []model.Site {
	sites := mentions(f.referrers(f.ReleaseOf(wait.Waiter.Object), wait.Target), wait.Target)
	for _, site := range sites {
		p.Respell(site, wait.Target.Name, spelling)
	}
	return sites
}

// followRelease puts the release's name in the place of one that a wait spells out, as in "shop-db". The chart
// then works under any release name, also where an operator makes the target.
func (f *Fault) followRelease(wait model.Wait) []*Proposal {
	release := f.ReleaseOf(wait.Waiter.Object)
	spelt, rest, hasPrefix := strings.Cut(wait.Target.Name, "-")
	if !hasPrefix || release.Find(wait.Target) != nil || strings.HasPrefix(wait.Target.Name, f.ReleaseName+"-") {
		return nil
	}
	meant := wait
	meant.Target.Name = f.ReleaseName + "-" + rest
	p := f.propose("wait for %s with the release's name instead of %q", meant.Target, spelt)
	isConfigurable := func(site model.Site) bool { return p.IsConfigurable(site, wait.Target.Name) }
	if slices.ContainsFunc(f.retarget(p, wait, "{{ $.Release.Name }}-"+rest), isConfigurable) {
		return nil
	}
	p.Check = func(edited *view.View) string { return f.stillUnmet(meant, edited) }
	return p.Only()
}

// followRename has a wait name the Service that an upgrade brings with the selector of one that it takes away.
func (f *Fault) followRename(wait model.Wait, gone *model.Object) []*Proposal {
	selector, selects := kube.ServiceSelector(gone)
	for _, release := range f.Case.Releases() {
		for _, object := range release.Objects {
			other, alsoSelects := kube.ServiceSelector(object)
			isNew := f.ReleaseOf(gone).Find(object.Ref) == nil
			if selects && alsoSelects && isNew && other.String() == selector.String() {
				return f.rightName(wait, object)
			}
		}
	}
	return nil
}

// askIfConfigurable asks before an address that users can set gives way to a fixed one.
func askIfConfigurable(p *Proposal, site model.Site, printed string) {
	if p.IsConfigurable(site, printed) {
		p.Ask("no values give the wait of %s another address, such as that of an outside server", site.Object)
	}
}

// waitWithTarget renders the init containers that only wait for an absent object on the condition that
// the object has: its own, or that of the subchart which it belongs to.
func (f *Fault) waitWithTarget(root model.Wait) []*Proposal {
	waiter := root.Waiter.Object
	if f.ReleaseOf(waiter).Find(root.Target) != nil {
		return nil
	}
	p := f.propose("wait for %s only where it is rendered", root.Target)
	condition, ok := p.ConditionOf(root.Target, waiter)
	if !ok && len(p.Subchart(waiter)) == 0 {
		condition, ok = p.SubchartSwitch(root.Target.Name)
		p.Title = fmt.Sprintf("wait for %s only while its subchart is enabled", root.Target)
	}
	if !ok {
		return nil
	}
	p.MayDrop = []model.Ref{root.Target}
	p.Costs = []string{"with an external replacement, the pod no longer waits for it"}
	for _, wait := range f.Uses(f.ReleaseOf(waiter), root.Target) {
		c, ok := view.ContainerAt(wait.At)
		if !ok || !f.onlyWaits(c) || !f.SameChart(wait.By, waiter) {
			return nil
		}
		p.ItemIf(c.Site, condition)
		// The rights with which it looked go with the wait.
		p.MayDrop = append(p.MayDrop, kube.Account(wait.By))
	}
	return p.Only()
}

// reachOwnPod has a container of a lone pod reach its neighbour directly, and not through their Service.
func (f *Fault) reachOwnPod(wait model.Wait) []*Proposal {
	const loopback = "127.0.0.1"
	waiter := wait.Waiter.Object
	c, ok := view.ContainerAt(wait.At)
	if !ok || c.Init || wait.Target.Kind != "Service" || waiter.Kind != "StatefulSet" || f.Plan(waiter).Replicas != 1 {
		return nil
	}
	p := f.propose("have container %q of %s reach its own pod at %s", c.Name, waiter, loopback)
	p.MayDrop = []model.Ref{wait.Target}
	p.Ask("the Service's port stays the container's, and there is one replica")
	for _, t := range view.Texts(waiter) {
		if inside, _ := view.ContainerAt(t.Site); inside.Name == c.Name && view.HasName(t.Value, wait.Target.Name) {
			if strings.Contains(t.Value, wait.Target.Name+".") || strings.Contains(t.Value, "."+wait.Target.Name) ||
				strings.Contains(t.Value, "\n") {
				return nil
			}
			t.Site.Text = wait.Target.Name
			p.Respell(t.Site, wait.Target.Name, loopback)
		}
	}
	return p.Only()
}

// onlyWaits reports whether nothing is lost with an init container but its wait: it writes to no volume, and sets
// nothing up.
func (f *Fault) onlyWaits(c view.Container) bool {
	pod, _ := c.Site.Object.Pod()
	inside := func(site model.Site) bool {
		return site.Object == c.Site.Object && view.ContainerNamed(site) == c.Name
	}
	writes := slices.ContainsFunc(c.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return !mount.ReadOnly && slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
			return v.Name == mount.Name && v.ConfigMap == nil && v.Secret == nil
		})
	})
	return c.Init && !writes && !slices.ContainsFunc(f.Provisions(c.Site.Object), func(p *needs.Provision) bool {
		return inside(p.At)
	})
}
