package needs

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// storeOf says which store a container means: the one on the given host, or else on any that its environment names.
func (r *Release) storeOf(c *container, store tools.Store, host string) Store {
	resolved := Store{Store: store, Image: c.image()}
	if host != "" {
		resolved.Servers = r.servers(c, host)
	} else if store.Kind == tools.Schema {
		for _, connection := range r.connections(c) {
			if servers := r.servers(c, connection.host); !slices.Contains(servers, c.plan.Object.String()) {
				resolved.Servers = append(resolved.Servers, servers...)
			}
		}
	}
	return resolved
}

// servers names what is behind a host, so that two Services of one database come out the same.
func (r *Release) servers(c *container, host string) []string {
	var need Need
	r.resolveHost(&need, host, c.plan.Object.Namespace)
	var names []string
	if service := r.Find(need.Target); service != nil {
		for _, backend := range r.backends(service, need.Pod) {
			names = append(names, backend.Object.String())
		}
	}
	return append(names, need.Target.String())
}

// connection is a variable that names a database, a cache or a broker.
type connection struct {
	variable, host string
}

func (r *Release) connections(c *container) []connection {
	var found []connection
	for _, variable := range c.variables() {
		name := strings.ToUpper(variable)
		for _, address := range tools.Addresses(c.env[variable]) {
			hostVariable := containsAny(name, "HOST", "SERVER", "ADDR", "URL", "URI", "DSN", "ENDPOINT", "BROKER", "CONTACT")
			storeVariable := containsAny(name, "DB", "DATABASE", "PG", "POSTGRES", "SQL", "MARIA", "MONGO", "REDIS", "CASSANDRA", "CLICKHOUSE")
			dialled := address.Scheme != "" || address.Port != 0
			storeScheme := containsAny(address.Scheme, "postgres", "sql", "maria", "mongo", "redis", "amqp", "clickhouse", "cockroach")
			if storeScheme || hostVariable && storeVariable || (dialled || hostVariable) && r.isStoreService(c, address) {
				found = append(found, connection{variable, address.Host})
				break
			}
		}
	}
	return found
}

func (r *Release) isStoreService(c *container, address tools.Address) bool {
	var need Need
	r.resolveHost(&need, address.Host, c.plan.Object.Namespace)
	object := r.Find(need.Target)
	if object == nil {
		return false
	}
	service, ok := object.API.(*corev1.Service)
	return ok && slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return tools.IsStorePort(int(port.Port)) })
}

// match says how surely two descriptions mean one store.
type match int

const (
	unrelated match = iota
	remote
	likely
	same
)

func (m match) evidence() model.Evidence {
	return map[match]model.Evidence{likely: model.Indicated, same: model.Proved}[m]
}

// meets reports whether a provision is, at least by a positive sign, what a need asks for.
func (p *Provision) meets(need *Need) bool {
	if need.Kind == model.ForStore {
		return p.Evidence >= model.Indicated && p.Store.Kind != "" && matchStores(need.Store, p.Store) >= likely
	}
	return p.Evidence >= model.Indicated && need.Kind == model.ForObject && p.Creates.Name != "" && p.Creates == need.Target
}

func shareServer(a, b Store) bool {
	return slices.ContainsFunc(a.Servers, func(server string) bool { return slices.Contains(b.Servers, server) })
}

func matchStores(needed, given Store) match {
	sameServer, sameImage := shareServer(needed, given), needed.Image == given.Image
	sameName := strings.EqualFold(needed.Name, given.Name) && needed.Name != ""
	if !sameServer && len(needed.Servers) > 0 && len(given.Servers) > 0 {
		if sameName {
			return remote // two spellings may lead to one server
		}
		return unrelated
	}
	switch {
	case needed.Kind == tools.Schema && given.Kind == tools.Schema:
		return matchSchemas(sameName, sameImage, sameServer)
	case sameName && family(needed.Kind) == family(given.Kind):
		return same
	case given.Kind != tools.Schema || !sameServer && !sameImage || needed.Kind == tools.Label:
		return unrelated
	case needed.Kind == "table":
		return likely
	case given.Name == "" && sameServer:
		return remote // whatever works on that server unseen may create anything
	}
	return unrelated
}

func matchSchemas(sameFramework, sameImage, sameServer bool) match {
	switch {
	case sameFramework && sameImage:
		return same
	case sameFramework || sameImage || sameServer:
		return likely
	}
	return unrelated
}

// family folds the words that different servers have for the same thing.
func family(kind string) string {
	if kind == "keyspace" {
		return "database"
	}
	return kind
}
