package needs

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
)

// peersBack needs the other pods of a StatefulSet to run, once all of them have stopped. A new node has no peers to miss.
type peersBack struct{ reachable }

func (p peersBack) traits(need *Need) Traits {
	traits := p.reachable.traits(need)
	traits.CrossesReleases = false
	traits.OnlyAtRestart = true
	return traits
}

// peersNeed completes the need. It returns nil where the pods forget their peers, or do not start one by one.
func (c *container) peersNeed(need *Need) *Need {
	set, isSet := c.plan.Object.API.(*appsv1.StatefulSet)
	if !isSet || c.plan.Replicas < 2 || !c.plan.Ordered || len(set.Spec.VolumeClaimTemplates) == 0 {
		return nil
	}
	pod := fmt.Sprintf("%s-%d", set.Name, c.plan.firstOrdinal()+1)
	need.condition = peersBack{reachable{level: answered, pod: pod}}
	need.Target = c.local("Service", set.Spec.ServiceName)
	need.phrasing.verb = "may not start after a full outage until it reaches its peers, such as pod " + pod + " of"
	return need
}
