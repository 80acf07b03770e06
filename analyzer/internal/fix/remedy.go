package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// remedy proposes edits for a fault, or none if it does not fit.
type remedy func(*fault) []*proposal

// remedies lists them all, the least invasive first.
func remedies() []remedy {
	return []remedy{
		spelling, chartSwitch, argoSync,
		hookWeight, dependencyEvents, replacePolicy, keepingPolicy, ownership,
		regularObject, preHook, earlierDependencies, regularOnInstall, regularJob, postHook, preDeleteHook,
		tolerantWait, dropTTL, revisionName, rightName, installToo,
		grantVerbs, ownAccount,
		startTogether, recreate, nativeSidecar, exemptOwnPods, podAsHook,
	}
}

// followUps lists the remedies that may mend what another one leaves. They move no Job.
func followUps() []remedy {
	return []remedy{argoSync, hookWeight, dependencyEvents, replacePolicy, keepingPolicy, earlierDependencies, tolerantWait, dropTTL, revisionName, grantVerbs, ownAccount}
}

func (r remedy) proposals(f *fault) []*proposal {
	proposals := r(f)
	for _, p := range proposals {
		p.remedy = r
	}
	return proposals
}

// proposal is an edit that has yet to be tried.
type proposal struct {
	*edit.Draft
	remedy remedy
	title  string
	// costs and harms are those that no simulation shows. A harm counts against the remedy's rank.
	costs, harms []string
	// advice is a phrase of the rule's advice that says the same.
	advice string
	// doubt, if set, rejects the proposal even if the simulation passes.
	doubt string
	// longShot says that it mostly fails, so that a cheap look at the install alone comes first.
	longShot bool
	// quiet keeps its failure out of the report.
	quiet bool
	// runsMore says that the point is for a hook to run in further actions.
	runsMore bool
}

func (p *proposal) only() []*proposal { return []*proposal{p} }

// fault is a problem under one set of values, as remedies see it.
type fault struct {
	*state
	c    *pipeline.Case
	rule string
	// sightings also holds those of the problems at the same template line, which one edit has to mend together.
	sightings []pipeline.Sighting
}

func (x *Fixer) newFault(s *state, problem *pipeline.Problem) *fault {
	f := &fault{state: s, c: problem.Sightings[0].Case, rule: problem.Rule, sightings: slices.Clone(serious(problem))}
	for _, other := range s.Problems {
		if other != problem && other.Rule == problem.Rule && other.Severity == problem.Severity && s.place(other) == s.place(problem) {
			f.sightings = append(f.sightings, serious(other)...)
		}
	}
	f.sightings = slices.DeleteFunc(f.sightings, func(s pipeline.Sighting) bool { return s.Case != f.c })
	return f
}

func (f *fault) propose(format string, args ...any) *proposal {
	return &proposal{Draft: edit.New(f.chart, f.c), title: fmt.Sprintf(format, args...)}
}

// pick returns the objects that a function takes from the sightings, each once.
func (f *fault) pick(take func(pipeline.Sighting) *model.Object) []*model.Object {
	var objects []*model.Object
	for _, s := range f.sightings {
		objects = f.join(objects, take(s))
	}
	return objects
}

// pickOfStalls is pick for the sightings of these rules that are stalls.
func (f *fault) pickOfStalls(take func(*model.Stall) *model.Object, rules ...string) []*model.Object {
	return f.pick(func(s pipeline.Sighting) *model.Object {
		if s.Stall == nil || !slices.Contains(rules, s.Rule) {
			return nil
		}
		return take(s.Stall)
	})
}

// subjects returns the objects at which the findings of a rule point.
func (f *fault) subjects(rule string) []*model.Object {
	if f.rule != rule {
		return nil
	}
	return f.pick(func(s pipeline.Sighting) *model.Object { return s.At.Object })
}

// join appends the objects that the list does not have in any revision.
func (f *fault) join(list []*model.Object, more ...*model.Object) []*model.Object {
	for _, object := range more {
		if object != nil && !f.among(list, object) {
			list = append(list, object)
		}
	}
	return list
}

func (f *fault) among(list []*model.Object, object *model.Object) bool {
	return slices.ContainsFunc(list, func(o *model.Object) bool { return f.names.of(o.Ref) == f.names.of(object.Ref) })
}

// list names objects in a title.
func (f *fault) list(objects []*model.Object) string {
	var names []string
	for _, object := range objects {
		names = append(names, f.names.of(object.Ref).String())
	}
	return inWords(names)
}

func inWords(names []string) string {
	const most = 3
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), fmt.Sprintf("%d more", len(names)-most+1))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// aOrMany returns a noun with its article, or its plural.
func aOrMany(objects []*model.Object, noun string) string {
	if len(objects) > 1 {
		return noun + "s"
	}
	return "a " + noun
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
