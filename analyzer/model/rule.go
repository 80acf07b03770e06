package model

// Rule names and explains one kind of fault.
type Rule struct {
	Name string
	// Summary says in one line when the rule fires.
	Summary string
}
