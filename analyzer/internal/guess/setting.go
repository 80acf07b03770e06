package guess

import (
	"path"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/argv"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Setting is a variable, a flag, or a key of a mounted file.
type Setting struct {
	Name, Value string
	At          model.Site
}

// Settings returns all of a container's, the variables first.
func (c *Container) Settings() []Setting {
	if c.settings == nil {
		c.settings = append([]Setting{}, c.Variables...)
		site := c.At.Key("args")
		if len(c.Spec.Args) == 0 {
			site = c.At.Key("command")
		}
		for _, command := range c.Commands {
			c.settings = append(c.settings, flagsOf(command, site)...)
		}
		for _, file := range c.Files {
			if file.IsConfiguration() {
				c.settings = append(c.settings, keysOf(file)...)
			}
		}
	}
	return c.settings
}

func flagsOf(command []string, site model.Site) []Setting {
	var flags []Setting
	for i, arg := range command {
		name, value, attached := strings.Cut(arg, "=")
		if !attached {
			value = argv.At(command, i+1)
		}
		if site.Text = name; len(name) > 2 && name[0] == '-' && !strings.HasPrefix(value, "-") {
			flags = append(flags, Setting{name, value, site})
		}
	}
	return flags
}

// MaxConfiguration is how many bytes of a file are searched for settings.
const MaxConfiguration = 64 << 10

// IsConfiguration is false of code and of prose.
func (f File) IsConfiguration() bool {
	return !slices.Contains([]string{".sh", ".py", ".js", ".rb", ".sql", ".md", ".html"}, path.Ext(f.Path)) && !strings.HasPrefix(f.Content, "#!")
}

// keysOf reads YAML, JSON, TOML, INI and properties alike, line by line, since a file that a
// program fills in at its start is often valid in none of them. A key's name includes its sections.
func keysOf(file File) []Setting {
	type level struct {
		indent int
		key    string
	}
	var settings []Setting
	var levels []level
	for line := range strings.Lines(file.Content[:min(len(file.Content), MaxConfiguration)]) {
		text := strings.TrimLeft(line, " \t-")
		indent, cut := len(line)-len(text), strings.IndexAny(text, ":=")
		if section, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok && cut < 0 {
			levels = []level{{-1, strings.Trim(section, "[]")}}
		}
		if cut <= 0 || strings.ContainsAny(text[:1], "#;/") {
			continue
		}
		levels = slices.DeleteFunc(levels, func(l level) bool { return l.indent >= indent })
		levels = append(levels, level{indent, strings.Trim(text[:cut], ` "'`)})
		if value := strings.Trim(text[cut+1:], " \t\r\n\"',;{["); value != "" {
			keys := make([]string, len(levels))
			for i, l := range levels {
				keys[i] = l.key
			}
			site := file.At
			site.Text = value
			settings = append(settings, Setting{strings.Join(keys, "."), value, site})
		}
	}
	return settings
}

// Connection is a setting that names a server.
type Connection struct {
	Setting
	tools.Address
}

// addresses returns those of the settings that name a server to dial which are wanted.
func (c *Container) addresses(keep func(Connection) bool) []Connection {
	if c.connections == nil {
		c.connections = []Connection{}
		for _, setting := range c.Settings() {
			if addresses := tools.Addresses(setting.Value); len(addresses) > 0 &&
				!hasWord(words(setting.Name), "advertise* listen* bind* public callback redirect*") {
				c.connections = append(c.connections, Connection{setting, addresses[0]})
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(c.connections), func(connection Connection) bool { return !keep(connection) })
}

func namesHost(setting Setting) bool {
	name := words(setting.Name)
	return hasWord(name[max(0, len(name)-2):], "host* pghost* dbhost server* addr* url* uri* dsn endpoint* broker* contact* seeds upstream")
}

// Stores returns the settings that name a database, a cache or a broker.
func Stores(release Release, c *Container) []Connection {
	if c.stores == nil {
		c.stores = c.addresses(func(connection Connection) bool { return namesStore(release, c, connection) })
	}
	return c.stores
}

func namesStore(release Release, c *Container, to Connection) bool {
	dialled := to.Scheme != "" || to.Port != 0
	switch {
	case hasWord(words(to.Scheme), "postgres* sql* mysql* mssql maria* mongo* redis* amqp* clickhouse cockroach*"):
		return true
	case namesHost(to.Setting) && hasWord(words(to.Name), "db* database* datasource pg* postgres* sql* mysql* maria* mongo* redis* cassandra clickhouse"):
		return true
	}
	return (dialled || namesHost(to.Setting)) && slices.ContainsFunc(release.Behind(c, to.Host).Ports, isStorePort)
}

// isStorePort reports whether a port is the usual one of a database, cache or broker.
func isStorePort(port int) bool {
	return slices.Contains([]int{1433, 1521, 2181, 2379, 3306, 4222, 5432, 5433, 5672, 5984, 6379, 6432, 7687, 8086, 8123, 8529, 9000, 9042, 9092, 9200, 26257, 27017}, port)
}

// configures finds a setting that has a name among the parts of its value, and one of some words in its own.
func (c *Container) configures(name, keys string) (Setting, bool) {
	i := slices.IndexFunc(c.Settings(), func(setting Setting) bool {
		return spells(setting.Value, name) && (keys == "" || hasWord(words(setting.Name), keys))
	})
	if i < 0 {
		return Setting{}, false
	}
	return c.settings[i], true
}

// names reports whether its variables or its arguments spell a name out.
func (c *Container) names(name string) bool {
	return slices.ContainsFunc(c.Variables, func(variable Setting) bool { return spells(variable.Value, name) }) ||
		slices.ContainsFunc(slices.Concat(c.Commands...), func(arg string) bool { return spells(arg, name) })
}
