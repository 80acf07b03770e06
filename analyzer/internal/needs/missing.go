package needs

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Absence says why a chart seems meant to meet a need that nothing in it does.
type Absence struct {
	guess.Sign
	Evidence model.Evidence
	// Related holds further objects that take part, such as the roles of an account.
	Related []*model.Object
}

// Missing judges a need that has no provider. Absence alone proves nothing, so it returns
// false, and the need counts as met from outside, unless the chart shows that it was meant to meet it.
func (r *Release) Missing(need *Need) (Absence, bool) {
	absence, judged := r.absences[need]
	if !judged {
		// The subcharts that are missing might meet any need.
		if !r.origin.Incomplete || need.Traits().WaiterIsCause {
			absence = need.condition.absence(r, need)
		}
		r.absences[need] = absence
	}
	return ptr.Deref(absence, Absence{}), absence != nil
}

func because(evidence model.Evidence, why string) *Absence {
	return &Absence{Sign: guess.Sign{Why: why}, Evidence: evidence}
}

func bySign(sign guess.Sign) *Absence { return &Absence{Sign: sign, Evidence: sign.By.Evidence()} }

// isLocalWait reports whether a need is a wait inside one of the release's own namespaces.
func (r *Release) isLocalWait(need *Need) bool {
	return !need.NeverMissing && need.Explicit && r.isAtHome(need.Target)
}

// isAtHome reports whether an object would be in the release's namespace, or in one where the chart puts its pods.
func (r *Release) isAtHome(ref model.Ref) bool {
	if ref.Namespace == r.origin.Namespace {
		return true
	}
	// A chart that fixes the namespace of only some objects is meant to be installed there, and then has the others too.
	unfixed := ref
	unfixed.Namespace = r.origin.Namespace
	hasPods := slices.ContainsFunc(r.pods, func(p *Plan) bool { return p.Object.Namespace == ref.Namespace })
	return hasPods && !r.Has(unfixed) && len(r.creations[unfixed]) == 0
}

// isInOwnNamespace reports whether a wait looks in the namespace default for what the release has in its own.
func (r *Release) isInOwnNamespace(need *Need) bool {
	own := need.Target
	own.Namespace = r.origin.Namespace
	return need.Target.Namespace == corev1.NamespaceDefault && own != need.Target && r.Find(own) != nil
}

// meant looks for a sign that the chart meant to render the target.
func (r *Release) meant(need *Need) *Absence {
	absent := guess.Absence{
		Target:    need.Target,
		Awaited:   need.Explicit,
		Others:    r.byKind[need.Target.Kind],
		Scheduled: len(r.byKind["CronJob"]) > 0,
	}
	if need.Target.Kind == "Pod" {
		absent.Others = slices.Concat(absent.Others, r.byKind["StatefulSet"])
	}
	if !need.Explicit {
		absent.Others = lists.Filter(absent.Others, func(other *model.Object) bool { return !r.isOthersData(other, need.Target) })
		absent.Spares = r.spares(need.Target)
	}
	naming := r.origin.Naming
	if need.Selector != nil {
		absent.Target.Name = need.Selector.String()
	}
	if need.Selector != nil || r.hasNamedWriter(need.Target) {
		naming.Switches = nil
	}
	if sign, ok := naming.Meant(absent); ok && !r.operatorMayMake(absent.Target.Name) {
		return bySign(sign)
	}
	return nil
}

// operatorMayMake reports whether an operator may make an object of that name. Operators name what they make
// after their custom resource, or by one of its fields.
func (r *Release) operatorMayMake(name string) bool {
	return slices.ContainsFunc(r.operated, func(resource *model.Object) bool {
		return guess.Includes(name, resource.Name) || refersTo(resource, "Name", name)
	})
}

// awaitedKinds are those of which a chart commonly waits for its own objects.
var awaitedKinds = []string{"Job", "Service", "Pod", "Deployment", "StatefulSet", "DaemonSet"}

// missingTarget judges a wait for an object that nothing provides.
func (r *Release) missingTarget(need *Need) *Absence {
	switch {
	case need.NeverMissing:
		return nil
	case need.Explicit && r.isInOwnNamespace(need):
		why := fmt.Sprintf("it looks in the namespace %q, but the release creates that in %q",
			need.Target.Namespace, r.origin.Namespace)
		return because(model.Indicated, why)
	case !r.isLocalWait(need) || !slices.Contains(awaitedKinds, need.Target.Kind):
		return nil
	case r.Has(need.Target):
		return because(model.Indicated, "that Service selects no pod of the release")
	}
	return r.meant(need)
}
