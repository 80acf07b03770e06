package model

// Graph is a picture of one scenario: what the deployer does in order, and who waits for whom.
type Graph struct {
	Scenario Scenario `json:"scenario"`
	Phases   []Phase  `json:"phases"`
	Edges    []Edge   `json:"edges"`
}

// Phase is a stretch of the deployer's work, such as "pre-install hooks".
type Phase struct {
	Name  string `json:"name"`
	Nodes []Node `json:"nodes"`
	// Stalled says that the deployer never gets past this phase.
	Stalled bool `json:"stalled"`
	// Outside says that the phase is none of this run's, and holds objects that it does not apply.
	Outside bool `json:"outside,omitempty"`
}

// Node is an object in a phase.
type Node struct {
	// ID is unique in the graph and holds only letters and digits.
	ID string `json:"id"`
	// Object is Kind/name.
	Object  string `json:"object"`
	Stalled bool   `json:"stalled"`
	// Involved says that the object takes part in a wait. Plain references that are
	// met at once, such as a mounted ConfigMap, do not count.
	Involved bool `json:"involved"`
}

// Edge says that one node waits for another.
type Edge struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Label   string `json:"label"`
	Stalled bool   `json:"stalled"`
}
