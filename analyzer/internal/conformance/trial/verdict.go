package trial

import (
	"fmt"
	"strings"
)

// Verdict is what a real deployer did in a trial: an Outcome for each history that was run.
// When the install fails, the first is the only one.
type Verdict []Outcome

// Outcome says how far a history got.
type Outcome struct {
	// Passed counts the actions that passed.
	Passed  int      `json:"passed"`
	Failure *Failure `json:"failure,omitempty"`
}

// Failure is the action at which a history ended.
type Failure struct {
	Action Action `json:"action"`
	How    How    `json:"how"`
	// Objects holds, as Kind/name, the one that the deployer failed on or all that are stuck.
	// It is empty when the deployer's error names none.
	Objects []string `json:"objects,omitempty"`
}

// How is a way to fail.
type How string

const (
	// Hung means that the deployer kept waiting while nothing could change any more.
	Hung How = "hung"
	// Refused means that the deployer exited with an error of its own accord.
	Refused How = "refused"
	// Stuck means that the deployer exited with 0, but a pod or Job can never get ready or finish,
	// or a deleted object can never go.
	Stuck How = "stuck"
)

func (f *Failure) String() string {
	return fmt.Sprintf("%s %s on %s", f.Action, f.How, strings.Join(f.Objects, ", "))
}

func (o Outcome) String() string {
	if o.Failure == nil {
		return fmt.Sprintf("%d passed", o.Passed)
	}
	return fmt.Sprintf("%d passed, then %v", o.Passed, o.Failure)
}
