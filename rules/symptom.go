package rules

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/waitlint/waitlint/analyzer/model"
)

// symptomOf says how any stall shows, from the wait at its root. A rule may then be more exact.
func symptomOf(run *model.Run, stall *model.Stall) model.Symptom {
	root := stall.Root()
	if stall.Cause == model.Loop {
		showsInPod := func(wait model.Wait) bool { return wait.Kind != model.ForOrder }
		root = stall.Waits[max(0, slices.IndexFunc(stall.Waits, showsInPod))]
	}
	symptom := model.Symptom{Cluster: statusOf(root)}
	switch {
	case stall.Awaited == nil || stall.Deletion != nil:
	case stall.Awaited.Hook:
		symptom.Hang = model.OnHook
	default:
		symptom.Hang = model.OnRegularObjects
	}
	provider := stall.Provider
	switch {
	case stall.Cause == model.Loop:
		symptom.Workaround = fmt.Sprintf("take the wait out of %s by hand, until the pods are up", root.Waiter.Object)
	case provider == nil && root.Kind == model.ForPermission:
		symptom.Workaround = fmt.Sprintf("grant %s that permission by hand, and make sure that its token is mounted",
			root.Target)
	case provider == nil && stall.Nearest != nil:
		symptom.Workaround = fmt.Sprintf("edit %s by hand so that it uses %s", root.Waiter.Object, stall.Nearest)
	case provider == nil && root.Target.Name != "":
		symptom.Workaround = fmt.Sprintf("create %s by hand", root.Target)
	case provider == nil:
		symptom.Workaround = fmt.Sprintf("take the wait out of %s by hand", root.Waiter.Object)
	case stall.Cause == model.Held:
		symptom.Workaround = fmt.Sprintf("scale %s to zero first", provider.Object)
	case stall.Removal != nil && stall.Removal.By == model.ByFailure:
		symptom.SkipHooks = true
	case holdsUpHook(stall) && run.Action == model.Uninstall:
		symptom.SkipHooks = true
		symptom.Workaround = fmt.Sprintf("do the work of %s by hand", stall.Awaited.Object)
	case holdsUpHook(stall) && !provider.Hook && stall.Cause == model.Later:
		// Helm would not adopt a regular object that was applied by hand.
		symptom.SkipHooks = true
		symptom.Workaround = fmt.Sprintf("apply %s by hand", stall.Awaited.Object)
		symptom.ByHand = stall.Awaited.Object
	case stall.Cause == model.Removed:
		symptom.Workaround = fmt.Sprintf("apply %s again by hand", provider.Object)
	default:
		symptom.Workaround = fmt.Sprintf("apply %s by hand", provider.Object)
		symptom.ByHand = provider.Object
	}
	return symptom
}

// statusOf says what kubectl shows of an object that hangs on a wait.
func statusOf(wait model.Wait) string {
	waiter := wait.Waiter.Object
	template, _ := waiter.Pod()
	if template == nil {
		return ""
	}
	pods := "the pods of " + waiter.String()
	inits := len(template.Spec.InitContainers)
	place, isInit := initContainerOf(wait)
	switch reference := wait.Traits.InSpec; {
	case wait.Kind == model.ForAdmission:
		return fmt.Sprintf(`%s gets no pods, and its events say "failed calling webhook"`, waiter)
	case wait.Kind == model.ForExit:
		return pods + " stay NotReady or Running after their work is done"
	case reference && (wait.Target.Kind == "ServiceAccount" || wait.Target.Kind == "PriorityClass"):
		return fmt.Sprintf(`%s gets no pods, and its events say "is forbidden"`, waiter)
	case wait.Target.Kind == "PersistentVolumeClaim" && wait.Container == nil:
		return pods + " stay Pending"
	case reference && slices.Contains(wait.At.Path, "imagePullSecrets"):
		return pods + " show ImagePullBackOff"
	case reference && wait.Container == nil && inits > 0:
		return fmt.Sprintf("%s stay in Init:0/%d with the event FailedMount", pods, inits)
	case reference && wait.Container == nil:
		return pods + " stay in ContainerCreating with the event FailedMount"
	case reference && wait.Evidence.Certain() && isInit:
		return pods + " show Init:CreateContainerConfigError"
	case reference && wait.Evidence.Certain():
		return pods + " show CreateContainerConfigError"
	case isInit:
		return fmt.Sprintf("%s stay in Init:%d/%d or Init:CrashLoopBackOff", pods, place, inits)
	case wait.LongLived:
		return pods + " never become ready, or show CrashLoopBackOff"
	}
	return pods + " keep running, or fail"
}

// initContainerOf returns how many init containers come before the one that waits, if one does.
func initContainerOf(wait model.Wait) (int, bool) {
	i := slices.Index(wait.Container, "initContainers")
	if i < 0 {
		return 0, false
	}
	place, err := strconv.Atoi(wait.Container[i+1])
	return place, err == nil
}
