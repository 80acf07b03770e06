package catalog

import "go.yaml.in/yaml/v3"

// Entry holds what tools and servers have in common: what the entry applies to, its source and its examples.
type Entry struct {
	// Name is the product's name, which also names the schema or the cluster that it sets up.
	Name string `yaml:"name"`
	// Source names the code, the manual or the run of the program that the facts come from.
	Source List[string] `yaml:"source"`
	// Commands are the file names of programs, in which * is any text.
	Commands List[string] `yaml:"commands"`
	// Images are the ends of image names, in which * is any text.
	Images List[string] `yaml:"images"`
	// Options lists the options that take a value, besides those that a Field names.
	Options  List[string] `yaml:"options"`
	Examples []Example    `yaml:"examples"`
}

// Field says where a value is found: an option such as --host, a variable such as $PGHOST, an
// operand such as <1>, <2...> or <last>, any connection string (<url>), or the word that the
// script searches the output for (<grep>). Any other text is the value itself.
type Field string

// Phrase holds words that must all be there: arguments, options, and variables as $NAME or
// $NAME=value. In each, * is any text. An option that is written twice has to be given more than once.
type Phrase string

// Condition holds if When is empty or one of its phrases holds, and no phrase of Unless holds.
type Condition struct {
	When   List[Phrase] `yaml:"when"`
	Unless List[Phrase] `yaml:"unless"`
}

// Tool is a program that a command or a script runs.
type Tool struct {
	Entry `yaml:",inline"`
	// Reader names the Go code that reads an irregular tool's arguments.
	Reader string `yaml:"reader"`
	// Default is the command that the image runs when a container gives none.
	Default  List[string] `yaml:"default"`
	Behavior `yaml:",inline"`
	// Modes refine the behavior, and the first that fits counts. If none does, the call is unknown.
	Modes []Mode `yaml:"modes"`
}

// Mode is one use of a tool, such as a subcommand. It takes the fields that it leaves out from the tool.
type Mode struct {
	Condition `yaml:",inline"`
	Behavior  `yaml:",inline"`
}

// Behavior says what a call needs, provides and prints.
type Behavior struct {
	// Host lists fields, of which the first that is set names the server. The call fails unless that answers.
	Host List[Field] `yaml:"host"`
	// Hosts lists fields, of which every value names a server that has to answer.
	Hosts List[Field] `yaml:"hosts"`
	// Port lists fields that give the port of an address that has none.
	Port List[Field] `yaml:"port"`
	// Resolves says that the host's name only has to resolve.
	Resolves bool        `yaml:"resolves"`
	Needs    List[Thing] `yaml:"needs"`
	Provides List[Thing] `yaml:"provides"`
	// Statements hold SQL or the like, or name files of it. Standard input is then read too.
	Statements List[Field] `yaml:"statements"`
	Fails      Failures    `yaml:"fails"`

	// Waits says that the program exists in order to wait, or tries again by itself.
	Waits bool `yaml:"waits"`
	// Local says that the call needs nothing and ends, whatever else the entry says.
	Local bool `yaml:"local"`
	// Endless says that the program runs until it is stopped.
	Endless bool `yaml:"endless"`
	// Stops says that the call ends the pod's sidecars.
	Stops bool `yaml:"stops"`
	// Likely says that all this holds as a rule, but not always, so that it gives at most a warning.
	Likely bool `yaml:"likely"`
	// Repeatable says that a second run leaves alone what the first has done, so that a fix may run the call again.
	Repeatable bool `yaml:"repeatable"`

	// Runs is where the command starts that the program goes on to run: an operand, or "--".
	Runs Field `yaml:"runs"`
	// Script holds shell code that it runs.
	Script List[Field] `yaml:"script"`
	// Anyway says that it runs the command or the script even after its own wait has failed.
	Anyway bool `yaml:"anyway"`
}

// Thing is what a program needs or provides, such as a database or a Secret. It may be written as its kind alone.
type Thing struct {
	// Kind is schema, cluster, quorum, peers, a noun such as database or bucket, or an API kind such as Secret.
	Kind      string      `yaml:"kind"`
	Name      List[Field] `yaml:"name"`
	Namespace List[Field] `yaml:"namespace"`
	// Fails lists how the call ends without the thing, where that differs from Failures.Missing.
	Fails List[Outcome] `yaml:"fails"`
	// Versioned says that a check fails again whenever a new image brings new migrations.
	Versioned bool `yaml:"versioned"`
	// Strict says that the framework's servers do not start without the schema that is provided.
	Strict bool `yaml:"strict"`
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (t *Thing) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&t.Kind)
	}
	type fields Thing
	return node.Decode((*fields)(t))
}

// Failures lists every way in which a call can end, by what is wrong. Where a list is empty, the
// call exits with some error, prints nothing, and may write anything to standard error.
type Failures struct {
	// Absent applies when the host's name does not resolve.
	Absent List[Outcome] `yaml:"absent"`
	// Unready applies when the host does not answer.
	Unready List[Outcome] `yaml:"unready"`
	// Missing applies when the server lacks a thing that the call needs.
	Missing List[Outcome] `yaml:"missing"`
	// Empty applies when a query finds no row.
	Empty List[Outcome] `yaml:"empty"`
}

// Outcome is one way for a call to end. In its texts, {host} and {port} stand for the server's address,
// {name} for the name of the missing thing, and * for any text.
type Outcome struct {
	// Exit lists the exit codes. If it is empty, the code is any but 0.
	Exit List[int] `yaml:"exit"`
	// Hangs says that the call does not end at all.
	Hangs  bool   `yaml:"hangs"`
	Stdout string `yaml:"stdout"`
	// Stderr is nil if the program may write anything there.
	Stderr *string `yaml:"stderr"`
}

// Server is software in a long-lived container. Its phrases also see the words of mounted files.
type Server struct {
	Entry     `yaml:",inline"`
	Condition `yaml:",inline"`
	// Probe, if set, limits the needs to containers with a probe whose path or script has one of these phrases.
	Probe List[Phrase] `yaml:"probe"`
	// Host, Resolves and Needs say what it takes for the server to be ready.
	Host     List[Field] `yaml:"host"`
	Resolves bool        `yaml:"resolves"`
	Needs    List[Thing] `yaml:"needs"`
	// Provides is what the server sets up as it starts.
	Provides List[Thing] `yaml:"provides"`
	Likely   bool        `yaml:"likely"`
}

// Example gives a container, and all that it needs and provides. The examples of the built-in entries run as tests.
type Example struct {
	// Run is a script for sh -e. Without one, the image's entrypoint runs with Args.
	Run   string            `yaml:"run"`
	Image string            `yaml:"image"`
	Args  []string          `yaml:"args"`
	Env   map[string]string `yaml:"env"`
	// Files are mounted, by their names, in /files.
	Files map[string]string `yaml:"files"`
	// Probe is a server's readiness probe: a path, or a script.
	Probe string       `yaml:"probe"`
	Means List[string] `yaml:"means"`
}
