package needs

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// wholeAddress needs a wait to have a host and a port. The need exists only where one of them is lacking.
type wholeAddress struct {
	basic
	flaw tools.Flaw
	// unset lists the variables that the script reads and nothing sets, where the flaw rests on those.
	unset string
}

var flawWords = map[tools.Flaw]string{
	tools.NoHost:      "its host is empty",
	tools.NoPort:      "its port is empty",
	tools.WordForPort: "its port is a name, not a number",
}

func (wholeAddress) kind() model.WaitKind { return model.ForAddress }

func (wholeAddress) traits(*Need) Traits {
	return Traits{WaitTraits: model.WaitTraits{Counted: true}, WaiterIsCause: true}
}

func (a wholeAddress) identity() Identity                 { return Identity{Part: flawWords[a.flaw]} }
func (wholeAddress) providers(*Release, *Need) []Provider { return nil }
func (wholeAddress) describe(*Need) string                { return "waits for an address to answer" }

func (a wholeAddress) absence(r *Release, _ *Need) *Absence {
	why := flawWords[a.flaw]
	if a.unset != "" {
		why += ", as nothing sets " + a.unset
	}
	if a.flaw == tools.WordForPort || !r.origin.AsksForAddress() {
		return because(model.Proved, why)
	}
	// The values may be only a part of those that the chart is deployed with.
	absence := because(model.Indicated, why)
	if r.origin.OnlyDefaults() {
		absence = because(model.Possible, why+guess.BareDefaults)
	}
	absence.Unfilled = true
	return absence
}

// addressNeed returns nil where the call may reach a server all the same. Many clients take an empty host for the pod itself.
func addressNeed(c *container, need *Need, named tools.Need) *Need {
	if named.Flaw == tools.NoHost && (c.mayHaveLocalServer() || named.Likely && c.openEnv) {
		return nil
	}
	need.condition = wholeAddress{flaw: named.Flaw}
	return need
}

// mayHaveLocalServer reports whether anything may listen in the container's pod, or on its node, while the container runs.
func (c *container) mayHaveLocalServer() bool {
	template, _ := c.plan.Object.Pod()
	runsBeside := func(other *container) bool {
		return other != c && (other.role == nativeSidecar || other.role == mainContainer && c.role != initContainer)
	}
	inBackground := func(call *shell.Call) bool { return call.Background }
	return c.Serves || c.hasServer || template.Spec.HostNetwork || asksForSidecar(template) ||
		slices.ContainsFunc(c.plan.containers, runsBeside) || slices.ContainsFunc(c.calls, inBackground)
}

// bareImages set no variable but PATH.
var bareImages = []string{"busybox", "alpine"}

// addressVariable matches a script's use of a variable that is named for a part of an address.
var addressVariable = regexp.MustCompile(
	`\$\{?([A-Z0-9_]*(?:HOST|PORT|URL|ADDR|ADDRESS|ENDPOINT|SERVER)|[A-Z0-9_]+HOSTNAME)\b`)

// unsetAddresses returns the waits that have no address because nothing sets their variables. A variable that the
// manifest lacks is otherwise unknown, so this follows the script again, and only where nothing else could set one.
func (cmd *command) unsetAddresses() []Milestone {
	c := cmd.container
	template, _ := c.plan.Object.Pod()
	isClosed := !c.openEnv && len(c.Spec.VolumeMounts) == 0 && !asksForSidecar(template)
	if !isClosed || !tools.NamesImage(bareImages, c.Spec.Image) {
		return nil
	}
	assumed := *c
	assumed.env = maps.Clone(c.env)
	var unset []string
	text := strings.Join(cmd.argv, "\n")
	for _, match := range addressVariable.FindAllStringSubmatch(text, -1) {
		name := match[1]
		_, isSet := assumed.env[name]
		byKubelet := strings.Contains(name, "_SERVICE_") || strings.Contains(name, "_TCP_")
		if !isSet && !byKubelet && !strings.Contains(text, name+"=") {
			assumed.env[name] = ""
			unset = append(unset, name)
		}
	}
	if len(unset) == 0 {
		return nil
	}
	again := cmd.release.interpret(&assumed, cmd.argv, cmd.who, cmd.serves, cmd.site)
	var steps []Milestone
	for _, group := range again.judge(map[*shell.Call]bool{}) {
		if address, isAddress := group[0].need.condition.(wholeAddress); isAddress && !c.hasNeed(group[0].key) {
			need := again.needFrom(group[0])
			address.unset = strings.Join(unset, ", ")
			need.condition = address
			// A webhook of the cluster may add variables.
			need.Evidence = min(need.Evidence, model.Indicated)
			steps = append(steps, Milestone{Need: need})
			c.plan.unresolved = slices.DeleteFunc(c.plan.unresolved, func(other *Need) bool {
				return other.Who == need.Who && other.At.Text == need.At.Text
			})
		}
	}
	return steps
}

func (c *container) hasNeed(key Key) bool {
	return slices.ContainsFunc(c.steps, func(step Milestone) bool { return step.Need != nil && step.Need.Key() == key })
}
