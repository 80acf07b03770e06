package remedy

import (
	"path"
	"regexp"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

var argoName = regexp.MustCompile(`(?i)argo[ -]?cd`)

// regularToHook gives stuck hooks what they need as hooks, or else makes the subject itself one.
func regularToHook(f *Fault, rs requests) []*Proposal {
	if hooks := f.peers(rs); len(hooks) > 0 {
		return f.supplyHooks(hooks)
	}
	objects := f.subjects(rs)
	stall := rs[0].occurrence.Stall
	switch {
	case stall != nil && stall.Root().Kind == model.ForDefinition:
		return f.afterDefinition(objects)
	case lists.All(objects, view.IsJob) && f.onlyUnderArgo():
		p := f.propose("have Argo CD run %s as %s", f.List(objects...), aOrMany(objects, "Sync hook"))
		p.Costs = []string{everySync}
		for _, job := range objects {
			p.Annotate(job, syncHook()...)
		}
		return p.Only()
	case lists.All(objects, func(o *model.Object) bool { return o.Kind == "Pod" }):
		p := f.propose("make %s %s", f.List(objects...), aOrMany(objects, "post-install hook"))
		p.Ask("the other pods can become ready without the work of %s", f.List(objects...))
		p.Costs = []string{"a Pod that an upgrade adds does not run, unless you add post-upgrade"}
		for _, pod := range objects {
			p.Annotate(pod, edit.Annotation{Key: edit.Hook, Value: "post-install"})
		}
		return p.Only()
	}
	return nil
}

// afterDefinition makes custom resources hooks in the one run that defines their kind. As lasting hooks, each
// upgrade would delete them.
func (f *Fault) afterDefinition(objects []*model.Object) []*Proposal {
	// What waits for one of them, as a Certificate does for its Issuer, has to follow.
	followers := lists.Filter(f.ReleaseOf(objects[0]).Objects, func(o *model.Object) bool {
		return !f.HasPods(o) && !view.IsHook(o) && !f.Contains(objects, o) &&
			slices.ContainsFunc(f.Dependencies(o), func(d *model.Object) bool {
				return f.Contains(objects, d)
			})
	})
	objects = slices.Concat(objects, followers)
	p := f.propose("make %s %s until the CRD is installed", f.List(objects...),
		aOrMany(objects, "post-install hook"))
	p.LastResort = true
	p.Ask("a rollback to revision 1 may delete %s", f.List(objects...))
	p.Catches = []string{"until the first upgrade has taken it over, helm uninstall leaves it behind"}
	var condition string
	for _, object := range objects {
		if !f.Contains(followers, object) {
			condition = "not (" + served(object) + ")"
		}
		hook := edit.Annotation{Key: edit.Hook, Value: "post-install,post-upgrade"}
		p.Add(object.At("metadata", "annotations"), hookWhile(condition, hook)...)
		labelAsManaged(p, object)
	}
	return p.Only()
}

// served is the condition on which the cluster knows an object's kind.
func served(object *model.Object) string {
	return edit.Root + `.Capabilities.APIVersions.Has "` + path.Join(object.Group, object.Version, object.Kind) + `"`
}

// firstOnInstall makes regular objects hooks in the install alone. Later revisions take them over, and so do
// existing releases. Where the hooks that need them are switched off, nothing changes.
func (f *Fault) firstOnInstall(hooks, objects []*model.Object) *Proposal {
	p := f.propose("make %s %s on install, and regular from then on", f.List(objects...),
		aOrMany(objects, "pre-install hook"))
	p.LastResort = true
	p.Catches = f.costUnder("", "helm uninstall leaves "+f.List(objects...)+" behind")
	// To Argo CD, every sync is an install.
	if f.servesArgo() || p.Mentions(argoName) {
		p.Ask("Argo CD may delete and create %s in every sync", f.List(objects...))
	}
	if argo, _ := f.selects(); argo &&
		slices.ContainsFunc(objects, func(o *model.Object) bool { return o.Kind == "ServiceAccount" }) {
		p.RejectReason = "each sync would replace the ServiceAccount, which invalidates the tokens of its pods"
	}
	weight := weighted(view.WeightOf(slices.MinFunc(hooks, view.RunsBefore)) - 1)
	for _, object := range objects {
		var lines []string
		// Revision 1 has it only as a hook, so a rollback would delete it.
		if object.Annotations[resourcePolicy] == "" {
			lines = edit.Lines(edit.Annotation{Key: resourcePolicy, Value: "keep"})
		}
		lines = append(lines, hookWhile(onInstallOnly, edit.Annotation{Key: edit.Hook, Value: "pre-install"}, weight)...)
		if f.SameChart(object, hooks[0]) {
			own, _ := p.Conditions(object.At("kind"))
			lines = edit.Under(edit.All(lists.Without(sharedConditions(p, hooks), own)...), lines...)
		}
		p.Add(object.At("metadata", "annotations"), lines...)
		labelAsManaged(p, object)
	}
	return p
}

// hookWhile returns the annotations that make an object a hook while a condition holds, and by which Helm then takes
// it over.
func hookWhile(condition string, hook ...edit.Annotation) []string {
	return edit.Under(condition, edit.Lines(append(hook, ownership()...)...)...)
}

func ownership() []edit.Annotation {
	return []edit.Annotation{
		{Key: "meta.helm.sh/release-name", Value: "{{ " + edit.Root + ".Release.Name | quote }}"},
		{Key: "meta.helm.sh/release-namespace", Value: "{{ " + edit.Root + ".Release.Namespace | quote }}"},
	}
}

func labelAsManaged(p *Proposal, object *model.Object) {
	const managedBy = "app.kubernetes.io/managed-by"
	if _, ok := object.Labels[managedBy]; !ok {
		p.Add(object.At("metadata", "labels"), managedBy+": {{ "+edit.Root+".Release.Service }}")
	}
}

// adoptHook gives a hook the metadata with which Helm adopts it as a regular object.
func adoptHook(f *Fault, rs requests) []*Proposal {
	hooks := f.subjects(rs)
	p := f.propose("give the hook %s Helm's ownership metadata", f.List(hooks...))
	for _, hook := range hooks {
		p.Annotate(hook, ownership()...)
		labelAsManaged(p, hook)
	}
	return p.Only()
}
