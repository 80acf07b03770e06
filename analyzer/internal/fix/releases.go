package fix

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Ordering is the releases of one cluster, and what their simulation together has found.
type Ordering struct {
	Releases []model.Release
	Findings []model.Finding
}

// VerifyOrder judges a change of the order of releases, which is meant to mend a finding. It is not
// safe if it holds up a release that has no part in the finding, or if it lets one begin earlier.
func VerifyOrder(before, after Ordering, finding model.Finding) Verdict {
	for _, now := range after.Findings {
		known := slices.ContainsFunc(before.Findings, func(old model.Finding) bool {
			return old.Fingerprint == now.Fingerprint && old.Severity.AtLeast(now.Severity)
		})
		if now.Severity != model.Note && (!known || now.Fingerprint == finding.Fingerprint) {
			return Verdict{Objection: now.Message}
		}
	}
	involved := func(ref model.Ref) bool { return slices.Contains(finding.Objects, ref.String()) }
	earlier := map[model.Ref]int{}
	for i, release := range before.Releases {
		earlier[release.Ref] = i
	}
	var v Verdict
	var heldUp []string
	for i, release := range after.Releases {
		if release.Kind == "" {
			continue // a gate
		}
		was := before.predecessors(earlier[release.Ref])
		is := after.predecessors(i)
		// In a cycle, a release was its own predecessor.
		if lost := missingFrom(append(is, release.Ref), was); len(lost) > 0 && involved(release.Ref) {
			v.Questions = append(v.Questions, fmt.Sprintf("%s needs nothing from %s", release.Ref, lost[0]))
		}
		if len(missingFrom(was, is)) > 0 && !involved(release.Ref) {
			heldUp = lists.AppendNew(heldUp, release.String())
		}
	}
	if len(heldUp) > 0 {
		v.Questions = append([]string{view.InWords(heldUp) + " may be held up too"}, v.Questions...)
	}
	return v
}

// missingFrom returns those of the wanted releases that a list lacks.
func missingFrom(list, wanted []model.Ref) []model.Ref {
	has := map[model.Ref]bool{}
	for _, ref := range list {
		has[ref] = true
	}
	return lists.Filter(wanted, func(ref model.Ref) bool { return !has[ref] })
}

// predecessors returns the releases that have to be done before one can begin, the nearest first.
func (o Ordering) predecessors(index int) []model.Ref {
	type milestone struct {
		index int
		done  bool
	}
	queue := []milestone{{index, false}}
	seen := map[milestone]bool{queue[0]: true}
	var found []model.Ref
	for ; len(queue) > 0; queue = queue[1:] {
		release := o.Releases[queue[0].index]
		orders := release.After
		if queue[0].done {
			orders = slices.Concat(orders, release.Awaits)
		}
		if queue[0].done && release.Kind != "" {
			found = append(found, release.Ref)
		}
		for _, order := range orders {
			next := milestone{order.On, order.Kind.AwaitsDone()}
			if order.On != model.NoRelease && !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return found
}
