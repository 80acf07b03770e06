package gitops

import (
	"fmt"
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/helmfile"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// orderedKinds are those in which an entry with a name is enough for an order. Argo CD has no such field.
var orderedKinds = []string{"HelmRelease", "Kustomization", helmfile.Kind}

// Reorders returns the fixes that may bring changes of order about, the likeliest first. None is verified.
func (e Editor) Reorders(c Cluster, changes []reorder) []model.Fix {
	var drops, adds []model.Fix
	// ways holds, for each unit that has to wait, how it could.
	ways := map[*Unit][]model.Fix{}
	var waiters []*Unit
	for _, change := range changes {
		u := c.Units[change.Member]
		on := c.Units[change.On]
		if change.Drop {
			drops = append(drops, e.dropOrder(u, on)...)
			continue
		}
		own := slices.Concat(e.waysToOrder(u, on), e.waysToOrder(kustomizationOf(c, u), kustomizationOf(c, on)))
		adds = append(adds, own...)
		ways[u] = own
		waiters = lists.AppendNew(waiters, u)
	}
	sharesProvider := !slices.ContainsFunc(changes, func(other reorder) bool { return other.On != changes[0].On })
	if len(waiters) > 1 && len(drops) == 0 && sharesProvider {
		return forAll(waiters, ways, c.Units[changes[0].On])
	}
	// An order that runs the wrong way is best turned round.
	var reversals []model.Fix
	for _, drop := range drops {
		for _, add := range adds {
			reversals = append(reversals, both(drop, add))
		}
	}
	return slices.Concat(reversals, adds, drops)
}

// forAll has several units wait for one, each in its first way, then each in its second, and so on.
func forAll(waiters []*Unit, ways map[*Unit][]model.Fix, on *Unit) []model.Fix {
	most := 0
	for _, u := range waiters {
		if len(ways[u]) == 0 {
			return nil
		}
		most = max(most, len(ways[u]))
	}
	fixes := make([]model.Fix, most)
	for i := range fixes {
		var edits []model.Edit
		var first model.Fix
		for _, u := range slices.Backward(waiters) {
			first = ways[u][min(i, len(ways[u])-1)]
			for _, edit := range first.Edits {
				edits = lists.AppendNew(edits, edit)
			}
		}
		slices.Reverse(edits)
		first.Title += fmt.Sprintf(", and do the same for the others that need %s", on.Ref)
		first.Edits = edits
		fixes[i] = first
	}
	return fixes
}

func both(a, b model.Fix) model.Fix {
	a.Title += ", and " + b.Title
	a.Edits = slices.Concat(a.Edits, b.Edits)
	a.Costs = slices.Concat(a.Costs, b.Costs)
	return a
}

func reorderFix(edit model.Edit, title, cost string) []model.Fix {
	return []model.Fix{{Kind: model.Reorder, OfRelease: true, Title: title, Edits: []model.Edit{edit}, Costs: []string{cost}}}
}

func orderField(u *Unit) string {
	if u.Kind == helmfile.Kind {
		return "needs"
	}
	return "dependsOn"
}

func (e Editor) declaration(u *Unit) files.Node { return e.tree.Find(u.Declaration, yaml.MappingNode) }

// waysToOrder has one unit name another, has the other wait for its pods, or both.
func (e Editor) waysToOrder(u, on *Unit) []model.Fix {
	if u == nil || on == nil || u == on || u.Kind != on.Kind || !slices.Contains(orderedKinds, u.Kind) {
		return nil
	}
	order := e.addOrder(u, on)
	wait := e.addWait(on)
	ways := slices.Concat(order, wait)
	if len(order) > 0 && len(wait) > 0 {
		ways = append(ways, both(order[0], wait[0]))
	}
	return ways
}

func (e Editor) addOrder(u, on *Unit) []model.Fix {
	isOrdered := slices.ContainsFunc(u.After, func(o model.Order) bool { return o.Kind <= model.Needs && o.On == on.Index })
	edit, ok := e.declaration(u).Put([]string{orderField(u), files.NewItem}, orderEntry(u, on))
	if isOrdered || !ok {
		return nil
	}
	title := fmt.Sprintf("add %s to the %s of %s", on.Ref, orderField(u), u.Ref)
	return reorderFix(edit, title, fmt.Sprintf("%s is held back whenever %s is not ready", u.Ref, on.Ref))
}

// orderEntry returns, as JSON, the entry of dependsOn or needs by which one unit names another.
func orderEntry(u, on *Unit) string {
	if u.Kind == helmfile.Kind {
		return string(files.MustJSON(helmfile.NeedsEntry(u, on)))
	}
	entry := map[string]string{"name": on.Name}
	if on.Namespace != u.Namespace {
		entry["namespace"] = on.Namespace
	}
	return string(files.MustJSON(entry))
}

// addWait has a Kustomization or a helmfile's release wait until what it applies is ready.
func (e Editor) addWait(u *Unit) []model.Fix {
	edit, ok := e.declaration(u).Put([]string{"wait"}, "true")
	if u.Kind == "HelmRelease" || u.AwaitsPods() || !ok {
		return nil
	}
	title := fmt.Sprintf("set wait: true in %s", u.Ref)
	return reorderFix(edit, title, fmt.Sprintf("%s then fails if any of its objects does not get ready", u.Ref))
}

func (e Editor) dropOrder(u, on *Unit) []model.Fix {
	list := e.declaration(u).Field(orderField(u))
	edit, ok := list.RemoveItem(slices.IndexFunc(list.Items(), func(item files.Node) bool {
		name := files.First(item.Field("name"), item).Text()
		return name == on.Name || strings.HasSuffix(name, "/"+on.Name)
	}))
	if !ok {
		return nil
	}
	title := fmt.Sprintf("take %s out of the %s of %s", on.Ref, orderField(u), u.Ref)
	cost := fmt.Sprintf("%s no longer waits for %s, which it may need in a way that the charts do not show", u.Ref, on.Ref)
	return reorderFix(edit, title, cost)
}

// kustomizationOf returns a Kustomization itself, and for a HelmRelease the one that applies it, if any does.
func kustomizationOf(c Cluster, u *Unit) *Unit {
	if u.Kind == "Kustomization" {
		return u
	}
	for _, order := range u.After {
		if order.Kind == model.AppliedBy && c.Units[order.On].Kind == "Kustomization" {
			return c.Units[order.On]
		}
	}
	return nil
}
