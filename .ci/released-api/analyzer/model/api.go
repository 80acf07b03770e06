// The exported declarations of the released version. Never change them: .ci/api compares with them.

package model

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

type Severity string

const (
	Note    Severity = "note"
	Warning Severity = "warning"
	Error   Severity = "error"
)

func Severities() []Severity                   { panic(0) }
func (s Severity) AtLeast(floor Severity) bool { panic(0) }

type Action string

const (
	Install   Action = "install"
	Upgrade   Action = "upgrade"
	Restart   Action = "restart"
	Uninstall Action = "uninstall"
	Rollback  Action = "rollback"
	Retry     Action = "retry"
)

func Actions() []Action { panic(0) }

type Finding struct {
	Rule        string
	Severity    Severity
	Message     string
	Fingerprint string
	Location    Location
	Objects     []string
	Scenarios   []Scenario
	Steps       []Step
	Cycle       bool
	Fixes       []Fix
	Rejected    []Rejection
	ThirdParty  bool
	Explored    *Explored
}
type Location struct {
	File     string
	Line     int
	Excerpt  string
	Packaged string
}
type Scenario struct {
	Deployer  string
	Action    Action
	Values    string
	NeedsWait bool
}
type Step struct {
	Message  string
	Location Location
}
type Fix struct {
	Title    string
	Verified bool
	Diff     string
	Edits    []Edit
	Costs    []string
}
type Edit struct {
	File  string
	Line  int
	Count int
	Text  string
}
type Rejection struct {
	Title  string
	Reason string
}
type Explored struct {
	Args []string
}
type Graph struct {
	Scenario Scenario
	Phases   []Phase
	Edges    []Edge
}
type Phase struct {
	Name    string
	Nodes   []Node
	Stalled bool
	Outside bool
}
type Node struct {
	ID       string
	Object   string
	Stalled  bool
	Involved bool
}
type Edge struct {
	From    string
	To      string
	Label   string
	Stalled bool
}
type Ref struct {
	Kind      string
	Namespace string
	Name      string
}

func (r Ref) String() string { panic(0) }

type Object struct {
	Ref
	Group, Version string
	Labels         map[string]string
	Annotations    map[string]string
	GenerateName   bool
	Untyped        []string
	API            runtime.Object
}

func (o *Object) Pod() (*corev1.PodTemplateSpec, Path) { panic(0) }
func (o *Object) At(path ...string) Site               { panic(0) }
func (o *Object) AtAnnotation(key string) Site         { panic(0) }

type Path []string

func (p Path) Key(keys ...string) Path { panic(0) }
func (p Path) Index(i int) Path        { panic(0) }

type Site struct {
	Object *Object
	Path   Path
	Text   string
}

func (s Site) Key(keys ...string) Site                                     { panic(0) }
func SamePods(a, b *Object) bool                                           { panic(0) }
func RolloutBudget(deployment *appsv1.Deployment) (surge, unavailable int) { panic(0) }

type Rule struct {
	Name    string
	Summary string
	Check   func(*Run) []Fault
}
type Fault struct {
	Severity  Severity
	Message   string
	At        Site
	Causes    []Ref
	Objects   []Ref
	Links     []Link
	Cycle     bool
	Advice    []string
	Secondary bool
	Stall     *Stall
	Wait      *Wait
	Misread   *Misread
}
type Link struct {
	Message string
	At      Site
}
type Run struct {
	Action   Action
	Deployer string
	Command  string
	WaitFlag string
	Stalls   []Stall
	Timeline []Event
	Misreads []Misread
	Bump     *Bump
	Waits    func() []Wait
	Find     func(Ref) *Object
}
type Bump struct{ From, To string }
type Placement struct {
	Object *Object
	Phase  string
	Role   string
	Hook   bool
	Weight int
	At     Site
}
type EventKind int

const (
	Created EventKind = iota
	Updated
	Collided
	Overwritten
	Disowned
	Intercepted
	Awaited
	Deleted
)

type Event struct {
	Kind EventKind
	Placement
	Previous *Placement
	Until    Goal
	MustStay bool
	Polled   bool
	Lifetime Lifetime
	Webhook  *Wait
}
type Lifetime int

const (
	UnknownLifetime Lifetime = iota
	Finite
	Endless
)

type Goal int

const (
	Present Goal = iota
	Ready
	ReadyOrDone
	Complete
	Bound
	Resumed
	Replaced
)

type Mistake int

const (
	UnknownEvent Mistake = iota
	UnreadableWeight
	UnquotedValue
	UnknownPolicy
	Nameless
)

type Misread struct {
	Mistake        Mistake
	At             Site
	Value, Nearest string
}
type WaitKind int

const (
	ForObject WaitKind = iota
	ForName
	ForAnswer
	ForReadiness
	ForCompletion
	ForPermission
	ForStore
	ForAdmission
	ForConsumer
	ForExit
	ForOrder
	ForUnknown
)

type Wait struct {
	Kind      WaitKind
	Waiter    Placement
	Who       string
	What      string
	Target    Ref
	On        []*Object
	Explicit  bool
	Certain   bool
	Tolerant  bool
	LongLived bool
	At        Site
}
type Cause int

const (
	Later Cause = iota
	Removed
	Missing
	Loop
)

type Stall struct {
	Cause       Cause
	Certain     bool
	Awaited     *Placement
	AlsoAwaited int
	Waits       []Wait
	Blocked     []*Object
	Provider    *Placement
	Provision   *Link
	Removal     *Removal
	Evidence    string
	Nearest     *Object
	Related     []*Object
}

func (s *Stall) Root() Wait { panic(0) }

type Remover int

const (
	ByPolicy Remover = iota
	ByTTL
	ByPruning
	ByUninstall
	ByCommand
)

type Removal struct {
	By Remover
	At Site
}
