package needs

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// readServer adds what known server software needs before it is ready, and what it sets up by itself.
func (r *Release) readServer(c *container, probed []string) {
	server := tools.Server{
		Image:  c.Spec.Image,
		Env:    func(name string) string { return c.env[name] },
		Calls:  c.calls,
		Probes: probed,
	}
	for _, file := range c.Files {
		server.Files = append(server.Files, file.Content)
	}
	for _, reading := range r.table.ReadServer(server) {
		r.applied[reading.Entry] = true
		evidence := reading.Evidence
		// With no probe it is ready whenever it runs, if only between two crashes.
		if len(c.Probes()) == 0 && evidence != model.Declared {
			evidence = model.Possible
		}
		for i, named := range reading.Needs {
			// A need for an answer covers that for the name.
			isAnswer := func(other tools.Need) bool { return other.Kind == model.ForAnswer }
			if named.Kind == model.ForName && slices.ContainsFunc(reading.Needs[i:], isAnswer) {
				continue
			}
			if need := r.serverNeed(c, named); need != nil {
				need.Evidence = evidence
				if named.Likely {
					need.Evidence = min(evidence, model.Indicated)
				}
				if need.Traits().OnlyAtRestart { // it depends on the order in which the pods had stopped
					need.Evidence = model.Possible
				}
				c.readiness = append(c.readiness, Milestone{Need: need})
			}
		}
		for _, named := range reading.Provisions {
			if provision := r.provision(c, named, reading.Evidence, c.at("image")); provision != nil {
				if named.Store.Kind != tools.Schema && named.Host == "" {
					provision.Store.Servers = []string{c.plan.Object.String()}
				}
				c.steps = append(c.steps, Milestone{Gives: provision})
			}
		}
	}
}

func (r *Release) serverNeed(c *container, named tools.Need) *Need {
	need := r.need(c, named, c.who())
	if need == nil {
		return nil
	}
	need.Explicit = false
	need.NeverMissing = true
	need.At = c.ProbeSite()
	if named.Store.Kind == tools.Quorum {
		return c.quorumNeed(need)
	}
	if named.Store.Kind == tools.Peers {
		return c.peersNeed(need)
	}
	if wanted, ok := need.condition.(reachable); ok {
		wanted.ofServer = true
		need.condition = wanted
	}
	if wanted, ok := need.condition.(storeSetUp); ok {
		if wanted.Kind == tools.Cluster && named.Host == "" {
			wanted.Servers = []string{c.plan.Object.String()}
		}
		need.condition = wanted
		need.phrasing = phrasing{verb: "is not ready until", remark: " is set up"}
	}
	return need
}

// quorumNeed completes a need for the pod that makes a majority of a StatefulSet. It returns nil for a server without peers.
func (c *container) quorumNeed(need *Need) *Need {
	set, isSet := c.plan.Object.API.(*appsv1.StatefulSet)
	if !isSet || c.plan.Replicas < 2 {
		return nil
	}
	pod := fmt.Sprintf("%s-%d", set.Name, c.plan.firstOrdinal()+c.plan.Replicas/2)
	need.condition = reachable{level: answered, pod: pod}
	need.Target = c.local("Service", set.Spec.ServiceName)
	need.phrasing.verb = "is not ready without a quorum, for which it has to reach pod " + pod + " of"
	return need
}
