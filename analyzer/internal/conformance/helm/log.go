// Package helm runs a real Helm, and follows what it does in its debug log.
package helm

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// State is what a log has shown so far.
type State struct {
	// Waiting says that Helm has nothing to do until the cluster changes.
	Waiting bool
	// Awaited is the object that Helm last found unready in this wait, as Kind/name.
	Awaited string
	// Steps counts the times that Helm began or ended a wait.
	Steps int
}

// Log reads the output of "helm --debug", of either major, as it is written.
type Log struct {
	mutex sync.Mutex
	text  []byte
	read  int
	state State

	begins, ends *regexp.Regexp
	unready      []*regexp.Regexp
}

// NewLog returns an empty log.
func NewLog() *Log {
	return &Log{
		begins: regexp.MustCompile(`beginning wait for|Watching for changes to|msg="waiting for resources`),
		ends:   regexp.MustCompile(`(?i)creating (\d+ )?resource|checking (\d+ )?resources|starting delete|all resources achieved|wait for resources succeeded`),
		unready: compile(
			`Watching for changes to (?P<kind>\w+) (?P<name>\S+)`,
			`\] (?P<kind>[A-Z]\w+) (?:is not \w+|is failed|does not have [\w ]+): [^/ ]+/(?P<name>[\w.-]*\w)`,
			`msg="waiting for resource" namespace=\S* name=(?P<name>\S+) kind=(?P<kind>\w+)`,
		),
	}
}

// Write takes more of the output.
func (l *Log) Write(data []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.text = append(l.text, data...)
	for {
		line, _, whole := bytes.Cut(l.text[l.read:], []byte("\n"))
		if !whole {
			return len(data), nil
		}
		l.read += len(line) + 1
		l.follow(string(line))
	}
}

func (l *Log) follow(line string) {
	if begins := l.begins.MatchString(line); begins || l.ends.MatchString(line) {
		l.state = State{Waiting: begins, Steps: l.state.Steps + 1}
	}
	if l.state.Waiting {
		l.state.Awaited = cmp.Or(findObject(l.unready, line), l.state.Awaited)
	}
}

// State returns what Helm is doing.
func (l *Log) State() State {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.state
}

func (l *Log) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return string(l.text)
}

// Blamed returns the object that Helm's final error names, as Kind/name. It reports false
// for an error that it does not know, which may be a fault of the suite and no verdict.
func (l *Log) Blamed() (object string, known bool) {
	_, message, _ := strings.Cut("\n"+l.String(), "\nError: ")
	object = findObject(compile(
		`(?P<kind>[A-Z]\w+)(?:\.\w+)? "(?P<name>[^"]+)" is invalid: spec.template: .*field is immutable`,
		`(?P<kind>\w+) "(?P<name>[^"]+)" in namespace "[^"]*" exists and cannot be imported`,
		`no (?P<kind>\w+) with the name "(?P<name>[^"]+)" found`,
		`original object (?P<kind>\w+) with the name "(?P<name>[^"]+)" not found`,
		`(?P<resource>[a-z]+)[\w.]* "(?P<name>[^"]+)" (?:already exists|is forbidden: error looking up service account)`,
		`(?P<resource>jobs)\.batch "(?P<name>[^"]+)" not found`,
	), message)
	nameless := regexp.MustCompile(`resource name may not be empty|cannot unmarshal \w+ into Go struct field .*annotations`)
	return object, object != "" || nameless.MatchString(message)
}

func compile(patterns ...string) []*regexp.Regexp {
	compiled := make([]*regexp.Regexp, len(patterns))
	for i, pattern := range patterns {
		compiled[i] = regexp.MustCompile(pattern)
	}
	return compiled
}

// findObject returns Kind/name from the first pattern that matches.
func findObject(patterns []*regexp.Regexp, text string) string {
	for _, pattern := range patterns {
		match := pattern.FindStringSubmatchIndex(text)
		if match == nil {
			continue
		}
		group := func(name string) string { return string(pattern.ExpandString(nil, "${"+name+"}", text, match)) }
		return cmp.Or(group("kind"), kindOf(group("resource"))) + "/" + group("name")
	}
	return ""
}

// kindOf turns a resource, such as "configmaps", into its kind.
func kindOf(resource string) string {
	for _, kind := range []string{"ConfigMap", "Job", "PersistentVolumeClaim", "Pod", "Role", "RoleBinding", "Secret", "Service", "ServiceAccount"} {
		if strings.EqualFold(kind+"s", resource) {
			return kind
		}
	}
	return resource
}
