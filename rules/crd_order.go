package rules

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

func crdOrder() model.Rule {
	return model.Rule{
		Name:    "crd-order",
		Summary: "a custom resource is applied before its CRD is installed",
		Check:   definitionStalls.check,
	}
}

var definitionStalls = &stallRule{
	takes:   endsAt(model.ForDefinition),
	explain: explainCRDOrder,
}

func explainCRDOrder(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	provider := stall.Provider
	object := root.Waiter.Object
	definition := provider.Object
	fault := traced(run, stall)
	fault.Links = []model.Link{
		link(root.Waiter.At, "%s looks up the kind of %s before it applies anything", run.Deployer, object),
		waitLink(root, object),
	}
	if stall.Awaited != nil {
		fault.Links[0] = link(root.Waiter.At, "%s applies %s, which is %s", run.Deployer, object, root.Waiter.Role)
	}
	if stall.Provision != nil {
		fault.Links = append(fault.Links, link(stall.Provision.At, "%s %s", definition, stall.Provision.Message))
	}
	fault.Symptom = model.Symptom{
		Refusal: "no matches for kind",
		Workaround: fmt.Sprintf("apply the CRD of %s by hand first, with Helm's ownership label and annotations",
			object.Kind),
	}
	move := remedy(model.MoveCRD, definition.At("kind"), object,
		"move the CRD of %s to crds/, or to a chart that is installed first", object.Kind)
	problem := "is not installed yet"
	switch stall.Cause {
	case model.Later:
		fault.Cycle = true
		fault.Links = append(fault.Links,
			link(provider.At, "%s is %s, so %s applies it only later", definition, provider.Role, run.Deployer))
		fault.Remedies = []model.Remedy{move, tryOnly(model.UseValue, root.At, nil)}
		if !root.Waiter.Hook {
			fault.Remedies = append(fault.Remedies,
				remedy(model.RegularToHook, root.At, nil, "make %s a post-install and post-upgrade hook", object))
		}
	case model.Removed:
		problem = "has been deleted by then"
		fault.Links = append(fault.Links, removalLink(run, stall))
		fault.Remedies = []model.Remedy{move, advice("keep %s with helm.sh/resource-policy: keep", definition)}
	default:
		problem = "is not part of " + thisAction(run)
		fault.Symptom.Workaround = fmt.Sprintf("apply the CRD of %s by hand first", object.Kind)
		fault.Links = append(fault.Links, placementLink(provider))
		// No action applies a dropped hook, so whoever deploys the chart brings the definition.
		// invalid-hook judges the annotation.
		if slices.ContainsFunc(run.AnnotationMistakes, func(m model.AnnotationMistake) bool {
			return m.Mistake == model.UnknownEvent && m.At.Object == definition
		}) {
			fault.Severity = model.Note
		}
		fault.Remedies = []model.Remedy{
			remedy(model.MoveCRD, definition.At("kind"), object,
				"render %s only if .Capabilities.APIVersions has its kind", object),
			advice("apply %s with kubectl first", definition),
		}
	}
	fault.Message = fmt.Sprintf("%s%s fails with \"no matches for kind\": the CRD of %s %s",
		occasion(run), run.Command, object, problem)
	if root.Waiter.Hook {
		fault.Formerly = "hook-before-dependency"
		if provider.Hook {
			fault.Formerly = "hook-order"
		}
	}
	return fault
}
