package tools

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"github.com/waitlint/waitlint/analyzer/internal/argv"
	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

// use is one call of a tool, in the mode that fits it.
type use struct {
	view
	catalog.Behavior
	Reading
	call *shell.Call
	// product is the entry's name, and image that of the container.
	product, image string
	// server is the first host that the call names.
	server Address
}

// readerNamed returns the Go code for a tool that data cannot describe.
func readerNamed(name string) func(*use) {
	return map[string]func(*use){
		"curl": readCurl, "wget": readWget, "nslookup": readNslookup,
		"kubectl": readKubectl, "k8s-wait-for": readK8sWaitFor, "kubernetes-entrypoint": readKubernetesEntrypoint,
	}[name]
}

func (t tool) read(call *shell.Call, args []string, image string) (Reading, bool) {
	u, ok := t.use(call, args)
	if !ok {
		return Reading{}, false
	}
	u.image = image
	u.Entry = &t.Entry
	u.Evidence = t.evidence
	if u.Likely {
		u.Evidence = model.Indicated
	}
	if u.describesItself(args) {
		return Reading{Entry: u.Entry, Evidence: u.Evidence, Local: true}, true
	}
	u.readCommand()
	u.Reading.Local = u.Behavior.Local
	u.Program.Inert = u.Behavior.Local
	u.MayServe = t.Endless || slices.Contains(u.Operands, "start") ||
		slices.ContainsFunc(t.Modes, func(mode catalog.Mode) bool { return mode.Endless })
	u.Reading.Repeatable = u.Behavior.Repeatable
	if !u.Behavior.Local {
		u.Reading.Waits = u.Behavior.Waits
		u.StopsSidecars = u.Stops
		// A word that is not known could be the one that makes it exit.
		u.Program.Guessed = u.Endless && (u.Likely || !shell.Known(strings.Join(args, "")))
		u.Program.Endless = u.Endless
		if read := readerNamed(t.Reader); read != nil {
			read(u)
		} else {
			u.readBehavior()
		}
		u.readBrokenAddress(t.Reader)
	}
	works := t.Reader != "" || u.Stops || u.Endless || len(u.Host)+len(u.Hosts)+len(u.Behavior.Needs)+len(u.Provides) > 0
	wraps := (u.Runs != "" || len(u.Script) > 0) && (!works || u.Behavior.Local)
	if runs := len(u.Program.Runs) > 0 || u.Program.Script != ""; wraps && runs {
		u.Program.Wraps = true
		u.Program.ResetsEnv = u.Likely
		u.Program.Retries = u.Behavior.Waits && !u.Behavior.Local
	} else if wraps && !u.Behavior.Local {
		return Reading{}, false // what it runs by default is not known
	}
	return u.Reading, true
}

// describingWords make any program print its version or its usage, if they are its only argument.
var describingWords = []string{"-V", "-version", "version", "-h", "-help", "help"}

// describesItself reports whether a call only prints the program's version or its usage.
func (u *use) describesItself(args []string) bool {
	last := argv.At(args, len(args)-1)
	if len(args) == 1 && u.Runs == "" && slices.Contains(describingWords, last) {
		return true
	}
	// Before an operand, --version may be an option that chooses one.
	next := slices.Index(args, "--version") + 1
	standsAlone := next == len(args) || strings.HasPrefix(argv.At(args, next), "-")
	return u.Has("--help", "-?") || next > 0 && standsAlone && u.Has("--version")
}

func (t tool) use(call *shell.Call, args []string) (*use, bool) {
	modes := t.Modes
	if len(modes) == 0 {
		modes = []catalog.Mode{{}}
	}
	valued := slices.Concat(t.Options, optionsIn(t.Behavior))
	for _, mode := range modes {
		valued = append(valued, optionsIn(mode.Behavior)...)
	}
	for _, mode := range modes {
		u := &use{Behavior: refined(t.Behavior, mode.Behavior), call: call, product: t.Name}
		u.view = view{Line: argv.Parse(args, valued...), env: call.Env, filters: call.Filters}
		if n := position(u.Runs); n > 0 {
			u.Line = argv.ParseUntil(n, args, valued...)
		} else if u.Runs == "" && t.Reader == "" {
			u.Operands = append(u.Operands, u.Rest...)
		}
		// A wrapper's mode may go by the command's first word.
		u.words = u.Rest[:min(1, len(u.Rest))]
		if u.fits(mode.Condition) {
			return u, true
		}
	}
	return nil, false
}

// optionsIn lists the options that a behavior reads a value from.
func optionsIn(b catalog.Behavior) []string {
	fields := slices.Concat(b.Host, b.Hosts, b.Port, b.Statements, b.Script)
	for _, thing := range slices.Concat(b.Needs, b.Provides) {
		fields = slices.Concat(fields, thing.Name, thing.Namespace)
	}
	var options []string
	for _, field := range fields {
		if strings.HasPrefix(string(field), "-") {
			options = append(options, string(field))
		}
	}
	return options
}

func refined(base, mode catalog.Behavior) catalog.Behavior {
	return catalog.Behavior{
		Host:     or(mode.Host, base.Host),
		Hosts:    or(mode.Hosts, base.Hosts),
		Port:     or(mode.Port, base.Port),
		Needs:    or(mode.Needs, base.Needs),
		Provides: or(mode.Provides, base.Provides),
		Statements: or(mode.Statements,
			base.Statements),
		Script: or(mode.Script, base.Script),
		Runs:   cmp.Or(mode.Runs, base.Runs),
		Fails: catalog.Failures{
			Absent: or(mode.Fails.Absent, base.Fails.Absent), Unready: or(mode.Fails.Unready, base.Fails.Unready),
			Missing: or(mode.Fails.Missing, base.Fails.Missing), Empty: or(mode.Fails.Empty, base.Fails.Empty),
		},
		Resolves:   mode.Resolves || base.Resolves,
		Waits:      mode.Waits || base.Waits,
		Local:      mode.Local || base.Local,
		Endless:    mode.Endless || base.Endless,
		Stops:      mode.Stops || base.Stops,
		Likely:     mode.Likely || base.Likely,
		Anyway:     mode.Anyway || base.Anyway,
		Repeatable: mode.Repeatable || base.Repeatable,
	}
}

// or lets a mode clear a list by giving an empty one.
func or[T any](list, fallback catalog.List[T]) catalog.List[T] {
	if list == nil {
		return fallback
	}
	return list
}

func (u *use) readCommand() {
	if u.Runs != "" {
		u.Program.Runs = u.Rest
	}
	u.Program.Script = argv.At(u.first(u.Script), 0)
	u.Program.Anyway = u.Anyway
}

func (u *use) readBehavior() {
	u.readHost()
	for _, list := range u.all(u.Hosts) {
		for text := range strings.SplitSeq(list, ",") {
			u.dial(text, false)
		}
	}
	for _, thing := range u.Behavior.Needs {
		u.needThing(thing)
	}
	for _, thing := range u.Provides {
		u.provideThing(thing)
	}
	if len(u.Statements) > 0 {
		u.readStatements(u.all(u.Statements))
	}
}

func isAPIKind(kind string) bool { return unicode.IsUpper(rune(kind[0])) }

func (u *use) needThing(thing catalog.Thing) {
	for _, name := range u.names(thing) {
		unmet := outcomes(or(thing.Fails, u.Fails.Missing), u.server, name)
		if !isAPIKind(thing.Kind) {
			u.need(Need{Kind: model.ForStore, Host: u.server.Host, Store: Store{thing.Kind, name, thing.Versioned}, Unmet: unmet})
			continue
		}
		object := Object{Resource: thing.Kind, Namespace: argv.At(u.first(thing.Namespace), 0), Name: name}
		u.need(Need{Kind: model.ForPermission, Verb: "get", Object: object, NeverMissing: true, Unmet: Failure()})
		u.need(Need{Kind: model.ForObject, Object: object, Unmet: unmet})
	}
}

func (u *use) provideThing(thing catalog.Thing) {
	for _, name := range u.names(thing) {
		if !isAPIKind(thing.Kind) {
			u.provide(Provision{Host: u.server.Host, Store: Store{Kind: thing.Kind, Name: name}, Strict: thing.Strict})
			continue
		}
		namespace := argv.At(u.first(thing.Namespace), 0)
		u.need(
			Need{
				Kind:         model.ForPermission,
				Verb:         "create",
				Object:       Object{Resource: thing.Kind, Namespace: namespace},
				NeverMissing: true,
				Unmet:        Failure(),
			},
		)
		u.provide(Provision{Creates: Object{Resource: thing.Kind, Namespace: namespace, Name: name}})
	}
}

// names returns the things of a kind that the call names.
func (u *use) names(thing catalog.Thing) []string {
	if len(thing.Name) == 0 {
		return []string{u.product}
	}
	var names []string
	for _, list := range u.first(thing.Name) {
		for _, text := range splitNames(thing.Kind, list) {
			if name := nameIn(thing.Kind, strings.TrimSpace(text)); isIdentifier(name) || isAPIKind(thing.Kind) && name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// splitNames parts a list of names. The commas of a database's connection string part its hosts instead.
func splitNames(kind, list string) []string {
	if (kind == "database" || kind == "user") && len(ConnectionStrings([]string{list})) > 0 {
		return []string{list}
	}
	return strings.Split(list, ",")
}

// nameIn takes a thing's name out of a connection string, a path in an object store, or name:settings.
func nameIn(kind, text string) string {
	switch {
	case strings.HasPrefix(text, "/") || strings.HasPrefix(text, "."): // a file
		return ""
	case kind == "bucket" && strings.Contains(text, "/"):
		return argv.At(strings.Split(strings.Replace(text, "://", "/", 1), "/"), 1)
	case len(ConnectionStrings([]string{text})) > 0:
		found, _ := parseAddress(text)
		return map[string]string{"database": found.Path, "user": found.User}[kind]
	}
	name, _, _ := strings.Cut(text, ":")
	if _, err := netip.ParseAddr(name); err == nil {
		return "" // it is the server's address
	}
	return name
}
