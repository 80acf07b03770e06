package needs

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/model"
)

// reachable needs a Service's name to resolve, or a pod to answer behind it.
type reachable struct {
	basic
	level reach
	// pod is the host name in a per-pod DNS name. podIsSecret says that it came out of a Secret, and may not be shown.
	pod         string
	podIsSecret bool
	// port is the port that is dialled, or 0 where that is not known.
	port int
	// portMayDiffer says that it is a client's default, and a variable that cannot be read may replace it.
	portMayDiffer bool
	// inHostsFile says that the name is written as the pod's own /etc/hosts has it.
	inHostsFile bool
	// ofServer says that a server's entry names the host.
	ofServer bool
}

// reach says how far a client has to get.
type reach int

const (
	// resolved needs the name. A cluster IP resolves without endpoints, and a headless name does not.
	resolved reach = iota
	// listed needs an endpoint.
	listed
	// answered needs a server behind an endpoint.
	answered
)

func (c reachable) kind() model.WaitKind {
	if c.level == resolved {
		return model.ForName
	}
	return model.ForAnswer
}

func (c reachable) traits(need *Need) Traits {
	return Traits{
		WaitTraits:      model.WaitTraits{Drawn: true, Counted: need.Explicit || c.ofServer, AssumesTarget: true},
		CrossesReleases: true,
	}
}

func (c reachable) identity() Identity { return Identity{Part: c.pod} }

func (c reachable) providers(r *Release, need *Need) []Provider {
	services := r.matching(need)
	if len(services) == 0 && c.level == resolved {
		return r.objectProviders(need, Exists)
	}
	if len(services) == 0 {
		return r.objectProviders(need, Answering)
	}
	var providers []Provider
	for _, service := range services {
		providers = append(providers, c.through(r, service, need)...)
	}
	return providers
}

// through returns the providers behind one Service.
func (c reachable) through(r *Release, service *model.Object, need *Need) []Provider {
	api, ok := service.API.(*corev1.Service)
	if !ok || c.level == resolved && api.Spec.ClusterIP != corev1.ClusterIPNone {
		return []Provider{reaching(service, Exists)}
	}
	if c.closedPort(r, service, need) != nil {
		return nil
	}
	providers := r.backends(service, c.pod)
	if len(providers) == 0 {
		if c.level != resolved && r.selectsNothing(service) && r.isLocalWait(need) {
			return nil
		}
		return []Provider{reaching(service, Exists)}
	}
	for i := range providers {
		// The older tolerate-unready-endpoints annotation does nothing on current clusters.
		providers[i].Stage = c.stage(api.Spec.PublishNotReadyAddresses)
		providers[i].Via = []*model.Object{service}
		if c.inHostsFile {
			// A pod finds its own full name, ready or not.
			providers[i].OwnStage = c.stage(true)
		}
	}
	return providers
}

// stage returns how far a pod behind the Service has to be.
func (c reachable) stage(listedUnready bool) Stage {
	switch {
	case c.level == answered && listedUnready:
		return Serving
	case c.level == answered:
		return Answering
	case listedUnready:
		return Networked
	}
	return Ready
}

func (c reachable) absence(r *Release, need *Need) *Absence {
	if absence := c.closedPort(r, r.Find(need.Target), need); absence != nil {
		return absence
	}
	return r.missingTarget(need)
}

func (c reachable) describe(need *Need) string {
	target := need.targets()
	if c.pod != "" && !c.podIsSecret {
		target = "pod " + c.pod + " of " + target
	}
	if c.level == resolved {
		return "waits for " + target + " to resolve"
	}
	return "waits for " + target + " to answer"
}

// forgetPort is for a script that dials several ports of a Service, of which any one may be enough.
func (n *Need) forgetPort() {
	if c, ok := n.condition.(reachable); ok {
		c.port = 0
		n.condition = c
	}
}

// backends returns the long-lived pods behind a Service.
func (r *Release) backends(service *model.Object, pod string) []Provider {
	selector, ok := kube.ServiceSelector(service)
	if !ok {
		return nil
	}
	if selected, ok := selector.RequiresExactMatch(appsv1.StatefulSetPodNameLabel); ok {
		pod = selected
	}
	if pod != "" {
		if member, ok := r.member(service.Namespace, pod); ok {
			return []Provider{member}
		}
		return nil
	}
	var providers []Provider
	for _, plan := range r.selectPods(service.Namespace, selector) {
		if plan.LongLived {
			providers = append(providers, reaching(plan.Object, Ready))
		}
	}
	return providers
}

// selectsNothing reports whether a Service's selector matches no pod, and no operator could make one.
func (r *Release) selectsNothing(service *model.Object) bool {
	selector, ok := kube.ServiceSelector(service)
	if !ok || len(r.operated) > 0 || len(r.backends(service, "")) > 0 {
		return false
	}
	return !slices.ContainsFunc(r.pods, func(plan *Plan) bool { return selector.Matches(plan.pod) })
}

// Port returns the port that a wait for a Service dials, or 0 where that is not known.
func (n *Need) Port() int {
	switch wanted := n.condition.(type) {
	case reachable:
		return wanted.port
	case unblocked:
		return wanted.port()
	}
	return 0
}
