// Package model holds what the stages of an analysis share: the findings that
// users see, and the views of a simulation that rules read.
//
// Structs may gain fields, so build them with field names.
package model

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Severity says how sure waitlint is that a fault will happen.
type Severity string

const (
	// Note is a fault that depends on the nodes or on an earlier failed run.
	Note Severity = "note"
	// Warning is a fault with a link that is only likely, or that needs a common event.
	Warning Severity = "warning"
	// Error is a fault that happens on any ordinary cluster.
	Error Severity = "error"
)

// Severities lists every severity, the mildest first.
func Severities() []Severity { return []Severity{Note, Warning, Error} }

// AtLeast reports whether s is as severe as floor, or more.
func (s Severity) AtLeast(floor Severity) bool {
	return slices.Index(Severities(), s) >= slices.Index(Severities(), floor)
}

// Action is something that happens to a release.
type Action string

// The actions that waitlint simulates.
const (
	Install Action = "install"
	Upgrade Action = "upgrade"
	// Restart recreates every long-lived pod, after delete policies and TTLs have acted.
	Restart   Action = "restart"
	Uninstall Action = "uninstall"
	Rollback  Action = "rollback"
	// Retry runs the deployer again after a failed or interrupted run.
	Retry Action = "retry"
)

// Actions lists every action, in the order in which reports show them.
func Actions() []Action { return []Action{Install, Upgrade, Restart, Uninstall, Rollback, Retry} }

// Finding is one cause of failure, however many workloads and scenarios share it.
// Its text holds names from the chart unescaped, and never a Secret's value.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Fingerprint survives moved lines, version bumps and random names.
	Fingerprint string   `json:"fingerprint"`
	Location    Location `json:"location"`
	// Objects holds the awaited object and then all that hang on it, as Kind/name.
	Objects   []string   `json:"objects"`
	Scenarios []Scenario `json:"scenarios"`
	// Impacts says which of the objects are blocked in which actions.
	Impacts []Impact `json:"impacts,omitempty"`
	Spared  Spared   `json:"spared,omitzero"`
	Steps   []Step   `json:"steps"`
	// Cycle says that the last step leads back to the first.
	Cycle bool `json:"cycle"`
	// Fixes are alternatives, the best first.
	Fixes []Fix `json:"fixes"`
	// Rejected holds tempting remedies that were tried and failed.
	Rejected []Rejection `json:"rejected,omitempty"`
	// Heuristics names the guesses on which a stall rests. docs/contributing/heuristics.md lists them.
	Heuristics []string `json:"heuristics,omitempty"`
	// ThirdParty says that every step lies in subcharts that the chart's authors do not own.
	ThirdParty bool `json:"thirdParty,omitempty"`
	// Group, if set, is shared by the findings that one change would mend, though they lie in different lines.
	Group string `json:"group,omitempty"`
	// Doubted says that it would be an error, had all of its release's values been read.
	Doubted bool `json:"-"`
	// Explored is set when only exploration showed the finding.
	Explored *Explored `json:"explored,omitempty"`
	// Symptom says what a person sees on the cluster, and Workaround how to get past it without changing the chart.
	Symptom    string `json:"symptom,omitempty"`
	Workaround string `json:"workaround,omitempty"`
}

// Location is a line of a chart's file.
type Location struct {
	// File is slash-separated and starts with the name under which the chart was loaded.
	File string `json:"file"`
	Line int    `json:"line"`
	// Excerpt is the line's text. It is empty where the line could hold a Secret's value.
	Excerpt string `json:"excerpt,omitempty"`
	// Packaged is the "path:line" inside an archive. File and Line are then the
	// dependency entry that brings the archive in, or the archive itself.
	Packaged string `json:"packaged,omitempty"`
	// Source is the template that printed the line, where rendered manifests name it in a "# Source:" comment.
	Source string `json:"source,omitempty"`
}

// Scenario is one simulated run in which a finding shows.
type Scenario struct {
	Deployer string `json:"deployer"`
	Action   Action `json:"action"`
	// Values names the set of values; it is empty for the chart's defaults.
	Values string `json:"values"`
	// NeedsWait says that the fault goes away without the deployer's wait option.
	NeedsWait bool `json:"needsWait"`
	// OnlyWithoutWait says that it goes away with that option instead.
	OnlyWithoutWait bool `json:"onlyWithoutWait,omitempty"`
	// From names the base of a comparison, where only the upgrade from there shows the fault.
	From string `json:"from,omitempty"`
}

// Step is one link of a finding's explanation.
type Step struct {
	Message  string   `json:"message"`
	Location Location `json:"location"`
}

// Fix is a remedy: an edit that was simulated, or advice.
type Fix struct {
	Title string `json:"title"`
	// Verified says that the edited chart was rendered and simulated, and the fault was gone.
	Verified bool `json:"verified"`
	// Safe says that a verified fix needs no knowledge that only the chart's maintainer has.
	Safe bool `json:"safe"`
	// Question says when a verified fix that is not safe is right, as in "only if Job/seed can run twice".
	Question string `json:"question,omitempty"`
	// Diff is Edits as a unified diff with a/ and b/ prefixes.
	Diff  string `json:"diff,omitempty"`
	Edits []Edit `json:"edits,omitempty"`
	// Costs says what the edit makes worse, the main catch first.
	Costs []string `json:"costs,omitempty"`
	// Kind is that of the main edit. Advice may have none.
	Kind FixKind `json:"kind,omitempty"`
	// Value is what a fix of the kind UseValue sets. Users can set it in their own values as well.
	Value *Setting `json:"value,omitempty"`
	// OfRelease says that it changes the files that declare a release, and not the chart.
	OfRelease bool `json:"ofRelease,omitempty"`
}

// MarshalJSON states "safe" only for a fix that has been judged. Advice, and the fixes in a report
// from before that field, are written as they were read.
func (f Fix) MarshalJSON() ([]byte, error) {
	type fields Fix
	written := struct {
		fields
		Safe *bool `json:"safe,omitempty"`
	}{fields: fields(f)}
	if f.Safe || f.Question != "" {
		written.Safe = &f.Safe
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // the caller's encoder decides that
	err := encoder.Encode(written)
	return out.Bytes(), err
}

// Setting is a value of a chart, and what it is to be.
type Setting struct {
	// Path holds the keys from the root chart on.
	Path []string `json:"path"`
	JSON string   `json:"json"`
}

// Edit replaces whole lines of a file.
type Edit struct {
	File string `json:"file"`
	// Line is the first line replaced. With Count 0, Text goes before it.
	Line  int `json:"line"`
	Count int `json:"count"`
	// Text holds the new lines, each with its line end.
	Text string `json:"text"`
	// Delete says that the edit takes all lines away, and the file with them. A file that does not exist is created.
	Delete bool `json:"delete,omitempty"`
}

// Rejection is a remedy that does not work, and why.
type Rejection struct {
	Title  string `json:"title"`
	Reason string `json:"reason"`
}

// Explored holds the smallest change of input that causes a finding.
type Explored struct {
	// Args are command-line arguments, such as "--set", "a.b=c" or "--release-name", "x".
	Args []string `json:"args"`
}
