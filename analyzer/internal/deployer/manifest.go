package deployer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Manifest is a render's objects, as one deployer sorts them.
type Manifest struct {
	AnnotationMistakes []model.AnnotationMistake

	release        *needs.Release
	regular, hooks []role
	// crds holds the definitions of the crds/ folders, where the deployer treats those apart.
	crds []*model.Object
	byID map[model.Ref]*model.Object
	// repeats holds the regular objects whose name an earlier one has.
	repeats []model.Repeat
}

// Read sorts a render's objects into hooks and regular objects.
func (d *Deployer) Read(release *needs.Release) *Manifest {
	m := &Manifest{release: release, byID: map[model.Ref]*model.Object{}}
	objects := release.Objects
	if d.crdsAreRegular && !d.tunings[Install].SkipCRDs {
		objects = slices.Concat(objects, release.CRDs)
	} else {
		m.crds = release.CRDs
	}
	if d.managesDefinitions {
		m.crds = lists.Filter(m.crds, func(o *model.Object) bool { return o.Kind == kube.DefinitionKind })
	}
	for _, object := range objects {
		reader := d.readerOf(object)
		if r := d.readRole(reader); r.hook {
			m.hooks = append(m.hooks, r)
		} else if m.byID[object.Ref] == nil {
			m.regular = append(m.regular, r)
			m.byID[object.Ref] = object
		} else if object.Name != "" && !object.GenerateName {
			m.repeats = append(m.repeats, model.Repeat{First: m.byID[object.Ref], Second: object})
		}
		m.AnnotationMistakes = append(m.AnnotationMistakes, reader.mistakes...)
	}
	slices.SortStableFunc(m.regular, d.kindOrder.compare)
	if d.arrange != nil {
		d.arrange(m)
	}
	return m
}

func (d *Deployer) readerOf(object *model.Object) *roleReader {
	return &roleReader{
		object:      object,
		annotations: object.Annotations,
		syncOptions: d.syncOptions,
		runsTests:   d.tunings[Install].RunsTests || d.tunings[Upgrade].RunsTests,
	}
}

// kindOrder lists kinds in the order in which a deployer takes them.
type kindOrder []string

// compare puts the kinds that are not listed last, alphabetically.
func (o kindOrder) compare(a, b role) int {
	if a.object.Kind == b.object.Kind {
		return cmp.Compare(a.object.Name, b.object.Name)
	}
	return cmp.Or(cmp.Compare(o.rank(a.object.Kind), o.rank(b.object.Kind)), cmp.Compare(a.object.Kind, b.object.Kind))
}

func (o kindOrder) rank(kind string) int {
	if i := slices.Index(o, kind); i >= 0 {
		return i
	}
	return len(o)
}

// Placement describes an object that an operation does not apply.
func (m *Manifest) Placement(object *model.Object) model.Placement {
	for _, r := range m.hooks {
		if r.object == object {
			key := cmp.Or(r.eventKey, helmHook)
			described := fmt.Sprintf("a hook for %q", object.Annotations[key])
			return model.Placement{Object: object, Hook: true, Role: described, At: object.AtAnnotation(key)}
		}
	}
	if slices.Contains(m.crds, object) {
		return crdsPlacement(object)
	}
	placement := regularPlacement(object, "")
	if slices.Contains(m.release.CRDs, object) && m.byID[object.Ref] == nil {
		placement.Role = "in crds/ but is not a CRD"
	} else if m.byID[object.Ref] == nil {
		placement.Role = "only in an earlier revision"
	}
	return placement
}

func regularPlacement(object *model.Object, phase string) model.Placement {
	return model.Placement{Object: object, Phase: phase, Role: "a regular object", At: object.At("kind")}
}

func crdsPlacement(object *model.Object) model.Placement {
	const described = "in crds/, which is applied on the first install only"
	return model.Placement{Object: object, Phase: "crds/", Role: described, At: object.At("kind")}
}

func (m *Manifest) hooksOf(event string) []role {
	var selected []role
	for _, r := range m.hooks {
		for _, listed := range r.events { // a repeated event runs the hook twice
			if listed == event {
				selected = append(selected, r)
			}
		}
	}
	return selected
}

// kinds returns the kinds that the manifest's objects define.
func (m *Manifest) kinds() map[string]bool {
	defined := map[string]bool{}
	for _, r := range slices.Concat(m.regular, m.hooks) {
		if definition, ok := kube.ReadDefinition(r.object); ok {
			defined[definition.String()] = true
		}
	}
	return defined
}

// MeetsItself reports whether only a further upgrade can show how an object of an upgrade collides
// with its own leftover: it is new, as a hook or as a regular Job, or it is a hook that no policy
// clears away. Before is the object of that name in the revision before, or nil.
func (d *Deployer) MeetsItself(object, before *model.Object) bool {
	read := func(o *model.Object) role { return d.readRole(d.readerOf(o)) }
	r := read(object)
	isNew := before == nil || !slices.Equal(read(before).events, r.events)
	leavesLeftover := !r.replaced && !r.deleted
	if len(r.events) > 0 {
		return isNew || leavesLeftover
	}
	return !r.hook && object.Kind == "Job" && isNew
}

// Adopts reports whether the deployer takes an object over that is none of its regular ones.
func (d *Deployer) Adopts(object *model.Object) bool {
	hasOwnershipMetadata := object.Labels["app.kubernetes.io/managed-by"] == "Helm" &&
		object.Annotations["meta.helm.sh/release-name"] != "" &&
		object.Annotations["meta.helm.sh/release-namespace"] != ""
	return d.TakesOwnership || hasOwnershipMetadata
}

// LeavesOut reports whether the release asks the deployer to skip a definition, so that someone else has to apply it.
func (d *Deployer) LeavesOut(object *model.Object, m *Manifest) bool {
	return d.tunings[Install].SkipCRDs && slices.Contains(m.crds, object)
}
