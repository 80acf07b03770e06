package remedy

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

func changeReference(f *Fault, rs requests) []*Proposal {
	stall := rs[0].occurrence.Stall
	if target := f.ReleaseOf(stall.Root().Waiter.Object).Find(stall.Root().Target); target != nil &&
		stall.Cause == model.Missing {
		return f.rightKey(target)
	}
	if meant := rs[0].Peer; meant != nil {
		return f.correctReference(stall.Root(), meant)
	}
	p := f.propose("")
	var dropped []string
	for _, r := range rs {
		wait := r.occurrence.Stall.Root()
		if !f.dropReference(p, wait) {
			return nil
		}
		dropped = lists.AppendNew(dropped, wait.Target.String())
		p.MayDrop = append(p.MayDrop, f.Names.Of(wait.Target))
	}
	p.Title = "drop the reference to " + view.InWords(dropped) + ", which " + f.List(f.subjects(rs)...) +
		" does not use"
	return p.Only()
}

// correctReference makes a reference and the object that it nearly names agree. The object gets the other name if
// nothing else uses it, or if users can set the reference.
func (f *Fault) correctReference(wait model.Wait, meant *model.Object) []*Proposal {
	var wrong, right []reference
	for _, object := range f.ReleaseOf(wait.Waiter.Object).Objects {
		for _, r := range references(object) {
			if r.leadsTo(wait.Target) {
				wrong = append(wrong, r)
			} else if r.leadsTo(meant.Ref) {
				right = append(right, r)
			}
		}
	}
	if len(wrong) == 0 {
		return nil
	}
	respell := func(p *Proposal, like model.Site, sites ...reference) *Proposal {
		spelling, ok := p.Expression(like)
		if !ok {
			p.Refuse("the name in %s cannot be built in another template", like.Object)
		}
		for _, r := range sites {
			p.Respell(r.site, r.name, spelling)
		}
		return p
	}
	name := meant.At("metadata", "name")
	point := respell(f.propose("refer to %s instead of %q", meant, wait.Target.Name), name, wrong...)
	// The API accepts no object under a name with capitals, so nobody can have made that one.
	if view.HoldsData(meant) && len(validation.IsDNS1123Subdomain(wait.Target.Name)) == 0 {
		point.Ask("no release has its data in a %s that was created by hand", wait.Target)
	}
	// A value such as existingSecret both switches the object off and gives the reference another name.
	conditions, _ := point.Conditions(meant.At("kind"))
	isConfigurable := slices.ContainsFunc(wrong, func(r reference) bool { return point.IsConfigurable(r.site, r.name) })
	mayBeOverridden := isConfigurable && len(conditions) > 0
	if mayBeOverridden {
		point.Ask("nobody disables %s in order to use an existing object", meant)
	}
	isEasierToPoint := len(right) > 0 || len(wrong) == 1
	if isEasierToPoint && !mayBeOverridden || !view.IsPassive(meant) {
		return point.Only()
	}
	point.LastResort = true
	rename := f.propose("rename %s to %q, the name that the reference uses", meant, wait.Target.Name)
	respell(rename, wrong[0].site, append(right, reference{site: name, name: meant.Name})...)
	return []*Proposal{rename, point}
}

// dropReference takes out a volume that no container mounts, or an account that has no rights and no settings.
func (f *Fault) dropReference(p *Proposal, wait model.Wait) bool {
	waiter := wait.Waiter.Object
	release := f.ReleaseOf(wait.Waiter.Object)
	pod, path := waiter.Pod()
	if pod == nil || wait.Explicit {
		return false
	}
	spec := waiter.At(path.Key("spec")...)
	if account := release.Find(wait.Target); account != nil && account.Kind == "ServiceAccount" {
		api, typed := account.API.(*corev1.ServiceAccount)
		hasSettings := typed && len(account.Annotations)+len(api.ImagePullSecrets)+len(api.Secrets) > 0
		if !typed || hasSettings || len(view.Bindings(release, account.Ref)) > 0 {
			return false
		}
		p.Remove(spec, "serviceAccountName", "serviceAccount")
		p.Ask("%s needs no cloud role or pull secret that users give to %s", waiter, account)
		// With other values, the account may be one that has such things.
		conditions, _ := p.Conditions(account.At("kind"))
		p.LastResort = p.LastResort || len(conditions) > 0
		return true
	}
	for i, volume := range pod.Spec.Volumes {
		site := spec.Key("volumes", strconv.Itoa(i))
		leads := false
		volumeReferences(volume, site, func(kind, name string, _ model.Site, _ ...string) {
			leads = leads || kind == wait.Target.Kind && name == wait.Target.Name
		})
		if leads && !slices.Contains(mounted(waiter), volume.Name) {
			p.RemoveItem(site)
			return true
		}
	}
	return false
}

// mounted returns the names of the volumes that an object's containers use.
func mounted(object *model.Object) []string {
	var names []string
	for _, c := range view.Containers(object) {
		for _, mount := range c.VolumeMounts {
			names = append(names, mount.Name)
		}
		for _, device := range c.VolumeDevices {
			names = append(names, device.Name)
		}
	}
	return names
}
