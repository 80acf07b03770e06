package deployer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/spelling"
	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	helmHook     = "helm.sh/hook"
	helmWeight   = "helm.sh/hook-weight"
	helmPolicy   = "helm.sh/hook-delete-policy"
	helmResource = "helm.sh/resource-policy"
	argoHook     = "argocd.argoproj.io/hook"
	argoWave     = "argocd.argoproj.io/sync-wave"
	argoPolicy   = "argocd.argoproj.io/hook-delete-policy"
	argoOptions  = "argocd.argoproj.io/sync-options"
)

const testEvent = "test"

// role is what an object's annotations mean to a deployer.
type role struct {
	object *model.Object
	// hook is false for a regular object, which has an event only if Argo CD moves it to another phase.
	// A hook with no events is never applied.
	hook   bool
	events []string
	weight int
	// replaced and deleted are the policies before-hook-creation and hook-succeeded.
	replaced, deleted bool
	// forced objects get past an update that the API refuses.
	forced bool
	// kept objects outlast an uninstall, and unpruned ones a revision that lacks them.
	kept, unpruned bool
	// unchecked objects are left out of a dry run while their kind is not served.
	unchecked bool
	// eventKey, weightKey and policyKey are the annotations that were read.
	eventKey, weightKey, policyKey string
}

type roleReader struct {
	// syncOptions and runsTests come from the declaration of the release.
	syncOptions []string
	runsTests   bool
	object      *model.Object
	// annotations are the object's own, unless the deployer looks only at the List around it.
	annotations map[string]string
	mistakes    []model.AnnotationMistake
}

func (r *roleReader) list(key string) ([]string, bool) {
	value, ok := r.annotations[key]
	items := strings.Split(value, ",")
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return items, ok
}

func (r *roleReader) noteMistake(mistake model.Mistake, key, value string, valid []string) {
	const mostEdits = 3
	nearest, _ := spelling.Within(mostEdits, value, valid)
	noted := model.AnnotationMistake{Mistake: mistake, At: r.object.AtAnnotation(key), Value: value, Nearest: nearest}
	r.mistakes = append(r.mistakes, noted)
}

var helmEvents = []string{
	"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-rollback", "post-rollback",
	"pre-delete", "post-delete", "test", "test-success",
}

// argoPhases maps Helm's events to the phases in which Argo CD runs them: sync/hook/helm/type.go.
var argoPhases = map[string]string{
	"pre-install":  preSync,
	"pre-upgrade":  preSync,
	"post-install": postSync,
	"post-upgrade": postSync,
	"pre-delete":   "PreDelete",
	"post-delete":  "PostDelete",
}

// helmRole follows pkg/releaseutil/manifest_sorter.go and pkg/action/hooks.go.
func helmRole(r *roleReader) role {
	result := role{object: r.object, eventKey: helmHook, weightKey: helmWeight, policyKey: helmPolicy}
	keeps := func() bool { return strings.EqualFold(strings.TrimSpace(r.annotations[helmResource]), "keep") }
	result.unpruned = keeps()
	if list := r.object.List; list != nil {
		if event, meant := r.annotations[helmHook]; meant && list.Annotations[helmHook] == "" {
			r.noteMistake(model.InList, helmHook, event, nil)
		}
		r.annotations = list.Annotations
	}
	result.kept = keeps()
	events, isHook := r.list(helmHook)
	result.hook = isHook
	if !isHook {
		return result
	}
	for _, event := range events {
		event = strings.ToLower(event)
		if !slices.Contains(helmEvents, event) {
			r.noteMistake(model.UnknownEvent, helmHook, event, helmEvents)
			return role{object: r.object, hook: true}
		}
		if !strings.HasPrefix(event, "test") {
			result.events = append(result.events, event)
		} else if r.runsTests {
			result.events = append(result.events, testEvent)
		}
	}
	if len(result.events) == 0 {
		return result // it is a test, and the deployer runs none
	}
	if weight, ok := r.annotations[helmWeight]; ok {
		var err error
		result.weight, err = strconv.Atoi(weight)
		if err != nil {
			result.weight = 0
			r.noteMistake(model.UnreadableWeight, helmWeight, weight, nil)
		}
	}
	for _, key := range r.object.Untyped {
		if strings.HasPrefix(key, helmHook) {
			r.noteMistake(model.UnquotedValue, key, r.object.Annotations[key], nil)
		}
	}
	r.readHelmPolicies(&result)
	return result
}

func (r *roleReader) readHelmPolicies(result *role) {
	valid := []string{"before-hook-creation", "hook-succeeded", "hook-failed"}
	policies, stated := r.list(helmPolicy)
	for i, policy := range policies {
		policies[i] = strings.ToLower(policy)
	}
	result.replaced = !stated || slices.Contains(policies, valid[0])
	result.deleted = slices.Contains(policies, valid[1])
	mistake := model.UnknownPolicy
	if result.replaced {
		mistake = model.SparePolicy
	}
	// With both policies, the hook is cleared away whatever another word was meant to say.
	isCleared := result.replaced && result.deleted
	for _, policy := range policies {
		// A trailing comma is harmless.
		if stated && !isCleared && !slices.Contains(valid, policy) && (policy != "" || len(policies) == 1) {
			r.noteMistake(mistake, helmPolicy, policy, valid)
		}
	}
	if r.object.Kind == "CustomResourceDefinition" {
		result.replaced = false
		result.deleted = false
	}
	if r.object.GenerateName && (result.replaced || result.deleted) {
		at := r.object.At("metadata", "generateName")
		r.mistakes = append(r.mistakes, model.AnnotationMistake{Mistake: model.Nameless, At: at})
	}
}

// argoRole follows sync/hook and sync/syncwaves of Argo CD's gitops-engine.
func argoRole(r *roleReader) role {
	result := role{object: r.object, eventKey: argoHook, weightKey: argoWave, policyKey: argoPolicy}
	options, _ := r.list(argoOptions)
	// The object's own value of an option overrides the Application's.
	set := func(option string) bool {
		name, _, _ := strings.Cut(option, "=")
		if slices.ContainsFunc(options, func(own string) bool { return strings.HasPrefix(own, name+"=") }) {
			return slices.Contains(options, option)
		}
		return slices.Contains(r.syncOptions, option)
	}
	result.kept = set("Delete=false") || r.annotations[helmResource] == "keep"
	result.unpruned = set("Prune=false")
	result.unchecked = set("SkipDryRunOnMissingResource=true")
	var err error
	result.weight, err = strconv.Atoi(r.object.Annotations[argoWave])
	if err != nil {
		result.weight, _ = strconv.Atoi(r.object.Annotations[helmWeight])
		result.weightKey = helmWeight
	}
	r.readArgoEvents(&result)
	if !result.hook {
		// A forced apply recreates what the API refuses to patch, unless it is made on the server.
		result.forced = set("Force=true") && (set("Replace=true") || !set("ServerSideApply=true"))
		result.replaced = result.forced && (set("Replace=true") || r.object.Kind == "Job")
		return result
	}
	own, _ := r.list(argoPolicy)
	helm, _ := r.list(helmPolicy)
	has := func(argoName, helmName string) bool {
		return slices.Contains(own, argoName) || slices.Contains(helm, helmName)
	}
	result.deleted = has("HookSucceeded", "hook-succeeded")
	hasOtherPolicy := result.deleted || has("HookFailed", "hook-failed")
	result.replaced = has("BeforeHookCreation", "before-hook-creation") || !hasOtherPolicy
	if !slices.Contains(own, "HookSucceeded") {
		result.policyKey = helmPolicy
	}
	return result
}

func (r *roleReader) readArgoEvents(result *role) {
	valid := []string{"PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete", "Skip"}
	own, stated := r.list(argoHook)
	isUnknown := func(event string) bool { return !slices.Contains(valid, event) }
	result.events = slices.DeleteFunc(slices.Clone(own), isUnknown)
	helm, isHelmHook := r.list(helmHook)
	// Argo CD still applies Helm 2's crd-install objects, as regular ones.
	isHelmHook = isHelmHook && r.object.Annotations[helmHook] != "crd-install"
	result.hook = stated || isHelmHook
	if len(result.events) > 0 {
		// A deletion looks at both annotations: isHookOfType in controller/hook.go.
		for _, event := range helm {
			if strings.HasSuffix(event, "-delete") && argoPhases[event] != "" {
				result.events = lists.AppendNew(result.events, argoPhases[event])
			}
		}
		return
	}
	if stated && !isHelmHook {
		r.noteMistake(model.UnknownEvent, argoHook, own[0], valid)
	}
	result.eventKey = helmHook
	for _, event := range helm {
		phase := argoPhases[event]
		if phase != "" && !slices.Contains(result.events, phase) {
			result.events = append(result.events, phase)
		}
	}
}

// describe says what a hook is in one of its events.
func (r role) describe(event string) string {
	isArgoPhase := !slices.Contains(helmEvents, event)
	if r.eventKey == helmHook && isArgoPhase {
		stated := strings.Fields(strings.ReplaceAll(r.object.Annotations[helmHook], ",", " "))
		return fmt.Sprintf("a %s hook (%s in Argo CD)", strings.Join(stated, " and "), event)
	}
	return "a " + event + " hook"
}
