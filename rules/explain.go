package rules

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// onEvents makes a check that reads the timeline, one event at a time.
func onEvents(read func(*model.Run, model.Event) []model.Fault) func(*model.Run) []model.Fault {
	return func(run *model.Run) []model.Fault {
		var faults []model.Fault
		for _, event := range run.Timeline {
			faults = append(faults, read(run, event)...)
		}
		return faults
	}
}

// both makes one check of two.
func both(first, second func(*model.Run) []model.Fault) func(*model.Run) []model.Fault {
	return func(run *model.Run) []model.Fault { return append(first(run), second(run)...) }
}

// holdsUpHook reports whether the deployer is stuck on a hook.
func holdsUpHook(stall *model.Stall) bool { return stall.Awaited != nil && stall.Awaited.Hook }

// mistimedHook reports whether a hook runs before what it needs is there, or after that has gone.
func mistimedHook(stall *model.Stall) bool {
	early := stall.Cause == model.Later && holdsUpHook(stall)
	late := stall.Cause == model.Removed && stall.Root().Waiter.Hook && !stall.Root().LongLived
	return early || late
}

// stuckHook returns the hook that the deployer waits for, and otherwise the one at the stall's root.
func stuckHook(stall *model.Stall) model.Placement {
	if holdsUpHook(stall) {
		return *stall.Awaited
	}
	return stall.Root().Waiter
}

// traced starts a fault with the path from the deployer's wait to the root of a stall.
func traced(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	fault := model.Fault{Severity: stall.Evidence.Severity(), At: root.At, Stall: stall, Symptom: symptomOf(run, stall)}
	if stall.Removal != nil && stall.Removal.By == model.ByCommand && fault.Severity == model.Error {
		fault.Severity = model.Warning // the command may not always run
	}
	if stall.Provider != nil {
		fault.Objects = append(fault.Objects, stall.Provider.Object.Ref)
	}
	if root.Target.Name != "" && (root.Kind != model.ForPermission || stall.Provider == nil) {
		fault.Objects = append(fault.Objects, root.Target)
	}
	for _, object := range slices.Concat(stall.Related, stall.Blocked) {
		fault.Objects = append(fault.Objects, object.Ref)
	}
	fault.Causes = slices.Clone(fault.Objects[:1])

	var subject *model.Object
	if awaited := stall.Awaited; awaited != nil && stall.Cause != model.Loop {
		subject = awaited.Object
		fault.Links = append(fault.Links, awaitLink(run, stall))
	}
	for _, wait := range shortened(stall.Waits) {
		fault.Links = append(fault.Links, waitLink(wait, subject))
		subject = nil
	}
	if provision := stall.Provision; provision != nil {
		fault.Links = append(fault.Links, link(provision.At, "%s %s", stall.Provider.Object, provision.Message))
	}
	return fault
}

// shortened keeps both ends of a very long path.
func shortened(waits []model.Wait) []model.Wait {
	const kept = 10
	if len(waits) <= 2*kept+1 {
		return waits
	}
	gap := waits[kept]
	gap.Who = ""
	gap.What = fmt.Sprintf("waits too, in a chain of %d more waits", len(waits)-2*kept-1)
	return slices.Concat(waits[:kept], []model.Wait{gap}, waits[len(waits)-kept:])
}

func link(at model.Site, format string, args ...any) model.Link {
	return model.Link{At: at, Message: fmt.Sprintf(format, args...)}
}

func awaitLink(run *model.Run, stall *model.Stall) model.Link {
	awaited := stall.Awaited
	name := awaited.Object.String() + andMore(stall.AlsoAwaited)
	goal := "be ready"
	switch {
	case stall.Deletion != nil:
		goal = "be gone"
	case awaited.Object.Kind == "Job" || awaited.Object.Kind == "Pod" && awaited.Hook:
		goal = "complete"
	case awaited.Object.Kind == "PersistentVolumeClaim":
		goal = "be bound"
	case awaited.Hook && stall.Waits[0].Who == "":
		goal = "be created"
	}
	if awaited.Hook {
		name += ", " + awaited.Role + ","
	}
	return link(awaited.At, "%s waits for %s to %s", run.Deployer, name, goal)
}

func andMore(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", n)
}

// waitLink words a wait. If the line before was about the same object, it says "its".
func waitLink(wait model.Wait, subject *model.Object) model.Link {
	who := wait.Waiter.Object.String()
	switch {
	case subject == wait.Waiter.Object && wait.Who == "":
		who = "it"
	case subject == wait.Waiter.Object:
		who = "its " + wait.Who
	case wait.Who != "":
		who += "'s " + wait.Who
	}
	if !wait.Evidence.Certain() && wait.Explicit {
		who += " likely"
	}
	return link(wait.At, "%s %s", who, wait.What)
}

func placementLink(placement *model.Placement) model.Link {
	return link(placement.At, "%s is %s", placement.Object, placement.Role)
}

func removalLink(run *model.Run, stall *model.Stall) model.Link {
	return link(stall.Removal.At, "%s %s", stall.Provider.Object, removedHow(run, stall.Removal))
}

func removedHow(run *model.Run, removal *model.Removal) string {
	return map[model.Remover]string{
		model.ByPolicy:      "is deleted by its delete policy, once the hooks have run",
		model.ByTTL:         "is deleted by its TTL, once it has finished",
		model.ByPruning:     "is not in this revision, so " + run.Deployer + " deletes it",
		model.ByUninstall:   "is a regular object, which " + run.Deployer + " has deleted by then",
		model.ByCommand:     "is deleted by this command",
		model.ByFailure:     "is a regular object, so it is never created if a pre-install hook fails",
		model.ByReplacement: "is a hook, which " + run.Deployer + " deletes before it creates it again",
	}[removal.By]
}

// outcome starts a message with what becomes of the run.
func outcome(run *model.Run, stall *model.Stall) string {
	starts := "may never start"
	stuck := "may be stuck"
	finishes := "may never finish"
	if stall.Evidence.Certain() {
		starts = "never starts"
		stuck = "are stuck"
		finishes = "never finishes"
	}
	switch {
	case run.Action == model.Restart:
		return "a restarted pod " + starts
	case stall.Awaited == nil:
		return occasion(run) + fmt.Sprintf("pods %s after %s", stuck, run.Command)
	case stall.Awaited.Hook:
		return occasion(run) + run.Command + " " + finishes
	}
	return occasion(run) + run.Command + run.WaitFlag + " " + finishes
}

// occasion starts a message that holds only for a retry.
func occasion(run *model.Run) string {
	if run.Action == model.Retry {
		return "after a failed or interrupted run, "
	}
	return ""
}

// thisAction names what the deployer is doing, as in "the upgrade".
func thisAction(run *model.Run) string {
	if run.Action == model.Retry || run.Action == model.Restart {
		return "this run"
	}
	return "the " + string(run.Action)
}

// waiters names what stands at the root of a stall.
func waiters(stall *model.Stall) string { return stall.Root().Waiter.Object.String() }
