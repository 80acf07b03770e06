package simulate

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Release is a release of a cluster, with its install.
type Release struct {
	*model.Member
	// Needs is nil for a release with no objects, and for one whose objects are Unknown.
	Needs   *needs.Release
	Unknown bool
	Config  Config

	manifest *deployer.Manifest
	// applied holds what the install applies, and upFront the objects whose kinds it looks up before all else.
	applied []model.Placement
	upFront map[*model.Object]bool
	// demands holds the needs that only other releases meet.
	demands []*demand
	// metEarly holds those that a release meets before the tool starts.
	metEarly []*demand
	// whole is the release that this one is a part of, or this one.
	whole *Release
}

// demand is a need of one release, and the ways in which others meet it.
type demand struct {
	release   *Release
	waiter    model.Placement
	need      *needs.Need
	suppliers []supplier
}

type supplier struct {
	release *Release
	needs.Provider
}

func (d *demand) isDefinition() bool { return d.need.Kind() == model.ForDefinition }

func (d *demand) isMetEarlyBy(s supplier) bool {
	return s.release.Bootstrap == model.Installed || s.release.Bootstrap == model.DefinitionsInstalled && d.isDefinition()
}

// deferred reports whether a kind is looked up only when its object is applied.
func (d *demand) deferred() bool { return d.release.SkipsDryRun || !d.release.upFront[d.waiter.Object] }

// internal reports whether the need is met within one apply, which is no matter between releases.
func (d *demand) internal() bool {
	return slices.ContainsFunc(d.suppliers, func(s supplier) bool { return s.release.whole == d.release.whole })
}

func (d *demand) crossing(to supplier) model.ReleaseEdge {
	waiter := &pod{owner: &instance{Placement: d.waiter}, plan: d.release.Needs.Plan(d.waiter.Object)}
	wait := (&world{}).view(waiter, d.need)
	provider := to.Object
	for _, via := range to.Via {
		if via.Kind == d.need.Target.Kind {
			provider = via
		}
	}
	return model.ReleaseEdge{From: d.release.Member, To: to.release.Member, Wait: &wait, Provider: provider}
}

// indexKey is where to look for the releases that may meet a need.
type indexKey struct {
	destination string
	model.Ref
}

// indexKeyOf files a definition under its group, as its plural is a guess, and a pod under its namespace.
func indexKeyOf(t *Release, ref model.Ref) indexKey {
	switch ref.Kind {
	case kube.DefinitionKind:
		_, ref.Name, _ = strings.Cut(ref.Name, ".")
	case "Pod":
		ref.Name = ""
	}
	return indexKey{t.Destination, ref.WithoutGroup()}
}

// connect finds, for each release, the needs that it leaves to the others.
func connect(releases []*Release) {
	index := map[indexKey][]*Release{}
	for _, t := range releases {
		t.whole = t
		t.demands = nil
		t.metEarly = nil
	}
	for _, t := range releases {
		for _, part := range t.Parts {
			releases[part].whole = t
		}
		t.readInstall()
		for _, ref := range t.offers() {
			anyName := model.Ref{Kind: ref.Kind, Namespace: ref.Namespace}
			for _, key := range []indexKey{indexKeyOf(t, ref), indexKeyOf(t, anyName)} {
				if listed := index[key]; len(listed) == 0 || listed[len(listed)-1] != t {
					index[key] = append(listed, t)
				}
			}
		}
	}
	for _, t := range releases {
		for _, placement := range t.applied {
			for _, need := range t.unmet(placement.Object) {
				d := &demand{release: t, waiter: placement, need: need}
				for _, other := range index[indexKeyOf(t, need.Target)] {
					d.suppliers = append(d.suppliers, other.suppliers(need)...)
				}
				switch {
				case len(d.suppliers) == 0 || t.OnlyProvides:
				case slices.ContainsFunc(d.suppliers, d.isMetEarlyBy):
					t.metEarly = append(t.metEarly, d)
				case slices.ContainsFunc(d.suppliers, func(s supplier) bool { return !s.release.OnlyProvides }):
					t.demands = append(t.demands, d)
				}
			}
		}
	}
}

func (t *Release) readInstall() {
	if t.Needs == nil {
		return
	}
	t.manifest = t.Config.Deployer.Read(t.Needs)
	t.applied = nil
	t.upFront = map[*model.Object]bool{}
	for _, step := range t.Config.Deployer.Steps(deployer.Install, t.Config.Flags, nil, t.manifest) {
		for _, item := range step.Items {
			switch step.Kind {
			case deployer.Apply:
				t.applied = append(t.applied, item.Placement)
			case deployer.Resolve:
				t.upFront[item.Object] = true
			}
		}
	}
}

// offers returns the names of all that the install applies, brings about or gives a permission to.
func (t *Release) offers() []model.Ref {
	var refs []model.Ref
	for _, placement := range t.applied {
		plan := t.Needs.Plan(placement.Object)
		refs = append(refs, placement.Object.Ref)
		if binding, isBinding := kube.ReadBinding(placement.Object); isBinding {
			refs = append(refs, binding.Subjects...)
		}
		if plan.HasPods() {
			refs = append(refs, model.Ref{Kind: "Pod", Namespace: placement.Object.Namespace})
		}
		for _, milestone := range plan.Milestones {
			if gives := milestone.Gives; gives != nil && gives.Creates.Name != "" {
				refs = append(refs, gives.Creates)
			}
		}
	}
	return refs
}

// unmet returns the needs of an object for which its own release has no provider.
func (t *Release) unmet(object *model.Object) []*needs.Need {
	plan := t.Needs.Plan(object)
	all := []*needs.Need{plan.Definition}
	for _, milestone := range plan.Milestones {
		all = append(all, milestone.Need)
	}
	return slices.DeleteFunc(all, func(need *needs.Need) bool {
		return need == nil || !need.Traits().CrossesReleases || need.SkippedIfAbsent || need.Evidence < model.Indicated ||
			t.Config.hasAnyway(need.Target) || len(t.providers(need)) > 0
	})
}

func (t *Release) providers(need *needs.Need) []needs.Provider {
	return slices.DeleteFunc(slices.Clone(t.Needs.Providers(need)), func(provider needs.Provider) bool {
		return t.Config.Deployer.LeavesOut(provider.Object, t.manifest)
	})
}

func (t *Release) suppliers(need *needs.Need) []supplier {
	var found []supplier
	for _, provider := range t.providers(need) {
		if provider.Evidence >= model.Indicated && !provider.Speculative {
			found = append(found, supplier{t, provider})
		}
	}
	return found
}
