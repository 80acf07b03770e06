package needs

import (
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// unknown is a wait whose target could not be told. It is on no milestone, and only leaves a note.
type unknown struct {
	basic
	// seen says what the container was seen to do.
	seen string
}

func (unknown) kind() model.WaitKind                 { return model.ForUnknown }
func (unknown) traits(*Need) Traits                  { return Traits{WaitTraits: model.WaitTraits{Counted: true}} }
func (u unknown) identity() Identity                 { return Identity{Part: u.seen} }
func (unknown) providers(*Release, *Need) []Provider { return nil }
func (unknown) absence(*Release, *Need) *Absence     { return nil }
func (u unknown) describe(*Need) string              { return u.seen }

// unexplained handles a call that waits, though no condition says for what. Its settings may, and
// otherwise it leaves a note.
func (cmd *command) unexplained(call *shell.Call) []Milestone {
	c := cmd.container
	read := cmd.read(call)
	if !read.known && !read.Waits && !call.Retried {
		cmd.noteLoop(call)
		return nil
	}
	// A known client with no host uses a socket, unless a variable that cannot be seen names one.
	hasTarget := !read.known || read.Waits || read.Unreadable || len(read.needs) > 0 ||
		!shell.Known(strings.Join(call.Argv, "")) || c.openEnv && c.role == initContainer
	if !read.Waits && !call.Retried || read.Local || !hasTarget || len(read.Provisions) > 0 {
		return nil
	}
	verdict := cmd.script.Judge(call, func(other *shell.Call) []shell.Outcome {
		if other != call {
			return nil
		}
		return tools.Failure()
	})
	if !verdict.Undecided && (!verdict.Held || !read.Waits && (verdict.Evidence == model.Possible || !verdict.Repeats)) {
		return nil
	}
	holds := verdict.Held && !verdict.Conditional && verdict.Evidence >= model.Indicated
	if isServer := c.Serves && call.Final; holds && !read.known && !isServer {
		c.Waiting = append(c.Waiting, call.Argv)
	}
	var guesses []guess.Guess
	if holds && !c.Serves && shell.Known(call.Argv[0]) {
		guesses = guess.Connections(cmd.release.guessView(), c.Container)
		if call.Retried && !read.known {
			guesses = append(guesses, guess.Gate(c.Container)...)
		}
	}
	var steps []Milestone
	for _, guessed := range guesses {
		if guessed.At.Object == nil {
			guessed.At = cmd.siteOf(call, "")
		}
		for _, step := range cmd.release.guessedSteps(c, guessed) {
			steps = append(steps, step)
			step.Need.Explicit = true // the wait is plain, and only its target is a guess
		}
		c.Needs = append(c.Needs, *guessed.Need)
	}
	if program := tools.ProgramName(call.Argv); len(steps) == 0 {
		name := "a command"
		if program == shell.DevTCP {
			name = "a connection through /dev/tcp"
		} else if shell.Known(program) && !c.secret(program) {
			name = `"` + program + `"`
		}
		cmd.leaveUnresolved(call, "waits until "+name+" succeeds")
	}
	return steps
}

// noteLoop leaves a note for an unknown program whose code repeats and pauses. That may be a wait or mere work, so
// nothing is guessed from it. A server without a probe is ready whatever its code does.
func (cmd *command) noteLoop(call *shell.Call) {
	c := cmd.container
	holdsNothingUp := c.Serves && call.Final && len(c.Probes()) == 0
	if !holdsNothingUp && !cmd.read(call).Local && guess.Loops(call) {
		cmd.leaveUnresolved(call, "runs code with a loop that may wait")
	}
}

func (cmd *command) leaveUnresolved(call *shell.Call, what string) {
	plan := cmd.container.plan
	if len(plan.unresolved) == MaxUnresolved {
		plan.moreUnresolved = true
		return
	}
	site := cmd.site(call)
	if len(call.Argv) > 0 {
		site = cmd.siteOf(call, "")
	}
	plan.unresolved = append(plan.unresolved, &Need{condition: unknown{seen: what}, Explicit: true, Who: cmd.who, At: site})
}
