package model

// Rule names and explains one kind of fault.
type Rule struct {
	Name string
	// Summary says in one line when the rule fires.
	Summary string
	// Check reads one simulated run of one release. It is nil in a rule about several releases.
	Check func(*Run) []Fault
	// CheckCluster reads the deployment of several releases together. It is nil in a rule about one release.
	CheckCluster func(*Cluster) []Fault
	// CheckRefusal words an upgrade that the chart itself refuses. The analysis adds what the refusal holds.
	CheckRefusal func(Refusal) Finding
}

// Fault is what a rule sees in one run. The analysis joins the faults of one cause into a Finding.
type Fault struct {
	// Severity is lowered to a note where only a rollback or a retry shows the fault.
	Severity Severity
	Message  string
	At       Site
	// Causes identifies the fault: those of one rule that share a cause are one finding.
	Causes []Ref
	// Objects holds the awaited objects, and then all that hang on them.
	Objects []Ref
	Links   []Link
	// Cycle says that the last link leads back to the first.
	Cycle bool
	// Group, if set, is shared by the faults that one change would mend, though they lie in different lines.
	Group string
	// Combined says that the fault comes from how the chart combines its dependencies, so that it is the chart's own.
	Combined bool
	// Secondary drops the fault if another rule reports its cause as severely.
	Secondary bool
	// Stall, Wait or AnnotationMistake is what the fault explains, if it is one of these.
	Stall             *Stall
	Wait              *Wait
	AnnotationMistake *AnnotationMistake
	// Defect is set where the fault is one of a single manifest. It becomes a note if other values are likely to mend it.
	Defect *Defect
	// Remedies holds the ways to mend the fault, the best first.
	Remedies []Remedy
	Symptom  Symptom
	// Formerly names the rule that used to report this fault, so that its fingerprint stays the same.
	Formerly string
}

// Link is a step of a fault's explanation.
type Link struct {
	Message string
	At      Site
}
