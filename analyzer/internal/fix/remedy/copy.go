package remedy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

const copySuffix = "-hook"

var (
	// randomCall matches the template functions that give another result in each call.
	randomCall = regexp.MustCompile(
		`\b(rand(Alpha|AlphaNum|Numeric|Ascii|Bytes|Int)|uuidv4|genPrivateKey|gen\w*(CA|Cert)\w*)\b`)
	// identityUser matches the secret drivers, injectors and database proxies that log in as the pod's account.
	identityUser = regexp.MustCompile(
		`secrets-store\.csi|vault\.hashicorp\.com|workload\.identity|serviceAccountToken:|(cloud-?sql|alloydb-auth)-proxy`)
	// annotationsWord matches the field, and the values and helpers that fill it.
	annotationsWord = regexp.MustCompile(`(?i)annotations`)
)

// supplyHooks has the regular objects that hooks need there in time. It never makes them hooks for good:
// an existing release would delete them as objects that have left its manifest.
func (f *Fault) supplyHooks(hooks []*model.Object) []*Proposal {
	regular := f.Needed(hooks, func(o *model.Object) bool { return !view.IsHook(o) && !view.HasArgoHook(o) })
	if len(regular) == 0 {
		return nil
	}
	p := f.propose("%s", f.copyTitle(hooks, regular))
	if active := lists.Filter(regular, func(o *model.Object) bool { return !view.IsPassive(o) }); len(active) > 0 {
		p.Title = fmt.Sprintf("give %s hook copies of what it needs", f.List(hooks...))
		p.RejectReason = fmt.Sprintf("it also needs %s, which cannot be copied as a hook", active[0])
		return p.Only()
	}
	onInstall := slices.ContainsFunc(f.Occurrences, func(o pipeline.Occurrence) bool {
		return o.Scenario.Action == model.Install
	})
	var unseen []string
	for _, hook := range lists.Filter(hooks, func(*model.Object) bool { return onInstall }) {
		if servers := f.Servers(hook); len(servers) > 0 {
			p.RejectReason = fmt.Sprintf("%s also names %s, which does not exist yet either", f.List(hook), servers[0])
			return p.Only()
		}
		if named := f.NamedServers(hook); len(named) > 0 {
			unseen = append(unseen,
				fmt.Sprintf("%s does not call %s, which it names and which does not exist yet on install", f.List(hook),
					named[0]))
		}
	}
	for _, binding := range lists.Filter(regular, bindsOnlyGroups) {
		unseen = append(unseen,
			fmt.Sprintf("%s gets its rights from %s, which is for a whole group", f.List(hooks...), binding))
	}
	f.copyAll(p, hooks, regular, false)
	proposals := p.Only()
	if onInstall && !f.onlyUnderArgo() {
		if slices.ContainsFunc(regular, func(o *model.Object) bool { return o.Kind == "ServiceAccount" }) {
			proposals = append(proposals, f.copiesOnInstall(hooks, regular))
		}
		proposals = append(proposals, f.firstOnInstall(hooks, regular))
	}
	for _, p := range proposals {
		p.Questions = append(slices.Clip(unseen), p.Questions...)
	}
	return proposals
}

func (f *Fault) copyTitle(hooks, copied []*model.Object) string {
	return fmt.Sprintf("give %s a hook copy of %s", f.List(hooks...), f.List(copied...))
}

// bindsOnlyGroups reports whether an object is a binding that names no account.
func bindsOnlyGroups(object *model.Object) bool {
	_, subjects := bound(object)
	return len(subjects) > 0 && lists.All(subjects, func(s rbacv1.Subject) bool { return s.Kind == rbacv1.GroupKind })
}

// copiesOnInstall gives hooks their copies in the install alone. An upgrade then still has the account to which users
// may have given a cloud role, and an install could not succeed before.
func (f *Fault) copiesOnInstall(hooks, regular []*model.Object) *Proposal {
	p := f.propose("%s", f.copyTitle(hooks, regular)+" on install")
	p.LastResort = true
	p.Quiet = true
	f.copyAll(p, hooks, regular, true)
	return p
}

// copier points the references of hooks, and those between the copies, at the copies.
type copier struct {
	*Fault
	// originals finds an object by the names that lead to it.
	originals map[model.Ref]*model.Object
	// when holds the conditions on which the hooks are rendered as hooks.
	when []string
}

func (f *Fault) copyAll(p *Proposal, hooks, regular []*model.Object, installOnly bool) {
	c := &copier{Fault: f, originals: map[model.Ref]*model.Object{}, when: sharedConditions(p, hooks)}
	for _, object := range regular {
		c.originals[model.Ref{Kind: object.Kind, Name: object.Name}] = object
		p.MayDrop = append(p.MayDrop, f.Names.Of(object.Ref))
		for _, made := range f.Provisions(object) {
			c.originals[model.Ref{Kind: made.Creates.Kind, Name: made.Creates.Name}] = object
			p.MayDrop = append(p.MayDrop, made.Creates)
		}
	}
	annotations := annotationsBefore(p, hooks)
	if installOnly {
		c.when = append(c.when, onInstallOnly)
		if i := slices.IndexFunc(annotations, func(a edit.Annotation) bool { return a.Key == edit.Hook }); i >= 0 {
			annotations[i].Value = "pre-install"
		}
	}
	for _, hook := range hooks {
		c.redirect(p.Draft, hook, nil)
		if p.TakesEventsFromValues(hook) {
			p.Ask("no values give %s other hook events, in which the copy would not exist", hook)
		}
	}
	// What is named after a hook and serves nothing else needs no regular twin, only the new name.
	dedicated := lists.All(regular, func(o *model.Object) bool {
		return strings.HasPrefix(o.Name, hooks[0].Name) && !f.UsedElsewhere(o, slices.Concat(hooks, regular))
	})
	var copied []*model.Object
	for _, object := range regular {
		own, _ := p.Conditions(object.At("kind"))
		if len(own)+len(c.when) > 0 && !slices.Equal(p.Subchart(object), p.Subchart(hooks[0])) {
			p.Refuse("%s and %s are in two charts, whose conditions mean different things", object, hooks[0])
		}
		makeHook := func(d *edit.Draft) {
			d.Append(object.At("metadata", "name"), object.Name, copySuffix)
			c.redirect(d, object, c.when)
			d.Annotate(object, annotations...)
			if _, has := object.Annotations[deployer.ArgoWave]; has &&
				!slices.ContainsFunc(annotations, func(a edit.Annotation) bool { return a.Key == deployer.ArgoWave }) {
				d.Annotate(object, inWave(waveOf(hooks[0])-1))
			}
		}
		if condition := edit.All(lists.Without(c.when, own)...); condition == "" && dedicated {
			makeHook(p.Draft)
		} else {
			comment := "A copy for hooks, which run while the regular " + object.Kind + " does not exist."
			p.Copy(object, comment, condition, func(d *edit.Draft) {
				makeHook(d)
				c.trim(d, object, hooks)
			})
			copied = append(copied, object)
			if p.Spells(object, randomCall) {
				p.Ask("no values make the chart generate %s at random, since its copy would then hold other data",
					object)
			}
		}
		if object.Kind == "ServiceAccount" {
			f.heedIdentity(p, object, hooks, installOnly && !f.servesArgo())
		}
	}
	if len(copied) == 0 {
		p.Title = "make " + f.List(regular...) + " " + aOrMany(regular, "hook") + " with a lower weight and a new name"
		return
	}
	p.Costs = append(p.Costs, "a later change to "+f.List(copied...)+" has to be made in the copy too")
	p.Check = func(edited *view.View) string { return unlikeCopy(edited, copied) }
}

// heedIdentity deals with a cloud role, which trusts an account by its name. An account that takes annotations
// from the values, and has no rights in the cluster, is there for little else. That matters less if upgrades keep it.
func (f *Fault) heedIdentity(p *Proposal, account *model.Object, hooks []*model.Object, keptInUpgrades bool) {
	mayHaveRole := p.Spells(account, annotationsWord)
	hasRights := len(view.Bindings(f.ReleaseOf(account), account.Ref)) > 0
	switch {
	case len(account.Annotations) > 0, slices.ContainsFunc(hooks, f.showsIdentity),
		mayHaveRole && !hasRights && !keptInUpgrades:
		p.Ask("what is granted to %s outside the chart, such as a cloud role, is granted to its copy too", account)
	case mayHaveRole:
		p.Catches = append(p.Catches,
			fmt.Sprintf("a cloud role that users give to %s has to trust the name %s too", account, account.Name+copySuffix))
	}
}

// showsIdentity reports whether a pod has something that presents its account to a service outside the cluster.
func (f *Fault) showsIdentity(pod *model.Object) bool {
	return identityUser.MatchString(f.Case.Manifest(pod))
}

// redirect adds the suffix to an object's references, on the condition that the copy is rendered, beyond those that
// are given.
func (c *copier) redirect(d *edit.Draft, object *model.Object, given []string) {
	for _, r := range references(object) {
		original := c.originals[model.Ref{Kind: r.kind, Name: r.name}]
		if original == nil {
			continue
		}
		rendered, complete := d.Conditions(original.At("kind"))
		if !complete && original != object {
			d.Refuse("waitlint cannot tell with which values %s is rendered", original)
		}
		here, _ := d.Conditions(r.site)
		suffix := copySuffix
		further := lists.Without(lists.AppendNew(rendered, c.when...), append(here, given...))
		if condition := edit.All(further...); condition != "" {
			suffix = "{{ if " + condition + " }}" + copySuffix + "{{ end }}"
		}
		d.Append(r.site, r.name, suffix)
	}
}

// sharedConditions returns what holds wherever one of the objects is rendered as it is now.
func sharedConditions(p *Proposal, objects []*model.Object) []string {
	var shared []string
	for i, object := range objects {
		site := object.At("kind")
		if view.IsHook(object) && len(p.OtherHooks(object)) == 0 {
			site = object.AtAnnotation(edit.Hook)
		}
		if own, _ := p.Conditions(site); i == 0 {
			shared = own
		} else {
			shared = lists.Without(shared, lists.Without(shared, own))
		}
	}
	return shared
}

// annotationsBefore makes an object a hook that is there whenever one of these hooks runs, and gone afterwards.
func annotationsBefore(p *Proposal, hooks []*model.Object) []edit.Annotation {
	var events, phases []string
	wave := waveOf(hooks[0])
	waved := false
	for _, hook := range hooks {
		events = lists.AppendNew(events, writtenEvents(hook)...)
		for _, other := range p.OtherHooks(hook) {
			if strings.Contains(other, "{{") {
				p.Refuse("with other values, %s runs in other actions", hook)
			}
			events = lists.AppendNew(events, strings.Split(strings.ReplaceAll(other, " ", ""), ",")...)
		}
		if view.HasArgoHook(hook) {
			phases = lists.AppendNew(phases, hook.Annotations[deployer.ArgoHook])
		}
		wave = min(wave, waveOf(hook))
		waved = waved || view.HasArgoHook(hook) || hook.Annotations[deployer.ArgoWave] != ""
	}
	var annotations []edit.Annotation
	if len(events) > 0 {
		annotations = []edit.Annotation{
			{Key: edit.Hook,
				Value: strings.Join(events,
					",")}, weighted(view.WeightOf(slices.MinFunc(hooks,
				view.RunsBefore)) - 1), {Key: edit.Policy, Value: replacing + "," + deleting},
		}
	}
	if len(phases) > 0 {
		annotations = append(annotations, edit.Annotation{Key: deployer.ArgoHook, Value: strings.Join(phases, ",")},
			edit.Annotation{Key: deployer.ArgoPolicy, Value: "BeforeHookCreation,HookSucceeded"})
	}
	if waved {
		annotations = append(annotations, inWave(wave-1))
	}
	return annotations
}

// unlikeCopy names an object whose copy holds other data, as one with a random password does.
func unlikeCopy(v *view.View, originals []*model.Object) string {
	for _, release := range v.Case.Releases() {
		for _, object := range originals {
			ref := object.Ref
			original := release.Find(ref)
			ref.Name += copySuffix
			if copied := release.Find(ref); original != nil && copied != nil && !view.HasDataOf(original, copied) {
				return fmt.Sprintf("the copy of %s would hold other data, as its template generates that at random",
					object)
			}
		}
	}
	return ""
}
