package needs

import (
	"github.com/waitlint/waitlint/analyzer/internal/tools"
)

// anyHost needs any one of several hosts, as a client does that is given a list. The target is the first one's Service.
type anyHost struct {
	reachable
	others []*Need
}

func (a anyHost) identity() Identity {
	id := a.reachable.identity()
	for _, other := range a.others {
		id.Place += other.Target.String() + "/" + other.condition.identity().Part + " "
	}
	return id
}

func (a anyHost) providers(r *Release, need *Need) []Provider {
	providers := a.reachable.providers(r, need)
	for _, other := range a.others {
		providers = append(providers, other.condition.providers(r, other)...)
	}
	return providers
}

func (a anyHost) describe(need *Need) string {
	return a.reachable.describe(need) + ", or for another host in its list"
}

// allowOtherHosts widens a need to the other hosts of its call.
// It reports false if the list has a host outside the release, which is taken to answer.
func (r *Release) allowOtherHosts(c *container, need *Need, named tools.Need) bool {
	first, ok := need.condition.(reachable)
	if !ok {
		return true
	}
	wanted := anyHost{reachable: first}
	for _, host := range named.OtherHosts {
		named.Host = host
		named.Port = 0
		other := r.need(c, named, need.Who)
		if other == nil {
			return false
		}
		inRelease := r.Has(other.Target) && r.Has(need.Target)
		if other.Target != need.Target && !inRelease {
			return false
		}
		wanted.others = append(wanted.others, other)
	}
	need.condition = wanted
	return true
}
