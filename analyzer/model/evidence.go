package model

// Evidence says how a need or a provision is known. The zero value is the weakest, so that
// nothing is certain by default, and a chain of links is as strong as its least.
type Evidence int

const (
	// Possible comes from a heuristic whose signs a healthy chart can show too.
	Possible Evidence = iota
	// Indicated comes from a heuristic with a positive sign, one that healthy charts do not show.
	Indicated
	// Declared comes from a waitlint annotation, or from the user's own knowledge file.
	Declared
	// Known comes from an entry of the knowledge base.
	Known
	// Proved follows from Kubernetes itself, or from a script that cannot succeed otherwise.
	Proved
)

// Certain reports whether the evidence is more than a guess, so that an error may rest on it.
func (e Evidence) Certain() bool { return e >= Declared }

// Severity returns the most that a finding which rests on the evidence may have.
func (e Evidence) Severity() Severity {
	switch {
	case e.Certain():
		return Error
	case e == Indicated:
		return Warning
	}
	return Note
}

// String returns the level's name in lower case.
func (e Evidence) String() string {
	return [...]string{"possible", "indicated", "declared", "known", "proved"}[min(max(e, Possible), Proved)]
}
