package remedy

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// initContainer moves the containers of a Job into the one workload that needs its work.
func initContainer(f *Fault, rs requests) []*Proposal {
	jobs := f.subjects(rs)
	if len(jobs) != 1 || !view.IsJob(jobs[0]) || len(f.MovingTogether(jobs)) > 1 || !onInstall(jobs[0]) {
		return nil
	}
	job := jobs[0]
	sharesClaim := func(o *model.Object) bool {
		return slices.ContainsFunc(view.ClaimsOf(o), func(claim string) bool {
			return slices.Contains(view.ClaimsOf(job), claim)
		})
	}
	hosts := f.peers(rs)
	if len(hosts) == 0 {
		hosts = lists.Filter(f.Dependents(job), func(o *model.Object) bool {
			return sharesClaim(o) || view.SharesImage(o, job)
		})
	}
	// Where the application's own pods are among the Job's servers, the one that is left is not the one that needs
	// the work.
	if len(hosts) != 1 ||
		slices.ContainsFunc(f.Servers(job), func(o *model.Object) bool {
			return view.SharesImage(o, job)
		}) || !f.canHost(hosts[0], job) {
		return nil
	}
	host := hosts[0]
	p := f.propose("do the work of %s in an init container of %s", f.List(job), host)
	p.Ask("the work of %s can run whenever a pod starts, and in several pods at once", f.List(job))
	// A hook that lacks only settings can stay first.
	p.LastResort = rs[0].Peer == nil && !sharesClaim(host) && len(f.Servers(job)) == 0
	when, complete := p.Conditions(job.At("kind"))
	if !complete {
		p.Refuse("waitlint cannot tell with which values %s is rendered", job)
	}
	given, _ := p.Conditions(host.At("kind"))
	condition := edit.All(lists.Without(when, given)...)
	f.moveContainers(p, job, host, condition)
	f.moveVolumes(p, job, host, condition)
	p.RemoveDocument(job)
	return p.Only()
}

// canHost reports whether a Job's containers would run in a workload's pods as they do now.
func (f *Fault) canHost(workload, job *model.Object) bool {
	own, _ := job.Pod()
	other, _ := workload.Pod()
	if other == nil || !f.IsWorkload(workload) || len(own.Spec.Containers) != 1 ||
		!slices.Equal(f.Editable().Subchart(job), f.Editable().Subchart(workload)) {
		return false
	}
	ownRights := len(view.Bindings(f.ReleaseOf(job),
		model.Ref{Kind: "ServiceAccount", Name: own.Spec.ServiceAccountName})) > 0
	return !f.Contains(f.Servers(job), workload) &&
		!slices.ContainsFunc(f.NamedServers(job), func(server *model.Object) bool {
			return f.Contains(f.Backends(server), workload)
		}) &&
		(!ownRights || own.Spec.ServiceAccountName == other.Spec.ServiceAccountName) &&
		(own.Spec.SecurityContext == nil || reflect.DeepEqual(own.Spec.SecurityContext, other.Spec.SecurityContext))
}

// moveContainers puts the Job's containers first among the init containers, in the place of those that only waited
// for the Job.
func (f *Fault) moveContainers(p *Proposal, job, host *model.Object, condition string) {
	var waiting []view.Container
	for _, o := range f.Occurrences {
		if o.Stall == nil {
			continue
		}
		if c, ok := view.ContainerAt(o.Stall.Root().At); ok && c.Site.Object == host && o.Stall.Root().Explicit &&
			f.onlyWaits(c) {
			// With other values, a wait for a store may have another provider, while the Job is gone for good.
			if condition == "" || o.Stall.Root().Target == job.Ref {
				waiting = append(waiting, c)
			}
		}
	}
	taken := func(name string) bool {
		return slices.ContainsFunc(view.Containers(host), func(c view.Container) bool { return c.Name == name })
	}
	var moved [][]string
	for _, c := range view.Containers(job) {
		name := ""
		if taken(c.Name) {
			name = job.Name[strings.LastIndex(job.Name, "-")+1:] + "-" + strconv.Itoa(len(moved)+1)
		}
		moved = append(moved, p.Item(c.Site, "name", name))
	}
	_, path := host.Pod()
	p.AddItems(host.At(path.Key("spec", "initContainers")...), condition, moved...)
	for _, c := range waiting {
		p.RemoveItem(c.Site)
	}
}

func (f *Fault) moveVolumes(p *Proposal, job, host *model.Object, condition string) {
	own, from := job.Pod()
	other, to := host.Pod()
	var moved [][]string
	for i, volume := range own.Spec.Volumes {
		switch same := slices.IndexFunc(other.Spec.Volumes,
			func(v corev1.Volume) bool { return v.Name == volume.Name }); {
		case !slices.Contains(mounted(job), volume.Name):
		case same < 0:
			moved = append(moved, p.Item(job.At(from.Key("spec", "volumes").Index(i)...), "", ""))
		case !reflect.DeepEqual(other.Spec.Volumes[same], volume):
			p.Refuse("%s has another volume named %s", host, volume.Name)
		}
	}
	if len(moved) > 0 {
		p.AddItems(host.At(to.Key("spec", "volumes")...), condition, moved...)
	}
}
