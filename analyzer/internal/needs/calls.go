package needs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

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
	gates := map[shell.Failure]shell.Gate{}
	gateIf := func(failure shell.Failure) shell.Gate {
		if _, judged := gates[failure]; !judged {
			gates[failure] = cmd.script.Gate(failure, call)
		}
		return gates[failure]
	}
	var steps []Milestone
	for _, want := range reading.Wants {
		switch gate := gateIf(want.Failure); {
		case gate == shell.Undecided && waits:
			cmd.leaveUnresolved(call)
			return nil
		case gate == shell.Required || gate == shell.Conditional && (reading.Known || waits) || reading.Reports && call.Retried:
			if need := cmd.gatedNeed(call, want, gate); need != nil && !implied(need, steps) {
				need.Incidental = need.Incidental || !waits && cmd.container.role != initContainer && want.Host != ""
				steps = append(steps, Milestone{Need: need})
			}
		}
	}
	if len(steps) == 0 && waits && len(reading.Gifts) == 0 && gateIf(shell.Fails) == shell.Required {
		return cmd.blindWait(call, reading)
	}
	return steps
}

func (cmd *command) gatedNeed(call *shell.Call, want tools.Want, gate shell.Gate) *Need {
	// The kubelet retries an init container, so any request of it is a wait. An apply need not create.
	if cmd.container.role == initContainer && want.Verb != "" && want.Verb != "create" {
		want.Incidental = false
	}
	need := cmd.need(want)
	if need == nil {
		return nil
	}
	need.At = cmd.siteOf(call, need.Target.Name)
	if gate == shell.Required {
		return need
	}
	// Peers often branch on their own name, as in "all but the first wait for the first".
	if cmd.release.isOwn(cmd.container.plan, need) {
		return nil
	}
	need.Evidence, need.Tolerant = model.Indicated, cmd.toleratesAbsence(want)
	return need
}

// implied reports whether a need is only for the existence of what an earlier, equally sure one asks more of.
func implied(need *Need, earlier []Milestone) bool {
	return need.Kind == model.ForObject && slices.ContainsFunc(earlier, func(step Milestone) bool {
		return step.Need.Target == need.Target && step.Need.Evidence >= need.Evidence
	})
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
	return len(about) > 1 && cmd.script.Gate(shell.Fails, about...) == shell.Optional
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
