package needs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// command is one command line of a container: its own, a probe's or a lifecycle hook's.
type command struct {
	release   *Release
	container *container
	who       string
	// site is where the command line stands, for a call that is not in a mounted script.
	site     func(*shell.Call) model.Site
	script   *shell.Script
	readings []tools.Reading
}

func (r *Release) interpret(c *container, argv []string, who string, site func(*shell.Call) model.Site) *command {
	cmd := &command{release: r, container: c, who: who, site: site}
	cmd.script = shell.Read(argv, shell.Container{Env: c.env, OpenEnv: c.openEnv, File: c.readFile})
	for _, call := range cmd.script.Calls {
		env := func(name string) string {
			if value, ok := call.Var(name); ok {
				return value
			}
			return c.env[name]
		}
		cmd.readings = append(cmd.readings, r.table.Read(tools.Call{Call: call, Env: env, Read: c.readFile}))
	}
	return cmd
}

func (cmd *command) text() string {
	var lines strings.Builder
	for _, call := range cmd.script.Calls {
		lines.WriteString(strings.Join(slices.Concat(call.Argv, slices.Concat(call.Filters...)), " ") + "\n")
	}
	return lines.String()
}

func (r *Release) readCommand(c *container) {
	argv := r.table.CommandLine(c.spec.Image, c.expandAll(c.spec.Command), c.expandAll(c.spec.Args))
	cmd := r.interpret(c, argv, c.who(), c.commandSite)
	unresolved := len(c.plan.unresolved)
	c.steps, c.commands, c.endless = cmd.steps(c.serves()), cmd.text(), cmd.script.Endless
	if c.waits() { // what the container is there for has been understood
		c.plan.unresolved = c.plan.unresolved[:unresolved]
	}
	for i, call := range cmd.script.Calls {
		c.opaque = c.opaque || !cmd.readings[i].Known
		c.endless = c.endless || cmd.readings[i].Endless && call.Final && !call.Detached
	}
}

func (c *container) commandSite(call *shell.Call) model.Site {
	site := c.at("image")
	switch {
	case len(c.spec.Args) > 0 && (call.Text == "" || len(c.spec.Command) == 0 || containsAny(strings.Join(c.spec.Args, "\n"), call.Text)):
		site = c.at("args")
	case len(c.spec.Command) > 0:
		site = c.at("command")
	}
	return site
}

func (r *Release) readProbes(c *container) {
	if !c.serves() {
		return
	}
	probeText := ""
	read := func(exec *corev1.ExecAction, noun string, keys ...string) []Milestone {
		if exec == nil || len(exec.Command) == 0 {
			return nil
		}
		site := func(*shell.Call) model.Site { return c.at(append(keys, "exec", "command")...) }
		cmd := r.interpret(c, c.expandAll(exec.Command), noun+" of "+c.who(), site)
		probeText += strings.Join(exec.Command, " ") + "\n" + cmd.text()
		return cmd.steps(false)
	}
	if hooks := c.spec.Lifecycle; hooks != nil && hooks.PostStart != nil {
		c.startup, probeText = read(hooks.PostStart.Exec, "postStart hook", "lifecycle", "postStart"), ""
	}
	probe := func(probe *corev1.Probe, noun, key string) []Milestone {
		if probe == nil {
			return nil
		}
		if probe.HTTPGet != nil {
			probeText += probe.HTTPGet.Path + "\n"
		}
		return read(probe.Exec, noun, key)
	}
	c.startup = append(c.startup, probe(c.spec.StartupProbe, "startup probe", "startupProbe")...)
	c.readiness = probe(c.spec.ReadinessProbe, "readiness probe", "readinessProbe")
	if probeText != "" {
		c.readiness = append(c.readiness, r.serverNeeds(c, probeText)...)
	}
}

// steps turns the calls into needs and provisions, in their order.
func (cmd *command) steps(server bool) []Milestone {
	var steps []Milestone
	for i, call := range cmd.script.Calls {
		reading := cmd.readings[i]
		// A server's last call is the server itself, and what runs beside it does not hold it up.
		if !server || !call.Detached && (!call.Final || call.Retried || reading.Waits) {
			steps = append(steps, cmd.needsOf(call, reading)...)
		}
		for _, gift := range reading.Gifts {
			if provision := cmd.provision(gift, cmd.siteOf(call, "")); provision != nil {
				steps = append(steps, Milestone{Gives: provision})
			}
		}
	}
	// "Until the check passes, migrate" and "get it, or create it" wait for nobody else.
	all := slices.Clone(steps)
	return slices.DeleteFunc(steps, func(step Milestone) bool { return step.Need != nil && providedBy(all, step.Need) })
}

func (cmd *command) siteOf(call *shell.Call, target string) model.Site {
	site := cmd.site(call)
	if mounted, ok := cmd.container.files[cmd.container.absolute(call.File)]; ok && call.File != "" {
		site = mounted.site
	}
	site.Text = cmp.Or(call.Text, target)
	return site
}

func (cmd *command) needsOf(call *shell.Call, reading tools.Reading) []Milestone {
	waits := reading.Waits || call.Retried
	if len(reading.Wants) == 0 && !waits {
		return nil
	}
	gate := cmd.script.Gate(call)
	if gate == shell.Undecided {
		if waits && len(reading.Wants) > 0 {
			cmd.leaveUnresolved(call)
		}
		return nil
	}
	if gate == shell.Optional && (!reading.Reports || !call.Retried) {
		return nil
	}
	var steps []Milestone
	for _, want := range reading.Wants {
		need := cmd.need(want)
		if need == nil {
			continue
		}
		need.At = cmd.siteOf(call, need.Target.Name)
		need.Incidental = need.Incidental || !waits && cmd.container.role != initContainer && want.Host != ""
		if gate == shell.Conditional {
			// Peers often branch on their own name, as in "all but the first wait for the first".
			if cmd.release.isOwn(cmd.container.plan, need) || !reading.Known && !waits {
				continue
			}
			need.Certainty, need.Tolerant = Likely, cmd.toleratesAbsence(want)
		}
		steps = append(steps, Milestone{Need: need})
	}
	if len(steps) == 0 && waits && gate == shell.Required && len(reading.Gifts) == 0 {
		return cmd.blindWait(call, reading)
	}
	return steps
}

// toleratesAbsence reports whether the script carries on when every call about the object fails.
func (cmd *command) toleratesAbsence(want tools.Want) bool {
	if want.Object.Resource == "" || want.Kind == model.ForPermission {
		return false
	}
	var about []*shell.Call
	for i, call := range cmd.script.Calls {
		if slices.ContainsFunc(cmd.readings[i].Wants, func(other tools.Want) bool {
			return other.Object.Name == want.Object.Name && other.Object.Resource != ""
		}) {
			about = append(about, call)
		}
	}
	return len(about) > 1 && cmd.script.Gate(about...) == shell.Optional
}

// blindWait handles a wait whose command line names no target.
func (cmd *command) blindWait(call *shell.Call, reading tools.Reading) []Milestone {
	c, line := cmd.container, strings.Join(call.Argv, " ")
	local := reading.Known && !reading.Waits && (shell.Known(line) || reading.Local)
	if local || !shell.Known(call.Argv[0]) || containsAny(line, "localhost", "127.0.0.1", "::1", "0.0.0.0") {
		return nil
	}
	var steps []Milestone
	if !c.serves() {
		steps = cmd.release.storeConnections(c)
	}
	// An application's own binary, retried as a gate, is commonly held up by its schema too.
	if c.role == initContainer && call.Retried && !reading.Known && c.sharesImageWithMain() {
		schema := cmd.need(tools.Want{Kind: model.ForStore, Store: tools.Store{Kind: tools.Schema}, Likely: true})
		schema.At = cmd.siteOf(call, "")
		steps = append(steps, Milestone{Need: schema})
	}
	if len(steps) == 0 {
		cmd.leaveUnresolved(call)
	}
	return steps
}

func (cmd *command) leaveUnresolved(call *shell.Call) {
	c, program := cmd.container, path.Base(call.Argv[0])
	if !shell.Known(program) || c.secret(program) {
		program = "a command"
	}
	c.plan.unresolved = append(c.plan.unresolved, &Need{
		Kind: model.ForUnknown, Explicit: true, Who: cmd.who, What: "waits until " + program + " succeeds", At: cmd.siteOf(call, ""),
	})
}

func (c *container) sharesImageWithMain() bool {
	return slices.ContainsFunc(c.plan.containers, func(other *container) bool {
		return other.role == mainContainer && other.image() == c.image()
	})
}

func (c *container) image() string { return tools.Repository(c.spec.Image) }
