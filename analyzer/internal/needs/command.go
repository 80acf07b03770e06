package needs

import (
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

func (c *container) sharesImageWithMain() bool {
	return slices.ContainsFunc(c.plan.containers, func(other *container) bool {
		return other.role == mainContainer && other.image() == c.image()
	})
}

func (c *container) image() string { return tools.Repository(c.spec.Image) }
