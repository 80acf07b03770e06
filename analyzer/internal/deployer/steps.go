package deployer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// StepKind says what a step does to its items.
type StepKind int

// The kinds of step.
const (
	Apply StepKind = iota
	Delete
	// Await lets the cluster work, and waits until every item has reached its goal.
	Await
	// Watch is an Await after the work is done, which only decides whether the release counts as healthy.
	Watch
)

// Step is one thing that a deployer does.
type Step struct {
	Kind  StepKind
	Items []Item
}

// Item is an object in a step.
type Item struct {
	model.Placement
	// Replace deletes an object of the same name before the Apply.
	Replace bool
	// Known says that the manifest of the previous revision holds the object as a regular one.
	Known   bool
	Removal model.Removal
	Expectation
}

// Manifest is a render's objects, as one deployer sorts them.
type Manifest struct {
	Misreads []model.Misread

	regular, hooks []role
	byRef          map[model.Ref]*model.Object
}

// Read sorts a render's objects into hooks and regular objects.
func (d *Deployer) Read(objects []*model.Object) *Manifest {
	m := &Manifest{byRef: map[model.Ref]*model.Object{}}
	for _, object := range objects {
		reader := roleReader{object: object}
		if r := d.readRole(&reader); r.hook {
			m.hooks = append(m.hooks, r)
		} else if m.byRef[object.Ref] == nil {
			m.regular, m.byRef[object.Ref] = append(m.regular, r), object
		}
		m.Misreads = append(m.Misreads, reader.misreads...)
	}
	slices.SortStableFunc(m.regular, d.byKind)
	return m
}

// byKind puts the kinds that are not listed last, alphabetically.
func (d *Deployer) byKind(a, b role) int {
	if a.object.Kind == b.object.Kind {
		return cmp.Compare(a.object.Name, b.object.Name)
	}
	rank := func(r role) uint { return uint(slices.Index(d.kindOrder, r.object.Kind)) } // -1 wraps round to the end
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.object.Kind, b.object.Kind))
}

// Placement describes an object that an operation does not apply.
func (m *Manifest) Placement(object *model.Object) model.Placement {
	for _, r := range m.hooks {
		if r.object == object {
			key := cmp.Or(r.eventKey, helmHook)
			return model.Placement{Object: object, Hook: true, Role: fmt.Sprintf("a hook for %q", object.Annotations[key]), At: object.AtAnnotation(key)}
		}
	}
	placement := regularPlacement(object, "")
	if m.byRef[object.Ref] == nil {
		placement.Role = "in an earlier revision only"
	}
	return placement
}

func regularPlacement(object *model.Object, phase string) model.Placement {
	return model.Placement{Object: object, Phase: phase, Role: "a regular object", At: object.At("kind")}
}

// stage adds a part of an operation's steps.
type stage func(*script)

// script collects the steps of one operation.
type script struct {
	deployer         *Deployer
	flags            Flags
	target, previous *Manifest
	steps            []Step
	// succeeded holds the hooks that wait for deleteSucceeded.
	succeeded []Item
}

// Steps returns what the deployer does to get from the previous manifest, which may be nil, to the target.
func (d *Deployer) Steps(operation Operation, flags Flags, previous, target *Manifest) []Step {
	flags.WaitForJobs = flags.WaitForJobs || d.waitsForJobs
	s := &script{deployer: d, flags: flags, target: target, previous: cmp.Or(previous, &Manifest{})}
	s.tune(d.tunings[operation])
	for _, stage := range d.operations[operation] {
		stage(s)
	}
	return s.steps
}

func (s *script) add(kind StepKind, items ...Item) {
	if len(items) > 0 {
		s.steps = append(s.steps, Step{Kind: kind, Items: items})
	}
}

func (s *script) regularItem(r role, phase string) Item {
	previous := s.previous.byRef[r.object.Ref]
	return Item{
		Placement: regularPlacement(r.object, phase), Replace: r.replaced, Known: previous != nil,
		Expectation: s.deployer.readiness(subject{object: r.object, previous: previous, jobs: s.flags.WaitForJobs}),
	}
}

func (s *script) hookItem(r role, event, phase string) Item {
	item := Item{Replace: r.replaced, Placement: model.Placement{
		Object: r.object, Phase: phase, Role: r.describe(event), Hook: true, Weight: r.weight, At: r.object.AtAnnotation(r.eventKey),
	}}
	if r.deleted {
		item.Removal = model.Removal{By: model.ByPolicy, At: r.object.AtAnnotation(r.policyKey)}
		s.succeeded = append(s.succeeded, item)
	}
	return item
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

// hooks runs Helm's hooks of one event, one at a time: pkg/action/hooks.go.
func hooks(event string) stage {
	return func(s *script) {
		selected := s.target.hooksOf(event)
		slices.SortStableFunc(selected, func(a, b role) int {
			return cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(a.object.Name, b.object.Name), s.deployer.byKind(a, b))
		})
		for _, r := range selected {
			item := s.hookItem(r, event, event+" hooks")
			if r.object.Kind == "Job" || r.object.Kind == "Pod" {
				item.Until = model.Complete
			}
			s.add(Apply, item)
			s.add(Await, item)
		}
		deleteSucceeded(s)
	}
}

func deleteSucceeded(s *script) {
	slices.Reverse(s.succeeded)
	s.add(Delete, s.succeeded...)
	s.succeeded = nil
}

const regularPhase = "regular objects"

func applyRegular(s *script) { s.add(Apply, s.regularItems()...) }

func awaitRegular(s *script) {
	if !s.flags.NoWait {
		s.add(Await, s.regularItems()...)
	}
}

func watchRegular(s *script) { s.add(Watch, s.regularItems()...) }

func (s *script) regularItems() []Item {
	items := make([]Item, len(s.target.regular))
	for i, r := range s.target.regular {
		items[i] = s.regularItem(r, regularPhase)
	}
	return items
}

func prune(s *script) {
	s.remove(s.previous, model.ByPruning, func(r role) bool { return s.target.byRef[r.object.Ref] == nil })
}

func removeRegular(s *script) {
	s.remove(s.target, model.ByUninstall, func(role) bool { return true })
}

func (s *script) remove(from *Manifest, by model.Remover, goes func(role) bool) {
	var items []Item
	for _, r := range from.regular {
		if goes(r) && !r.kept {
			placement := regularPlacement(r.object, regularPhase)
			items = append(items, Item{Placement: placement, Removal: model.Removal{By: by, At: placement.At}})
		}
	}
	s.add(Delete, items...)
}

// waves runs one of Argo CD's phases: it applies a whole wave, and waits until that is
// healthy. A last wave without hooks is not awaited: sync/sync_context.go.
func waves(phase string) stage {
	return func(s *script) {
		selected := s.target.hooksOf(phase)
		if phase == "Sync" {
			selected = append(selected, s.target.regular...)
			prune(s)
		}
		slices.SortStableFunc(selected, func(a, b role) int { return cmp.Or(cmp.Compare(a.weight, b.weight), s.deployer.byKind(a, b)) })
		for len(selected) > 0 {
			size := slices.IndexFunc(selected, func(r role) bool { return r.weight != selected[0].weight })
			if size < 0 {
				size = len(selected)
			}
			items := s.wave(selected[:size], phase)
			selected = selected[size:]
			s.add(Apply, items...)
			if len(selected) > 0 || len(s.target.hooksOf("PostSync")) > 0 || slices.ContainsFunc(items, func(item Item) bool { return item.Hook }) {
				s.add(Await, items...)
			}
		}
	}
}

func (s *script) wave(roles []role, phase string) []Item {
	name := fmt.Sprintf("%s wave %d", phase, roles[0].weight)
	items := make([]Item, len(roles))
	for i, r := range roles {
		if r.hook {
			items[i] = s.hookItem(r, phase, name)
			items[i].Expectation = s.deployer.readiness(subject{object: r.object})
			continue
		}
		items[i] = s.regularItem(r, name)
		if items[i].Weight = r.weight; r.weight != 0 {
			items[i].Role, items[i].At = "in "+name, r.object.AtAnnotation(r.weightKey)
		}
	}
	return items
}
