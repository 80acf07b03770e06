package guess

import (
	"path"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// linkServers links probed servers to the Jobs that set their stores up, where no command shows a wait.
func (g *guesser) linkServers() {
	var servers []*Container
	byImage := map[string][]*Container{}
	for _, pod := range g.pods {
		for _, c := range pod.Containers {
			if c.Main && pod.LongLived && len(c.Probes()) > 0 {
				servers = append(servers, c)
				byImage[c.Repository()] = append(byImage[c.Repository()], c)
			}
		}
	}
	l := linker{guesser: g, linked: map[link]bool{}}
	for _, s := range g.setups {
		switch s.Store.Kind {
		case tools.Schema:
			for _, c := range byImage[s.Repository()] {
				l.linkSchema(s, c, servers)
			}
		case tools.Cluster, tools.URL, "table":
		default:
			l.linkNamed(s, servers)
		}
	}
	for _, pod := range g.pods {
		if c := pod.Containers; !pod.LongLived && len(c) > 0 && len(c[len(c)-1].Spec.Command)+len(c[len(c)-1].Spec.Args) == 0 {
			l.linkSiblings(c[len(c)-1], servers)
		}
	}
}

type link struct {
	server *Container
	store  tools.Store
	by     Heuristic
	image  string
}

type linker struct {
	*guesser
	linked map[link]bool
}

// link adds a server's need, unless the Job waits for that server: its author then expects it to be ready first.
func (l linker) link(job, server *Container, guess Guess) {
	for _, c := range job.Pod.Containers {
		if slices.ContainsFunc(c.Needs, func(need tools.Need) bool { return l.leadsTo(c, need, server.Pod) }) {
			return
		}
	}
	if key := (link{server, guess.Need.Store, guess.By, guess.Image}); !l.linked[key] {
		guess.Container = server
		guess.When = AtProbe
		guess.At = server.ProbeSite()
		guess.Need.Kind = model.ForStore
		l.linked[key] = true
		l.add(guess)
	}
}

func (g *guesser) leadsTo(c *Container, need tools.Need, pod *Pod) bool {
	if need.Kind == model.ForAnswer {
		return slices.Contains(g.Behind(c, need.Host).Pods, pod)
	}
	return need.Kind == model.ForReadiness && (need.Object.Name == pod.Object.Name || need.Object.Selector != "")
}

// storesOf returns the servers on which a container sets a store up.
func (g *guesser) storesOf(c *Container, host string) []Server {
	if host != "" {
		return []Server{g.Behind(c, host)}
	}
	var servers []Server
	for _, store := range Stores(g, c) {
		servers = append(servers, g.Behind(c, store.Host))
	}
	return servers
}

func overlap(a, b []Server) bool {
	return slices.ContainsFunc(a, func(server Server) bool { return slices.ContainsFunc(b, server.same) })
}

func (p *Pod) sharesConfiguration(other *Pod) bool {
	return slices.ContainsFunc(p.References, func(ref model.Ref) bool { return slices.Contains(other.References, ref) })
}

// linkSchema finds one image on one store in opposite modes: a Job that migrates, and a server.
func (l linker) linkSchema(s setup, c *Container, servers []*Container) {
	if !c.Pod.sharesConfiguration(s.Pod) && !overlap(l.storesOf(c, ""), l.storesOf(s.Container, s.Host)) {
		return
	}
	guess := Guess{By: StrictServer, Image: c.Repository(), Need: &tools.Need{Store: tools.Store{Kind: tools.Schema}}}
	switch setting, off := c.migrationSwitch(false); {
	case off:
		guess.Why = "as " + setting.Name + " keeps it from setting that up itself"
	case s.Strict:
		guess.Why = "as a " + s.Store.Name + " server seldom starts without it"
	case hasWord(c.probeWords(), "migrat* schema"):
		guess.Why = "which its probe checks"
	default:
		guess.By = SharedImage
		guess.Why = "as it has the same image and database as a migration"
	}
	if guess.By == StrictServer || !c.probesOnlyLife() {
		l.link(s.Container, c, guess)
	}
	for _, gateway := range servers {
		if gateway.Repository() == c.Repository() || !hasWord(gateway.probeWords(), "ready* readiness") {
			continue
		}
		isUpstream := func(setting Connection) bool { return hasWord(words(setting.Name), "upstream* backend*") }
		for _, upstream := range gateway.addresses(isUpstream) {
			if slices.Contains(l.Behind(gateway, upstream.Host).Pods, c.Pod) {
				l.link(s.Container, gateway, Guess{
					By:    Upstream,
					Image: c.Repository(),
					Why:   "as " + upstream.Name + " points to a server that needs it",
					Need:  &tools.Need{Store: guess.Need.Store},
				})
			}
		}
	}
}

// probesOnlyLife reports whether the probes ask no more than that the process is up.
func (c *Container) probesOnlyLife() bool {
	said := c.probeWords()
	return !hasWord(said, "ready* readiness") && (hasWord(said, "health* ping live*") || c.Probes()[0].TCPSocket != nil)
}

// linkSiblings finds a Job that runs another image of the server's product, with its settings and no command.
func (l linker) linkSiblings(job *Container, servers []*Container) {
	if !job.Opaque || path.Dir(job.Repository()) == "." {
		return
	}
	for _, c := range servers {
		isSibling := c.Repository() != job.Repository() && path.Dir(c.Repository()) == path.Dir(job.Repository())
		if isSibling && c.Pod.sharesConfiguration(job.Pod) && overlap(l.storesOf(c, ""), l.storesOf(job, "")) {
			l.link(job, c, Guess{
				By:    SiblingImage,
				Image: job.Repository(),
				Why:   "as it has the same settings and database as a Job of the same application",
				Need:  &tools.Need{Store: tools.Store{Kind: tools.Schema}},
			})
		}
	}
}

// linkNamed finds the servers whose settings name what a Job creates, and the store that creates it by itself.
func (l linker) linkNamed(s setup, servers []*Container) {
	var stores []Server
	for _, need := range append([]tools.Need{{Kind: model.ForAnswer, Host: s.Host}}, s.Needs...) {
		if need.Kind == model.ForAnswer && need.Host != "" && len(stores) == 0 {
			stores = l.storesOf(s.Container, need.Host)
		}
	}
	if len(stores) == 0 {
		return
	}
	for _, pod := range stores[0].Pods {
		for _, c := range pod.Containers {
			_, named := c.configures(s.Store.Name, "")
			creates := func(file File) bool { return slices.Contains(tools.Created(file.Content), s.Store) }
			if c.Main && (named || slices.ContainsFunc(c.Files, creates)) {
				l.add(Guess{By: SelfSetup, Container: c, Provision: &tools.Provision{Store: s.Store}, At: c.At.Key("image")})
			}
		}
	}
	keys := map[string]string{
		"bucket": "bucket*", "user": "user* pguser url uri dsn",
		"database": "db* database* pgdatabase keyspace url uri dsn", "keyspace": "keyspace db* database",
	}[s.Store.Kind]
	for _, c := range servers {
		if keys == "" || slices.Contains(stores[0].Pods, c.Pod) {
			continue
		}
		setting, named := c.configures(s.Store.Name, keys)
		// A server dials a second store, such as a dashboard's source of data, only when it is asked to.
		if hasWord(words(setting.Name), "metric* report* analytic* dashboard* monitor* audit readonly") {
			continue
		}
		if named && len(c.addresses(func(address Connection) bool { return l.Behind(c, address.Host).same(stores[0]) })) > 0 {
			l.link(s.Container, c,
				Guess{By: NamedStore, Why: "named in " + setting.Name, Need: &tools.Need{Host: s.Host, Store: s.Store}})
		}
	}
}
