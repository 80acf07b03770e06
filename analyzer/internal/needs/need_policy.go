package needs

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// unblocked needs a NetworkPolicy to admit one leg of a known wait: the query for the name, the way out of the waiter,
// or the way into the pod that answers. It applies while a policy isolates that pod. Policies add up, so any one will do.
type unblocked struct {
	basic
	// leg is ForDNS, ForEgress or ForIngress.
	leg     model.WaitKind
	waiter  *model.Object
	service model.Ref
	// servers holds the places at which the connection may end. It is empty for DNS.
	servers []endpoint
}

// endpoint is a port of a workload's pods. The port is 0 where it is not known.
type endpoint struct {
	workload *model.Object
	port     int
}

func (u unblocked) kind() model.WaitKind { return u.leg }
func (unblocked) traits(*Need) Traits    { return Traits{} }
func (u unblocked) identity() Identity   { return Identity{Part: u.service.Name} }

// port returns the one port at which the connection ends, or 0.
func (u unblocked) port() int {
	if len(u.servers) == 0 || slices.ContainsFunc(u.servers, func(e endpoint) bool { return e.port != u.servers[0].port }) {
		return 0
	}
	return u.servers[0].port
}

func (u unblocked) describe(*Need) string {
	if u.leg == model.ForDNS {
		return "has to resolve the name of " + u.service.String()
	}
	return "has to connect to " + u.service.String()
}

// policies returns the release's policies for the direction of the leg.
func (u unblocked) policies(r *Release) []kube.Policy {
	direction := networkingv1.PolicyTypeEgress
	if u.leg == model.ForIngress {
		direction = networkingv1.PolicyTypeIngress
	}
	var policies []kube.Policy
	for _, object := range r.byKind["NetworkPolicy"] {
		if policy, ok := kube.ReadPolicy(object, direction); ok {
			policies = append(policies, policy)
		}
	}
	return policies
}

// ends returns the workload whose policies decide on the leg to a server, and the one at the other end.
func (u unblocked) ends(server endpoint) (guarded, peer *model.Object) {
	if u.leg == model.ForIngress {
		return server.workload, u.waiter
	}
	return u.waiter, server.workload
}

func (u unblocked) providers(r *Release, _ *Need) []Provider {
	var providers []Provider
	for _, policy := range u.policies(r) {
		if slices.ContainsFunc(policy.Rules, func(rule kube.PolicyRule) bool { return u.admittedBy(r, policy, rule) }) {
			providers = append(providers, reaching(policy.Object, Exists))
		}
	}
	return providers
}

func (u unblocked) admittedBy(r *Release, policy kube.Policy, rule kube.PolicyRule) bool {
	if u.leg == model.ForDNS {
		return policy.MayApply(u.waiter) && policy.AdmitsDNS(rule)
	}
	// A policy that spells a namespace out may mean the one in which the chart is usually installed.
	aliases := []string{r.origin.Release, r.origin.Chart, r.origin.Chart + "-system"}
	return slices.ContainsFunc(u.servers, func(server endpoint) bool {
		guarded, peer := u.ends(server)
		template, _ := server.workload.Pod()
		return policy.MayApply(guarded) && policy.AdmitsPeer(rule, peer, aliases...) && rule.AdmitsPort(server.port, &template.Spec)
	})
}

// absence is never certain, since only the network's plug-in enforces policies, and the cluster may have further ones.
func (u unblocked) absence(r *Release, need *Need) *Absence {
	absence := &Absence{Evidence: model.Indicated, Related: need.While}
	if u.leg == model.ForDNS {
		absence.Why = "no egress rule allows UDP port 53 to the cluster's DNS"
		return absence
	}
	absence.Sign = guess.Sign{Why: u.nearestRule(r), Nearest: u.servers[0].workload}
	return absence
}

// nearestRule says how the rule that comes nearest to admitting the connection falls short.
func (u unblocked) nearestRule(r *Release) string {
	server := u.servers[0]
	guarded, peer := u.ends(server)
	why := fmt.Sprintf("no %s rule allows the pods of %s", u.leg, peer)
	var fewest []string
	for _, policy := range u.policies(r) {
		if !policy.Isolates(guarded) {
			continue
		}
		for _, rule := range policy.Rules {
			if policy.AdmitsPeer(rule, peer) {
				return fmt.Sprintf("the %s rule for the pods of %s allows only port %s, "+
					"but the connection goes to the pod's port %d",
					u.leg, peer, listPolicyPorts(rule), server.port)
			}
			for _, admitted := range rule.Peers {
				if lacking := lackingLabels(admitted, peer); len(lacking) > 0 && (fewest == nil || len(lacking) < len(fewest)) {
					fewest = lacking
				}
			}
		}
	}
	if fewest != nil {
		why += "; the closest rule requires " + strings.Join(fewest, " and ")
	}
	return why
}

// lackingLabels words the labels that a policy's peer asks for, and the pods of a workload do not have.
func lackingLabels(peer networkingv1.NetworkPolicyPeer, workload *model.Object) []string {
	if peer.PodSelector == nil {
		return nil
	}
	var lacking []string
	own := kube.PodLabels(workload)
	for _, key := range slices.Sorted(maps.Keys(peer.PodSelector.MatchLabels)) {
		asked := key + "=" + peer.PodSelector.MatchLabels[key]
		if value, labelled := own[key]; !labelled {
			lacking = append(lacking, asked)
		} else if value != peer.PodSelector.MatchLabels[key] {
			lacking = append(lacking, fmt.Sprintf("%s (they have %s=%s)", asked, key, value))
		}
	}
	return lacking
}

func listPolicyPorts(rule kube.PolicyRule) string {
	var ports []string
	for _, port := range rule.Ports {
		text := port.Port.String()
		if port.EndPort != nil {
			text += "-" + strconv.Itoa(int(*port.EndPort))
		}
		ports = append(ports, text)
	}
	return strings.Join(ports, ", ")
}

// addPolicyNeeds follows each of a pod's known waits for a host by what the release's policies have to admit for it.
func (r *Release) addPolicyNeeds(p *Plan) {
	template, _ := p.Object.Pod()
	// The API leaves open what policies do to a pod in the node's network.
	if len(r.byKind["NetworkPolicy"]) == 0 || template.Spec.HostNetwork || r.hasPluginPolicies() {
		return
	}
	for _, c := range p.containers {
		var steps []Milestone
		for _, step := range c.steps {
			steps = append(steps, step)
			if step.Need != nil {
				steps = append(steps, r.policyNeeds(c, step.Need)...)
			}
		}
		c.steps = steps
	}
}

// hasPluginPolicies reports whether the release has policies of a network plug-in's own kind, which may admit anything.
func (r *Release) hasPluginPolicies() bool {
	isPolicy := func(object *model.Object) bool { return strings.HasSuffix(object.Kind, "NetworkPolicy") }
	return slices.ContainsFunc(r.custom, isPolicy)
}

func (r *Release) policyNeeds(c *container, wait *Need) []Milestone {
	dial, isDial := wait.condition.(reachable)
	if !isDial || wait.Heuristic != "" || wait.Evidence < model.Indicated || wait.SkippedIfAbsent {
		return nil
	}
	waiter := c.plan.Object
	template, _ := waiter.Pod()
	var legs []unblocked
	// A Service's variables hold its address, and a pod's own name is in its hosts file.
	usesClusterDNS := template.Spec.DNSPolicy != corev1.DNSNone && template.Spec.DNSPolicy != corev1.DNSDefault
	if usesClusterDNS && !c.linked[wait.Target] && !dial.inHostsFile {
		legs = append(legs, unblocked{leg: model.ForDNS})
	}
	if servers := r.endpoints(waiter, wait.Target, dial); len(servers) > 0 {
		legs = append(legs, unblocked{leg: model.ForEgress, servers: servers}, unblocked{leg: model.ForIngress, servers: servers})
	}
	var steps []Milestone
	for _, leg := range legs {
		leg.waiter = waiter
		leg.service = wait.Target
		if isolating := leg.isolating(r); len(isolating) > 0 {
			steps = append(steps, Milestone{Need: &Need{
				condition: leg,
				Target:    isolating[0].Ref,
				While:     isolating,
				Evidence:  model.Indicated,
				Who:       wait.Who,
				At:        wait.At,
				secondary: true,
			}})
		}
	}
	return steps
}

// isolating returns the policies that close the leg. It returns none if the way to any one server is open without them.
func (u unblocked) isolating(r *Release) []*model.Object {
	guarded := []*model.Object{u.waiter}
	if u.leg == model.ForIngress {
		guarded = nil
		for _, server := range u.servers {
			guarded = append(guarded, server.workload)
		}
	}
	policies := u.policies(r)
	var isolating []*model.Object
	for _, workload := range guarded {
		found := false
		for _, policy := range policies {
			if policy.Isolates(workload) {
				found = true
				isolating = lists.AppendNew(isolating, policy.Object)
			}
		}
		if !found {
			return nil
		}
	}
	return isolating
}

// endpoints returns where a connection to a Service may end. It returns none where policies cannot be judged:
// a pod can always reach itself, and a pod in the node's network has no address of its own.
func (r *Release) endpoints(waiter *model.Object, target model.Ref, dial reachable) []endpoint {
	service := r.Find(target)
	if service == nil || dial.level != answered {
		return nil
	}
	var found []endpoint
	for _, backend := range r.backends(service, dial.pod) {
		template, _ := backend.Object.Pod()
		if backend.Object == waiter || template.Spec.HostNetwork {
			return nil
		}
		api := service.API.(*corev1.Service) // nothing else has backends
		// A mesh carries connections over ports of its own.
		if asksForSidecar(template) {
			found = append(found, endpoint{workload: backend.Object})
			continue
		}
		if !kube.Forwards(api) || dial.pod != "" {
			found = append(found, endpoint{workload: backend.Object, port: dial.port})
			continue
		}
		for _, port := range kube.DialledPorts(api, dial.port) {
			if number, ok := kube.TargetPort(port, &template.Spec); ok {
				found = append(found, endpoint{workload: backend.Object, port: number})
			}
		}
	}
	return found
}
