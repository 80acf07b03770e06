package remedy

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// moveCRD has definitions installed before the templates, or else their objects rendered only once the kind is served.
func moveCRD(f *Fault, rs requests) []*Proposal {
	definitions := f.subjects(rs)
	objects := f.peers(rs)
	wait := f.propose("render %s only if the cluster has the CRD", f.List(objects...))
	wait.LastResort = true
	wait.MayDrop = f.Refs(objects)
	wait.Ask("%s may be left out until a later run finds the CRD installed", f.List(objects...))
	for _, object := range objects {
		wait.RenderIf(object, served(object))
	}
	if !lists.All(definitions, func(o *model.Object) bool {
		return o.Kind == "CustomResourceDefinition" && f.ReleaseOf(o).Plan(o) != nil
	}) || rs[0].occurrence.Stall.Cause == model.Missing {
		return wait.Only()
	}
	move := f.propose("move %s to crds/", f.List(definitions...))
	move.MayDrop = f.Refs(definitions)
	move.Ask("no upgrade has to change %s, since Helm installs what is in crds/ only once", f.List(definitions...))
	for _, definition := range definitions {
		move.MoveDocument(definition, "crds")
		if !view.IsHook(definition) && definition.Annotations[resourcePolicy] != "keep" && f.CanBeInstalled() {
			move.RejectReason = "the upgrade of an existing release would delete " + definition.String() +
				" with all of its objects; ship helm.sh/resource-policy: keep on it first"
		}
	}
	return move.Only()
}

// CanBeInstalled reports whether the chart has values under which its install gets past the fault.
func (f *Fault) CanBeInstalled() bool {
	return !lists.All(f.Cases, func(c *pipeline.Case) bool {
		return slices.ContainsFunc(f.Problems[0].Occurrences, func(o pipeline.Occurrence) bool {
			return o.Case == c && o.Scenario.Action == model.Install && o.Severity == model.Error
		})
	})
}
