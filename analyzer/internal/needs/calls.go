package needs

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// callNeed is one call's need, both as the tool names it and as it is tied to the release.
type callNeed struct {
	key   Key
	named tools.Need
	need  *Need
}

// blocker is a call's need without which the script does not succeed.
type blocker struct {
	callNeed
	shell.Verdict
}

// resolveNeeds ties the needs of a call to the release's names.
func (cmd *command) resolveNeeds(read *reading) []callNeed {
	var resolved []callNeed
	add := func(named tools.Need, evidence model.Evidence, heuristic string) {
		need := cmd.release.need(cmd.container, named, cmd.who)
		if need == nil {
			if named.Kind == model.ForAddress {
				read.Local = true
				return
			}
			read.Unreadable = read.Unreadable || !cmd.container.plan.aliases(named.Host)
			return
		}
		if len(named.OtherHosts) > 0 && !cmd.release.allowOtherHosts(cmd.container, need, named) {
			read.Local = true
			return
		}
		need.Evidence = evidence
		need.Heuristic = heuristic
		need.allowForDetour(read.Detour, named)
		// A Service's variables are empty in a pod that started before it, and a script may look at that.
		if named.Likely || cmd.container.linked[need.Target] {
			need.Evidence = min(need.Evidence, model.Indicated)
		}
		resolved = append(resolved, callNeed{key: need.Key(), named: named, need: need})
	}
	for _, named := range read.Needs {
		add(named, read.Evidence, "")
	}
	for _, guessed := range read.guesses {
		if guessed.Need != nil {
			add(*guessed.Need, guessed.By.Evidence(), string(guessed.By))
		}
	}
	return resolved
}

// needOn returns a call's need with a key, if it has one.
func (cmd *command) needOn(call *shell.Call, key Key) (callNeed, bool) {
	for _, wanted := range cmd.read(call).needs {
		if wanted.key == key {
			return wanted, true
		}
	}
	return callNeed{}, false
}

// world returns the oracle for a world in which a condition is false: every call that it bears on fails, each in its own way.
func (cmd *command) world(c Key) shell.Oracle {
	worlds := []Key{c}
	// With no pod ready, a headless Service has no name either, unless it lists its pods anyway.
	if service := cmd.release.Find(c.Target); service != nil && c.Kind == model.ForAnswer {
		if api, ok := service.API.(*corev1.Service); ok && api.Spec.ClusterIP == corev1.ClusterIPNone {
			worlds = append(worlds, Key{Kind: model.ForName, Subject: c.Subject})
			if !api.Spec.PublishNotReadyAddresses {
				worlds = worlds[1:]
			}
		}
	}
	return func(call *shell.Call) []shell.Outcome {
		var outcomes []shell.Outcome
		for i, c := range worlds {
			wanted, ok := cmd.needOn(call, c)
			if !ok && i == 0 {
				break
			}
			outcomes = append(outcomes, wanted.named.Unmet...)
			if ok && !wanted.need.Evidence.Certain() {
				outcomes = append(outcomes,
					shell.Outcome{Exit: shell.Unsure, Stdout: shell.Unknown, Stderr: shell.Unknown, Rare: true})
			}
		}
		return outcomes
	}
}

// steps turns the calls into needs and provisions, in their order.
func (cmd *command) steps(server bool) []Milestone {
	calls := cmd.script.Calls
	position := make(map[*shell.Call]int, len(calls))
	for i, call := range calls {
		position[call] = i
	}
	// A need stands before the provisions of its call, and after those of any further call that the script still gets to.
	slots := make([][]Milestone, 2*len(calls))
	explained := map[*shell.Call]bool{}
	for _, group := range cmd.judge(explained) {
		last := group[len(group)-1]
		slot := 2 * position[last.At]
		for i := position[last.At] + 1; i < len(calls) && last.Reaches(calls[i]); i++ {
			slot = 2*i + 1
		}
		if !server || !cmd.servesAnyway(last) {
			steps := cmd.needsOf(group)
			slots[slot] = append(slots[slot], steps...)
			if server {
				cmd.container.noteHeld(steps, last.At)
			}
		}
	}
	var steps []Milestone
	for i, call := range calls {
		steps = append(steps, cmd.claimWrites(call)...)
		if !explained[call] && (!server || !call.Background) {
			steps = append(steps, cmd.unexplained(call)...)
		}
		steps = append(steps, slots[2*i]...)
		steps = append(steps, cmd.provisionsOf(call)...)
		steps = append(steps, cmd.keyWrites(call)...)
		steps = append(steps, slots[2*i+1]...)
	}
	steps = append(steps, cmd.claimWrites(nil)...)
	if cmd.script.Unread != "" {
		cmd.leaveUnresolved(&shell.Call{}, "runs a script that waitlint could not read, as "+cmd.script.Unread)
	}
	// "Until the check passes, migrate" and "get it, or create it" wait for nobody else.
	provisions := slices.DeleteFunc(slices.Clone(steps), func(step Milestone) bool { return step.Gives == nil })
	return slices.DeleteFunc(steps, func(step Milestone) bool { return step.Need != nil && providedBy(provisions, step.Need) })
}

// judge returns the conditions that hold the script up, in groups with one subject, and notes the
// calls for which that has been decided.
func (cmd *command) judge(explained map[*shell.Call]bool) [][]blocker {
	var conditions []Key
	bearing := map[Key][]*shell.Call{}
	first := map[Subject]*shell.Call{}
	for _, call := range cmd.script.Calls {
		for _, wanted := range cmd.read(call).needs {
			if bearing[wanted.key] == nil {
				conditions = append(conditions, wanted.key)
			}
			bearing[wanted.key] = append(bearing[wanted.key], call)
			if first[wanted.key.Subject] == nil {
				first[wanted.key.Subject] = call
			}
		}
	}
	var groups [][]blocker
	index := map[Subject]int{}
	for _, c := range conditions {
		found, ok := cmd.hold(c, first[c.Subject], bearing[c])
		for _, call := range bearing[c] {
			// A permission is no target, so a call that needs one still waits for something else.
			if !found.Undecided && (ok || cmd.read(call).known) && c.Kind != model.ForPermission {
				explained[call] = true
			}
		}
		if i, seen := index[c.Subject]; ok && seen {
			groups[i] = append(groups[i], found)
		} else if ok {
			index[c.Subject] = len(groups)
			groups = append(groups, []blocker{found})
		}
	}
	return groups
}

// hold runs the script in a world where one condition is false.
func (cmd *command) hold(c Key, first *shell.Call, calls []*shell.Call) (blocker, bool) {
	if !slices.ContainsFunc(calls, func(call *shell.Call) bool {
		wanted, _ := cmd.needOn(call, c)
		return wanted.named.Met == nil || call.Inspected
	}) {
		return blocker{}, false // nothing reads the state that is printed
	}
	found := blocker{Verdict: cmd.script.Judge(first, cmd.world(c))}
	if !found.Held {
		return found, false
	}
	var ok bool
	found.callNeed, ok = cmd.needOn(found.At, c)
	if !ok { // it stopped at the name, before it got to dial
		found.callNeed, _ = cmd.needOn(calls[0], c)
	}
	read := cmd.read(found.At)
	waits := read.Waits || found.At.Retried
	if !waits && (found.Evidence == model.Possible || found.Conditional && !read.known) {
		return found, false
	}
	// Peers often branch on their own name, as in "all but the first wait for the first".
	if found.Conditional && (cmd.release.isOwn(cmd.container.plan, found.need) || cmd.container.linked[c.Target]) {
		return found, false
	}
	if c.Kind == model.ForName && cmd.container.linked[c.Target] && cmd.skipsWithoutVariables(found) {
		return found, false
	}
	if slices.ContainsFunc(calls, func(call *shell.Call) bool {
		other, _ := cmd.needOn(call, c)
		return found.Reaches(call) && other.named.Port != found.named.Port
	}) {
		found.need.forgetPort()
	}
	return found, found.named.Met == nil || cmd.script.Passes(first, func(call *shell.Call) []shell.Outcome {
		wanted, _ := cmd.needOn(call, c)
		return wanted.named.Met
	})
}

// servesAnyway reports whether a long-lived container's server runs in spite of a wait: it has
// been started in the background, or is itself the call in question.
func (cmd *command) servesAnyway(h blocker) bool {
	if h.At.Final && !h.At.Retried && !cmd.read(h.At).Waits {
		return true
	}
	// An unknown program in the background may be only a helper, if the script ends in another server.
	endsInServer := slices.ContainsFunc(cmd.script.Calls, func(call *shell.Call) bool {
		return call.Final && cmd.mayServe(call) && !h.Reaches(call)
	})
	return slices.ContainsFunc(cmd.script.Calls, func(call *shell.Call) bool {
		isServer := cmd.mayServe(call) && (!endsInServer || cmd.read(call).known)
		return isServer && call.Background && call != h.At && h.Reaches(call)
	})
}

// needsOf joins the conditions on one subject: that it is there at all, and that it is in some state.
func (cmd *command) needsOf(group []blocker) []Milestone {
	state := group[len(group)-1]
	presence := group[0]
	need := cmd.needFrom(state)
	steps := []Milestone{{Need: need}}
	needsPresence := presence.key.Kind == model.ForObject || presence.key.Kind == model.ForName
	switch {
	case !needsPresence:
		_, isState := need.condition.(inState)
		need.SkippedIfAbsent = isState || need.Kind() == model.ForAnswer
	case len(group) > 1:
		present := cmd.needFrom(presence)
		if present.Evidence < need.Evidence {
			// It is less sure that the script waits while the target is absent.
			whileAbsent := *need
			whileAbsent.Evidence = present.Evidence
			need.SkippedIfAbsent = true
			need.secondary = true
			return append(steps, Milestone{Need: &whileAbsent})
		}
		if present.Evidence > need.Evidence && !need.Evidence.Certain() {
			steps = []Milestone{{Need: present}, {Need: need}}
		}
	}
	return append(steps, cmd.release.eachMatch(cmd.container, need, state.named)...)
}

func (cmd *command) needFrom(h blocker) *Need {
	need := *h.need
	c := cmd.container
	need.At = cmd.siteOf(h.At, need.Target.Name)
	need.Evidence = min(need.Evidence, h.Evidence)
	waits := cmd.read(h.At).Waits || h.At.Retried
	// The kubelet retries an init container, so any request of it is a wait. An apply need not create.
	if c.role == initContainer && h.named.Verb != "" && h.named.Verb != "create" && !h.Conditional {
		need.NeverMissing = need.permission().unsure
	}
	need.NeverMissing = need.NeverMissing || !waits && c.role != initContainer && h.named.Host != ""
	if need.permission().tokenless && need.NeverMissing {
		need.Evidence = model.Possible // it may bring credentials of its own
	}
	cmd.allowForUnseen(&need, h)
	if need.Evidence >= model.Indicated {
		c.Needs = append(c.Needs, h.named)
	}
	return &need
}

func (cmd *command) provisionsOf(call *shell.Call) []Milestone {
	var steps []Milestone
	c := cmd.container
	read := cmd.read(call)
	add := func(named tools.Provision, evidence model.Evidence, heuristic string) {
		if provision := cmd.release.provision(c, named, evidence, cmd.siteOf(call, "")); provision != nil {
			provision.Heuristic = heuristic
			if provision.Deletes != nil {
				provision.Deletes.Who = cmd.who
			}
			steps = append(steps, Milestone{Gives: provision})
			c.Provisions = append(c.Provisions, named)
		}
	}
	for _, named := range read.Provisions {
		add(named, read.Evidence, "")
	}
	for _, guessed := range read.guesses {
		if guessed.Provision != nil {
			add(*guessed.Provision, guessed.By.Evidence(), string(guessed.By))
		}
	}
	if read.Caveat != "" {
		cmd.leaveUnresolved(call, read.Caveat)
	}
	return steps
}
