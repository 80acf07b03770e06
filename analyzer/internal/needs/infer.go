package needs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// inferInContainer adds what a container likely does inside its image, going by its configuration.
func (r *Release) inferInContainer(c *container) {
	runsOnce := !c.plan.LongLived && c.role == mainContainer
	migrates := slices.ContainsFunc(c.steps, func(step Milestone) bool { return step.Gives != nil && step.Gives.Store.Kind == tools.Schema })
	if runsOnce && (c.opaque || migrates) {
		c.steps = append(r.storeConnections(c), c.steps...)
	}
	if migrates {
		return
	}
	provision := &Provision{Store: r.storeOf(c, tools.Store{Kind: tools.Schema}, ""), What: "sets up the database schema", At: c.at("image")}
	variable, switchedOn := c.migrationSwitch()
	switch {
	case switchedOn:
		provision.Evidence, provision.At = model.Indicated, c.envSites[variable]
	case !c.opaque || c.waits() && c.role == initContainer:
		return
	case !c.serves() && tools.NamesMigration(path.Base(c.image())):
		provision.Evidence = model.Indicated
	case c.serves() && len(c.spec.Command) > 0 && !strings.Contains(c.commands, ".sh"):
		return // the image's own start-up script does not run
	case c.serves():
		provision.Remote = true
	default:
		provision.Evidence = model.Possible
	}
	c.steps = append(c.steps, Milestone{Gives: provision})
}

func (c *container) waits() bool {
	return slices.ContainsFunc(c.steps, func(step Milestone) bool { return step.Need != nil })
}

// migrationSwitch finds a variable that tells the image to set up its database.
func (c *container) migrationSwitch() (string, bool) {
	for _, variable := range c.variables() {
		value := strings.ToLower(c.env[variable])
		on, off := slices.Contains([]string{"true", "yes", "1", "on"}, value), slices.Contains([]string{"false", "no", "0", "off"}, value)
		name := strings.ToLower(variable)
		if containsAny(name, "skip", "disable", "no_") {
			on = off
		}
		mode := strings.HasSuffix(name, "mode") && (value == "init" || value == "migrate") ||
			len(value) < 1024 && containsAny(value+" ", "mode=init ", "mode=migrate ")
		if mode || on && tools.NamesMigration(name) && !containsAny(name, "wait", "check", "post_") {
			return variable, true
		}
	}
	return "", false
}

// storeConnections returns a likely need for each of the release's stores that the environment names.
func (r *Release) storeConnections(c *container) []Milestone {
	var steps []Milestone
	for _, connection := range r.connections(c) {
		need := &Need{Kind: model.ForAnswer, Evidence: model.Indicated, Incidental: true, Who: c.who(), At: c.envSites[connection.variable]}
		r.resolveHost(need, connection.host, c.plan.Object.Namespace)
		named := slices.ContainsFunc(slices.Concat(steps, c.steps), func(step Milestone) bool {
			return step.Need != nil && step.Need.Kind == model.ForAnswer && step.Need.Target == need.Target
		})
		if r.Find(need.Target) != nil && !named && !r.isOwn(c.plan, need) {
			need.What = fmt.Sprintf("connects to %s, which %s names", need.Target, connection.variable)
			steps = append(steps, Milestone{Need: need})
		}
	}
	return steps
}

// serverNeeds returns what known server software needs before it passes its probe.
func (r *Release) serverNeeds(c *container, probe string) []Milestone {
	gate, known := tools.GateOf(tools.Server{Settings: c.settings(), Probe: probe})
	set, isSet := c.plan.Object.API.(*appsv1.StatefulSet)
	need := &Need{Evidence: certainUnless(gate.Want.Likely), Incidental: true, Who: c.who(), At: c.probeSite()}
	switch {
	case known && !gate.Quorum:
		need.Kind, need.Store = model.ForStore, Store{Store: gate.Want.Store, Servers: []string{c.plan.Object.String()}}
		need.What = "is not ready until " + c.describe(gate.Want.Store) + " is set up"
	case known && isSet && c.plan.Replicas > 1:
		need.Kind, need.Evidence = model.ForAnswer, model.Indicated
		need.Target, need.Pod = c.local("Service", set.Spec.ServiceName), fmt.Sprintf("%s-%d", set.Name, c.plan.Replicas/2)
		need.What = fmt.Sprintf("is not ready without a quorum, for which it has to reach pod %s of %s", need.Pod, need.Target)
	default:
		return r.joinNeeds(c)
	}
	return []Milestone{{Need: need}}
}

// settings joins the image, the commands, the variables and the configuration files.
func (c *container) settings() string {
	lines := []string{c.spec.Image, c.commands}
	for name, value := range c.env {
		lines = append(lines, name+"="+value)
	}
	for name, mounted := range c.files {
		if slices.Contains([]string{".conf", ".cfg", ".yml", ".hcl"}, path.Ext(name)) {
			lines = append(lines, mounted.content)
		}
	}
	return strings.Join(lines, "\n")
}

// joinNeeds covers a peer that joins by its own headless Service, a name that may not resolve yet.
func (r *Release) joinNeeds(c *container) []Milestone {
	for _, variable := range c.variables() {
		addresses := tools.Addresses(c.env[variable])
		if !strings.Contains(strings.ToUpper(variable), "JOIN") || len(addresses) != 1 {
			continue
		}
		need := &Need{Kind: model.ForName, Evidence: model.Indicated, Incidental: true, Who: c.who(), At: c.envSites[variable]}
		r.resolveHost(need, addresses[0].Host, c.plan.Object.Namespace)
		if need.Pod == "" && r.isOwn(c.plan, need) {
			need.What = fmt.Sprintf("joins its peers by the name of %s, in %s", need.Target, variable)
			return []Milestone{{Need: need}}
		}
	}
	return nil
}
