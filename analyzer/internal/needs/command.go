package needs

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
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
	site func(*shell.Call) model.Site
	argv []string
	// serves says that it is meant to keep running.
	serves bool
	script *shell.Script
	// unsure says that the kubelet puts a variable into the command line which something unseen may have replaced.
	unsure   bool
	readings map[*shell.Call]*reading
	// written holds the files whose writing has been looked at for a provision.
	written map[string]bool
}

// reading is what an entry, or else a heuristic, says of a call.
type reading struct {
	tools.Reading
	known bool
	// offline and detaches are as in guess.Reading.
	offline, detaches bool
	guesses           []guess.Guess
	// needs holds those of the Reading and the guesses, tied to the release's names.
	needs []callNeed
}

func (r *Release) interpret(c *container, argv []string, who string, serves bool, site func(*shell.Call) model.Site) *command {
	cmd := &command{
		release: r, container: c, who: who, site: site, argv: argv, serves: serves, readings: map[*shell.Call]*reading{},
	}
	cmd.written = map[string]bool{}
	cmd.script = r.origin.Scripts.Read(argv, c.Spec.Image, shell.Container{
		Env: func(name string) (string, bool) { return r.variable(c, name) }, OpenEnv: c.openEnv,
		Names: slices.Sorted(maps.Keys(c.env)), Unsure: slices.Sorted(maps.Keys(c.unsure)),
		File: c.readFile, Paths: slices.Sorted(maps.Keys(c.files)), Shared: c.isShared,
		BusyBox: tools.IsBusyBox(c.Spec.Image), Serves: serves,
		Program: func(call *shell.Call) shell.Program {
			if known, ok := r.readCall(call, c); ok {
				return known.Program
			}
			program, _ := guess.Wrapper(call)
			return program
		},
	})
	return cmd
}

// read returns what a call does. Ask only once the whole script is read, which shows whether the call is retried
// and what reads its output.
func (cmd *command) read(call *shell.Call) *reading {
	if polled := polledFile(call); polled != "" && cmd.readings[call] == nil {
		cmd.readings[call] = cmd.readPoll(polled)
	}
	if cmd.readings[call] == nil {
		read := &reading{}
		read.Reading, read.known = cmd.release.readCall(call, cmd.container)
		if !read.known {
			guessed := guess.Call(call)
			read.guesses = guessed.Guesses
			read.Waits = guessed.Waits
			read.Local = guessed.Local
			read.Opaque = !guessed.Waits && !guessed.Offline
			read.MayServe = read.Opaque
			read.SwitchesContext = guessed.SwitchesContext
			read.offline = guessed.Offline
			read.detaches = guessed.Detaches
		}
		read.needs = cmd.resolveNeeds(read)
		cmd.readings[call] = read
	}
	return cmd.readings[call]
}

func (cmd *command) siteOf(call *shell.Call, target string) model.Site {
	site := cmd.site(call)
	if content, ok := call.Read(call.File); ok { // by content, since the script may be a copy
		c := cmd.container
		for _, name := range append([]string{c.absolute(call.File)}, slices.Sorted(maps.Keys(c.files))...) {
			if mounted := c.files[name]; mounted.content == content && mounted.site.Object != nil {
				site = mounted.site
				break
			}
		}
	}
	site.Text = call.Text
	if call.Text == "" {
		site.Text = target
	}
	return site
}

func (r *Release) readCommand(c *container) {
	argv := r.table.CommandLine(c.Spec.Image, c.expandAll(c.Spec.Command), c.expandAll(c.Spec.Args))
	cmd := r.interpret(c, argv, c.who(), c.Serves, c.commandSite)
	cmd.unsure = c.expandsUnsure(slices.Concat(c.Spec.Command, c.Spec.Args)...)
	c.runs = []*command{cmd}
	if hooks := c.Spec.Lifecycle; hooks != nil && hooks.PostStart != nil {
		if exec := hooks.PostStart.Exec; exec != nil && len(exec.Command) > 0 {
			c.runs = append(c.runs, r.interpret(c, c.expandAll(exec.Command), c.who(), false, c.commandSite))
		}
	}
	c.calls = lists.Filter(cmd.script.Calls, func(call *shell.Call) bool { return call.Polls == "" })
	c.Offline = true
	for _, call := range c.calls {
		read := cmd.read(call)
		c.Offline = c.Offline && (read.known || read.offline)
		c.Overridden = append(c.Overridden, read.Overrides...)
		c.hasServer = c.hasServer || cmd.mayServe(call)
		c.leavesServer = c.leavesServer || cmd.mayServe(call) && (call.Background || read.detaches)
		c.actsUnseen = c.actsUnseen || read.Opaque
		c.Opaque = c.Opaque || !read.known
		c.stopsSidecars = c.stopsSidecars || read.StopsSidecars
		c.Commands = append(c.Commands, call.Argv)
		c.Inputs = append(c.Inputs, call.Stdin)
	}
	c.endless = cmd.script.Endless
	c.stopsSidecars = c.stopsSidecars || cmd.script.Kills
	c.endlessEvidence = certainUnless(cmd.script.Guessed)
	c.steps = cmd.steps(c.Serves)
	c.steps = append(c.steps, cmd.unsetAddresses()...)
	if c.role == initContainer {
		c.share(cmd)
	}
}

func (c *container) commandSite(call *shell.Call) model.Site {
	site := c.at("image")
	mayBeInArgs := len(c.Spec.Command) == 0 || strings.Contains(strings.Join(c.Spec.Args, "\n"), call.Text)
	switch {
	case len(c.Spec.Args) > 0 && mayBeInArgs:
		site = c.at("args")
	case len(c.Spec.Command) > 0:
		site = c.at("command")
	}
	return site
}

func (r *Release) readProbes(c *container) {
	if !c.Serves {
		return
	}
	var probed []string
	read := func(exec *corev1.ExecAction, noun string, keys ...string) []Milestone {
		if exec == nil || len(exec.Command) == 0 {
			return nil
		}
		site := func(*shell.Call) model.Site { return c.at(append(keys, "exec", "command")...) }
		cmd := r.interpret(c, c.expandAll(exec.Command), noun+" of "+c.who(), false, site)
		cmd.unsure = c.expandsUnsure(exec.Command...)
		probed = append(probed, exec.Command...)
		for _, call := range cmd.script.Calls {
			probed = append(probed, slices.Concat(call.Argv, slices.Concat(call.Filters...))...)
		}
		return cmd.steps(false)
	}
	if hooks := c.Spec.Lifecycle; hooks != nil && hooks.PostStart != nil {
		c.startup = read(hooks.PostStart.Exec, "postStart hook", "lifecycle", "postStart")
		probed = nil
	}
	probe := func(probe *corev1.Probe, noun, key string) []Milestone {
		if probe == nil {
			return nil
		}
		if probe.HTTPGet != nil {
			probed = append(probed, probe.HTTPGet.Path)
		}
		return read(probe.Exec, noun, key)
	}
	c.startup = append(c.startup, probe(c.Spec.StartupProbe, "startup probe", "startupProbe")...)
	c.readiness = probe(c.Spec.ReadinessProbe, "readiness probe", "readinessProbe")
	r.readServer(c, probed)
}
