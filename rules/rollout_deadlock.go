package rules

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/model"
)

func rolloutDeadlock() model.Rule {
	return model.Rule{
		Name: "rollout-deadlock",
		Summary: "old and new pods cannot coexist (ReadWriteOnce, host ports, anti-affinity), " +
			"but a rolling update needs both",
		Check: both(checkRollouts, heldClaimStalls.check),
	}
}

var heldClaimStalls = &stallRule{
	takes:   endsAt(model.ForFreeClaim),
	explain: explainHeldClaim,
}

func explainHeldClaim(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	holder := stall.Provider.Object
	fault := traced(run, stall)
	fault.Causes = []model.Ref{root.Target}
	fault.Objects = append([]model.Ref{root.Target}, fault.Objects...)
	fault.Message = fmt.Sprintf("%s: %s needs %s, which a pod of %s has mounted",
		outcome(run, stall), waiters(stall), root.Target, holder)
	fault.Remedies = []model.Remedy{
		remedy(model.InitContainer, root.Waiter.At, nil, "do the work of %s in an init container of %s", waiters(stall), holder),
		advice("scale %s to zero in an earlier hook", holder),
	}
	if !root.Evidence.Certain() {
		fault.Message += ", perhaps on another node"
		fault.Remedies = append(fault.Remedies,
			advice("give %s a required pod affinity to the pods of %s", waiters(stall), holder))
	}
	return fault
}

// exclusion is a reason why a new pod cannot run beside an old one.
type exclusion struct {
	link model.Link
	// claim is set if the two compete for a volume.
	claim *model.Object
	// always says that no choice of node helps.
	always bool
	// when says what else than the nodes it depends on.
	when string
}

var rolloutWorkarounds = map[string]string{"Deployment": "scale the old ReplicaSet to zero", "DaemonSet": "delete the old pods"}

func checkRollouts(run *model.Run) []model.Fault {
	if run.Action != model.Upgrade {
		return nil
	}
	leaders := onlyLeaders(run)
	return onEvents(func(run *model.Run, event model.Event) []model.Fault { return checkRollout(run, event, leaders) })(run)
}

func checkRollout(run *model.Run, event model.Event, leaders map[*model.Object][]exclusion) []model.Fault {
	if event.Kind != model.Updated {
		return nil
	}
	object := event.Object
	strategy, correction, overlaps := overlappingRollout(object)
	if !overlaps {
		return nil
	}
	var faults []model.Fault
	for _, reason := range slices.Concat(sharedClaims(run, object), sameNodeConflicts(object), leaders[object]) {
		fault := model.Fault{
			Severity: model.Note,
			At:       strategy,
			Cycle:    true,
			Causes:   []model.Ref{object.Ref},
			Objects:  []model.Ref{object.Ref},
			Remedies: []model.Remedy{remedy(model.RolloutStrategy, strategy, nil, "%s", correction)},
			Symptom: model.Symptom{
				Cluster:    "the new pod stays Pending or in ContainerCreating, beside the old one",
				Hang:       model.OnRegularObjects,
				Workaround: rolloutWorkarounds[object.Kind],
			},
			Message: fmt.Sprintf("a rollout of %s can hang%s: its new pod cannot run beside the old one",
				object, cmp.Or(reason.when, ", depending on the nodes")),
			Links: []model.Link{link(strategy, "%s keeps the old pod until the new one is ready", object), reason.link},
		}
		if reason.claim != nil {
			fault.Objects = []model.Ref{reason.claim.Ref, object.Ref}
		}
		// With maxUnavailable, the new pod would start on the claim while the old one still shuts down.
		if reason.claim != nil && object.Kind == "Deployment" {
			fault.Remedies[0].Advice = "use the Recreate strategy"
		}
		if reason.always {
			fault.Severity = model.Error
			fault.Message = fmt.Sprintf("a rollout of %s never ends: its new pod cannot run beside the old one", object)
			if model.SamePods(event.Previous.Object, object) {
				fault.Severity = model.Warning
			}
		}
		faults = append(faults, fault)
	}
	return faults
}

// overlappingRollout reports whether a workload starts a new pod before it removes any old one.
func overlappingRollout(object *model.Object) (strategy model.Site, correction string, overlaps bool) {
	switch api := object.API.(type) {
	case *appsv1.Deployment:
		_, unavailable := model.RolloutBudget(api)
		return object.At(
				"spec",
				"strategy",
			), "use the Recreate strategy, or set maxUnavailable: 1", unavailable == 0 &&
				ptr.Deref(api.Spec.Replicas, 1) > 0
	case *appsv1.DaemonSet:
		rolling := ptr.Deref(api.Spec.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateDaemonSet{})
		surge, _ := intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(rolling.MaxSurge, intstr.FromInt32(0)), 1, true)
		return object.At(
				"spec",
				"updateStrategy",
			), "set maxSurge: 0 and maxUnavailable: 1", surge > 0 &&
				api.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType
	}
	return model.Site{}, "", false
}

func sharedClaims(run *model.Run, object *model.Object) []exclusion {
	template, _ := object.Pod()
	var found []exclusion
	for _, volume := range template.Spec.Volumes {
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		claim := run.Find(
			model.Ref{Kind: "PersistentVolumeClaim", Namespace: object.Namespace, Name: volume.PersistentVolumeClaim.ClaimName},
		)
		if claim == nil {
			continue
		}
		api, ok := claim.API.(*corev1.PersistentVolumeClaim)
		if !ok || len(api.Spec.AccessModes) != 1 {
			continue
		}
		switch at := claim.At("spec", "accessModes"); {
		case api.Spec.AccessModes[0] == corev1.ReadWriteOncePod:
			found = append(
				found,
				exclusion{
					link:   link(at, "the new pod cannot mount %s while the old one has it mounted", claim),
					claim:  claim,
					always: true,
				},
			)
		case api.Spec.AccessModes[0] == corev1.ReadWriteOnce && object.Kind != "DaemonSet":
			found = append(
				found,
				exclusion{
					link: link(at, "on another node, the new pod cannot mount %s while the old one has it mounted",
						claim),
					claim: claim,
				},
			)
		}
	}
	return found
}

// onlyLeaders finds the probes that a new pod cannot pass while an old one holds the lease.
func onlyLeaders(run *model.Run) map[*model.Object][]exclusion {
	found := map[*model.Object][]exclusion{}
	for _, wait := range run.Waits() {
		if wait.Kind == model.ForLeadership {
			reason := link(wait.At, "the new pod's %s %s, and the old pod is still the leader", wait.Who, wait.What)
			found[wait.Waiter.Object] = []exclusion{{link: reason, when: ", if only the leader is ready"}}
		}
	}
	return found
}

// sameNodeConflicts are certain for a DaemonSet, whose new pod has to go where the old one is.
func sameNodeConflicts(object *model.Object) []exclusion {
	template, path := object.Pod()
	spec := model.Site{Object: object, Path: path.Key("spec")}
	always := object.Kind == "DaemonSet"
	var found []exclusion
	for i, container := range template.Spec.Containers {
		if slices.ContainsFunc(
			container.Ports,
			func(port corev1.ContainerPort) bool { return port.HostPort != 0 || template.Spec.HostNetwork },
		) {
			at := model.Site{Object: object, Path: spec.Path.Key("containers").Index(i).Key("ports")}
			found = append(found,
				exclusion{link: link(at, "the new pod needs host ports that the old one holds on its node"), always: always})
			break
		}
	}
	if len(found) == 0 && template.Spec.HostNetwork {
		found = append(
			found,
			exclusion{
				link: link(spec.Key("hostNetwork"),
					"with hostNetwork, the new pod may need ports that the old one holds"),
			},
		)
	}
	affinity := ptr.Deref(ptr.Deref(template.Spec.Affinity, corev1.Affinity{}).PodAntiAffinity, corev1.PodAntiAffinity{})
	if slices.ContainsFunc(affinity.RequiredDuringSchedulingIgnoredDuringExecution, func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		return err == nil && len(term.MatchLabelKeys) == 0 && len(term.Namespaces) == 0 &&
			selector.Matches(labels.Set(template.Labels))
	}) {
		found = append(
			found,
			exclusion{
				link: link(spec.Key("affinity", "podAntiAffinity"),
					"anti-affinity keeps the new pod off every node that has an old one"),
				always: always,
			},
		)
	}
	return found
}
