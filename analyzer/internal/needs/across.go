package needs

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// inferAcrossPods links applications to the Jobs that set their stores up, where no command shows a wait.
func (r *Release) inferAcrossPods() {
	setups := r.setups()
	if len(setups) == 0 {
		return
	}
	byImage, byServer := r.probedServers()
	for _, s := range setups {
		switch s.Store.Kind {
		case tools.Schema:
			r.inferSchemaUsers(s, byImage[s.Store.Image])
		case tools.Cluster, tools.URL:
		default:
			r.inferSelfSetup(s)
			for _, server := range s.Store.Servers {
				r.inferNamedUsers(s, byServer[server])
			}
		}
	}
}

func (r *Release) setups() []setup {
	var found []setup
	for _, plan := range r.pods {
		for _, c := range plan.containers {
			for _, step := range c.steps {
				if step.Gives != nil && step.Gives.Store.Kind != "" && step.Gives.Evidence >= model.Indicated && !plan.LongLived {
					found = append(found, setup{c, step.Gives})
				}
			}
		}
	}
	return found
}

// probedServers indexes the long-lived containers with a probe, by image and by the stores that they name.
func (r *Release) probedServers() (byImage, byServer map[string][]*container) {
	byImage, byServer = map[string][]*container{}, map[string][]*container{}
	for _, plan := range r.pods {
		for _, c := range plan.containers {
			if c.role != mainContainer || !plan.LongLived || len(c.probes()) == 0 {
				continue
			}
			byImage[c.image()] = append(byImage[c.image()], c)
			for _, server := range r.storeOf(c, tools.Store{Kind: tools.Schema}, "").Servers {
				byServer[server] = append(byServer[server], c)
			}
		}
	}
	return byImage, byServer
}

// setup is a provision of a run-once pod.
type setup struct {
	container *container
	*Provision
}

// inferSchemaUsers finds one image on one store in opposite modes: a Job that migrates, and a server.
func (r *Release) inferSchemaUsers(s setup, servers []*container) {
	for _, c := range servers {
		if tools.ConnectsLazily(s.Store.Name) && c.probesOnlyLife() {
			continue
		}
		store := r.storeOf(c, tools.Store{Kind: tools.Schema}, "")
		if shareServer(store, s.Store) || c.plan.sharesConfiguration(s.container.plan) {
			store.Servers = nil // so that only this image's migrations count
			r.addStoreNeed(c, s, store, "likely needs the schema: it shares its image and database with a migration")
		}
	}
}

// probesOnlyLife reports whether the probes ask no more than that the process is up.
func (c *container) probesOnlyLife() bool {
	return !slices.ContainsFunc(c.probes(), func(probe *corev1.Probe) bool {
		return probe.TCPSocket == nil && (probe.HTTPGet == nil || strings.Contains(probe.HTTPGet.Path, "read") ||
			!containsAny(probe.HTTPGet.Path, "health", "ping", "live"))
	})
}

// inferNamedUsers finds servers whose configuration names the database or the user that a Job creates.
func (r *Release) inferNamedUsers(s setup, servers []*container) {
	if family(s.Store.Kind) != "database" && s.Store.Kind != "user" {
		return
	}
	for _, c := range servers {
		if c.configures(s.Store.Name, "USER", "DB", "DATABASE", "KEYSPACE", "URL", "URI", "DSN") {
			r.addStoreNeed(c, s, s.Store, "likely needs "+c.describe(s.Store.Store)+", which its configuration names")
		}
	}
}

func (r *Release) addStoreNeed(c *container, s setup, store Store, what string) {
	has := slices.ContainsFunc(c.readiness, func(step Milestone) bool { return step.Need != nil && step.Need.Store.Store == store.Store })
	if has || r.waitsFor(s.container.plan, c.plan) {
		return
	}
	c.readiness = append(c.readiness, Milestone{Need: &Need{
		Kind: model.ForStore, Store: store, Evidence: model.Indicated, Incidental: true, Who: c.who(), What: what, At: c.probeSite(),
	}})
}

// waitsFor reports whether a Job waits for a server, whose author thus expects it to be ready first.
func (r *Release) waitsFor(job, server *Plan) bool {
	return slices.ContainsFunc(job.containers, func(c *container) bool {
		return slices.ContainsFunc(c.steps, func(step Milestone) bool { return step.Need != nil && r.isOwn(server, step.Need) })
	})
}

// inferSelfSetup knows that servers create what their own configuration names, as POSTGRES_DB does.
func (r *Release) inferSelfSetup(s setup) {
	for _, plan := range r.pods {
		if !plan.LongLived || len(s.Store.Servers) > 0 && !slices.Contains(s.Store.Servers, plan.Object.String()) {
			continue
		}
		for _, c := range plan.containers {
			keys := []string{""}
			if len(s.Store.Servers) == 0 {
				keys = []string{"DEFAULT_BUCKETS", "CREATE_TOPICS"}
			}
			if c.role == mainContainer && (c.configures(s.Store.Name, keys...) || len(s.Store.Servers) > 0 && c.scriptsCreate(s.Store)) {
				own := &Provision{Store: s.Store, Evidence: model.Indicated, What: "sets up " + c.describe(s.Store.Store), At: c.at("image")}
				c.steps = append(c.steps, Milestone{Gives: own})
			}
		}
	}
}

// configures reports whether a variable with one of the keys in its name has the name as a word of its value.
func (c *container) configures(name string, keys ...string) bool {
	return slices.ContainsFunc(c.variables(), func(variable string) bool {
		words := strings.FieldsFunc(c.env[variable], func(r rune) bool { return strings.ContainsRune(":/@?&=,; ", r) })
		return containsAny(strings.ToUpper(variable), keys...) && slices.Contains(words, name)
	})
}

func (c *container) scriptsCreate(store Store) bool {
	for _, mounted := range c.files {
		if slices.Contains(tools.Created(mounted.content), store.Store) {
			return true
		}
	}
	return false
}

func (p *Plan) sharesConfiguration(other *Plan) bool {
	theirs := other.referenced()
	return slices.ContainsFunc(p.referenced(), func(ref model.Ref) bool { return slices.Contains(theirs, ref) })
}
