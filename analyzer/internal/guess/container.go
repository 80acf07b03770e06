package guess

import (
	"path"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// setup is a store that a run-once container sets up.
type setup struct {
	*Container
	tools.Provision
}

// readSettings guesses what a container does with its store inside its image.
func (g *guesser) readSettings(c *Container) {
	migrates := c.migrates()
	for _, provision := range c.Provisions {
		if provision.Store.Kind != "" && !c.Pod.LongLived {
			g.setups = append(g.setups, setup{c, provision})
		}
	}
	if !c.Pod.LongLived && c.Main && (c.Opaque && !c.Offline || migrates) {
		g.add(Connections(g, c)...)
	}
	if c.Serves && hasWord(c.probeWords(), "leader") && c.electsLeader() {
		g.add(
			Guess{
				By:        LeaderProbe,
				Container: c,
				When:      AtProbe,
				Need:      &tools.Need{Kind: model.ForLeadership, NeverMissing: true},
				At:        c.ProbeSite(),
			},
		)
	}
	guess := Guess{
		By:        UnknownProgram,
		Container: c,
		Provision: &tools.Provision{Store: tools.Store{Kind: tools.Schema}},
		At:        c.At.Key("image"),
	}
	setting, on := c.migrationSwitch(true)
	_, off := c.migrationSwitch(false)
	switch {
	case migrates:
		return
	case on:
		guess.By = MigrationSetting
		guess.At = setting.At
	case !c.Opaque || off || c.isWaitingInit() || c.Pod.awaitsSchema():
		return
	case !c.Serves && speaksOfMigration(words(path.Base(c.Repository()))):
		guess.By = MigrationSetting
	case c.Serves && len(c.Spec.Command) > 0 && !c.runsShellFile():
		return // the image's own start-up script does not run
	default:
		guess.Speculative = c.Serves
	}
	g.add(guess)
	if guess.By == MigrationSetting && !c.Pod.LongLived {
		g.setups = append(g.setups, setup{c, *guess.Provision})
	}
}

// Connections takes a container to need each of the release's stores that its settings name.
func Connections(release Release, c *Container) []Guess {
	var guesses []Guess
	seen := map[model.Ref]bool{}
	for _, need := range c.Needs {
		if need.Kind == model.ForAnswer {
			seen[release.Behind(c, need.Host).Ref] = true
		}
	}
	stores := Stores(release, c)
	if c.migrates() { // it often has all the server's settings, and no use for a cache or a broker
		stores = Databases(release, c)
	}
	for _, store := range stores {
		if slices.Contains(c.Overridden, store.Name) {
			continue
		}
		if server := release.Behind(c, store.Host); server.Rendered && !seen[server.Ref] && !slices.Contains(server.Pods, c.Pod) {
			seen[server.Ref] = true
			guesses = append(guesses, Guess{
				By: DatabaseSetting, Container: c, When: AtStart, Why: "named in " + store.Name, At: store.At,
				Need: &tools.Need{Kind: model.ForAnswer, Host: store.Host, NeverMissing: true},
			})
		}
	}
	return guesses
}

// Gate guesses what holds up an init container that retries an unknown program.
func Gate(c *Container) []Guess {
	looksFurther := func(command []string) bool {
		return !hasWord(verbs(command), "test ping conn connect* reachable alive")
	}
	if !slices.ContainsFunc(c.Commands, looksFurther) {
		return nil // it only tries to connect
	}
	if c.Main || c.Serves ||
		!slices.ContainsFunc(
			c.Pod.Containers,
			func(other *Container) bool { return other.Main && other.Repository() == c.Repository() },
		) {
		return nil
	}
	return []Guess{
		{By: OwnProgramGate, Container: c, Need: &tools.Need{Kind: model.ForStore, Store: tools.Store{Kind: tools.Schema}}},
	}
}

// migrationSwitch finds a setting that tells the image to set up its database, or not to.
func (c *Container) migrationSwitch(to bool) (Setting, bool) {
	i := slices.IndexFunc(c.Settings(), func(setting Setting) bool {
		migrates, says := setting.switchesMigrations()
		return says && migrates == to
	})
	if i < 0 {
		return Setting{}, false
	}
	return c.settings[i], true
}

func (s Setting) switchesMigrations() (migrates, says bool) {
	value := []string{strings.ToLower(s.Value)}
	on := hasWord(value, "true yes 1 on")
	off := hasWord(value, "false no 0 off")
	if !on && !off && !hasWord(value, "init migrate validate update create") {
		return false, false
	}
	// A section named for migrations has other switches too, so it counts only before a key that says little by itself.
	keys := strings.Split(s.Name, ".")
	name := words(keys[len(keys)-1])
	if len(keys) > 1 && len(name) == 1 && hasWord(name, "enable* disable* auto run skip mode") {
		name = append(words(keys[len(keys)-2]), name...)
	}
	last := name[max(0, len(name)-1):]
	switch {
	case hasWord(name, "ddl hbm2ddl") && hasWord(last, "auto"): // Hibernate refuses to start if "validate" finds no tables
		return hasWord(value, "update create"), !on && !off
	case !on && !off:
		return true, hasWord(last, "mode") && hasWord(value, "init migrate")
	case hasWord(name, "wait check* post lock"):
		return false, false
	}
	return on != hasWord(
			name,
			"skip disable* no",
		), speaksOfMigration(name) ||
			hasWord(name, "flyway liquibase") && hasWord(last, "enabled")
}

func (c *Container) migrates() bool {
	return slices.ContainsFunc(c.Provisions, func(p tools.Provision) bool { return p.Store.Kind == tools.Schema })
}

// awaitsSchema reports whether a run-once pod first waits for the schema, and so leaves that to another.
func (p *Pod) awaitsSchema() bool {
	isSchema := func(need tools.Need) bool { return need.Store.Kind == tools.Schema }
	return !p.LongLived && slices.ContainsFunc(p.Containers, func(c *Container) bool {
		return !c.Main && slices.ContainsFunc(c.Needs, isSchema)
	})
}

// isWaitingInit reports whether it is an init container that waits or checks, and so is unlikely to set anything up.
func (c *Container) isWaitingInit() bool {
	return !c.Main && !c.Serves && (len(c.Needs) > 0 || c.onlyChecks())
}

func (c *Container) runsShellFile() bool {
	return slices.ContainsFunc(slices.Concat(c.Commands...), func(arg string) bool { return path.Ext(arg) == ".sh" })
}

// onlyChecks reports whether each of its commands speaks of looking, and not of doing.
func (c *Container) onlyChecks() bool {
	return !slices.ContainsFunc(c.Commands,
		func(command []string) bool { return !hasWord(verbs(command), "wait* check ping status") })
}

func (c *Container) electsLeader() bool {
	return slices.ContainsFunc(
		slices.Concat(c.Commands...),
		func(arg string) bool { return hasWord(words(arg), "elect election") },
	) ||
		slices.ContainsFunc(c.Settings(),
			func(s Setting) bool { return hasWord(words(s.Name), "elect election") && s.Value != "false" })
}
