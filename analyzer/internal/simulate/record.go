package simulate

import (
	"maps"
	"slices"
	"sync"

	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

func (w *world) record(event model.Event) {
	if w.run != nil {
		w.run.Timeline = append(w.run.Timeline, event)
	}
}

func (w *world) finishRecord(t turn) {
	w.run.Find = w.releases[0].Find
	if t.revision.Needs != nil {
		w.run.Command = w.Deployer.Command(t.operation)
		w.run.WaitFlag = w.Deployer.WaitFlag()
		w.run.AnnotationMistakes = w.manifest.AnnotationMistakes
		w.run.LookupIsBlind = w.Deployer.RendersAsInstall
		w.run.Repeats = w.Deployer.Repeats(t.operation, w.manifest)
	}
	// Later turns move the world on, so the view keeps what it needs of this one.
	then := &world{releases: w.releases, live: maps.Clone(w.live)}
	instances := slices.DeleteFunc(slices.Clone(w.instances), func(i *instance) bool { return i.turn != w.turn && i.gone })
	w.run.Waits = sync.OnceValue(func() []model.Wait {
		var waits []model.Wait
		for _, instance := range instances {
			p := &pod{owner: instance, plan: instance.plan}
			for _, need := range instance.plan.Needs() {
				waits = append(waits, then.view(p, need))
			}
		}
		return waits
	})
}

// view shows a need as rules see it.
func (w *world) view(p *pod, need *needs.Need) model.Wait {
	key := need.Key()
	wait := model.Wait{
		Kind: key.Kind, Traits: need.Traits().WaitTraits, Target: need.Target, Detail: key.Selector + key.Part,
		Waiter: p.owner.Placement, Who: need.Who, What: need.Describe(), At: need.At,
		Explicit: need.Explicit, Evidence: need.Evidence, Heuristic: need.Heuristic,
		SkippedIfAbsent: need.SkippedIfAbsent, LongLived: p.plan.LongLived, Container: need.Container, Port: need.Port(),
	}
	if len(need.While) > 0 {
		wait.Target = need.While[0].Ref
	}
	if need == p.plan.Order {
		wait.On = []*model.Object{p.owner.Object}
		return wait
	}
	var absent []*model.Object
	seen := map[model.Ref]bool{}
	for provider := range w.providers(need) {
		if provider.Evidence >= model.Indicated && !seen[provider.Object.Ref] {
			seen[provider.Object.Ref] = true
			if w.live[provider.Object.Ref] != nil {
				wait.On = append(wait.On, provider.Object)
			} else {
				absent = append(absent, provider.Object)
			}
		}
	}
	wait.On = append(wait.On, absent...)
	return wait
}

// longestShown bounds the path that a stall shows, where a shorter one exists.
const longestShown = 3

func (w *world) newStall() model.Stall {
	return model.Stall{Evidence: w.Floor}
}

func (g *blockage) stall(c cause) model.Stall {
	w := g.world
	back := walkBack(c.roots)
	stall := w.newStall()
	var start *node
	seen := map[*model.Object]bool{}
	awaited := map[*model.Object]bool{}
	for _, n := range back.order {
		if object := n.pod.owner.Object; !seen[object] {
			seen[object] = true
			stall.Blocked = append(stall.Blocked, object)
		}
		if len(n.targets) == 0 {
			continue
		}
		awaited[n.pod.owner.Object] = true
		// A longer path shows how the fault spreads.
		if start == nil || back.depth[n] > back.depth[start] && back.depth[n] <= longestShown && !n.isOrder() && c.loop == nil {
			start = n
		}
	}
	if start != nil && start.targets[0].awaited {
		stall.Awaited = &start.pod.owner.Placement
		stall.AlsoAwaited = len(awaited) - 1
	}
	path := c.loop
	if c.loop == nil {
		for n := start; n != nil; n = back.toward[n] {
			path = append(path, n)
		}
	}
	if len(path) == 0 {
		path = c.roots[:1]
	}
	for _, n := range path {
		stall.Waits = append(stall.Waits, w.view(n.pod, n.need))
		restOn(&stall, n.need.Heuristic)
		// Such a need is simulated at any floor, so the floor alone does not say how sure the stall is.
		if n.need.Traits().MetByRemoval {
			stall.Evidence = min(stall.Evidence, n.need.Evidence)
		}
	}
	if c.loop != nil {
		stall.Cause = model.Loop
	} else {
		w.explain(&stall, path[len(path)-1])
	}
	return stall
}

func (n *node) isOrder() bool { return n.need == n.pod.plan.Order }

// explain says why the provider of the root need is not there.
func (w *world) explain(stall *model.Stall, root *node) {
	if root.need.Traits().MetByRemoval {
		w.explainHold(stall, w.holding(root.pod, root.need))
		return
	}
	stall.Cause = model.Missing
	absence, missing := w.absenceAt(root)
	if root.absent == nil || missing {
		stall.Outdated = root.absent != nil
		stall.Reason = absence.Why
		stall.Nearest = absence.Nearest
		restOn(stall, string(absence.By))
		stall.Related = absence.Related
		stall.Unfilled = absence.Unfilled
		for _, s := range absence.Switches {
			stall.Switches = append(stall.Switches, s.Path)
		}
		return
	}
	object := w.lacking(*root.absent)
	restOn(stall, root.absent.Heuristic)
	if provision := root.absent.Gives; provision != nil {
		stall.Provision = &model.Link{Message: provision.What, At: provision.At}
	}
	stall.Outdated = w.isOutdated(root)
	pending := w.pending[object]
	removed := w.removed[object.Ref]
	switch {
	case len(pending) > 0:
		stall.Cause = model.Later
		stall.Provider = &pending[0].Placement
	case removed != nil && w.live[object.Ref] == nil && !root.absent.Outlasts():
		stall.Cause = model.Removed
		stall.Provider = &removed.Placement
		stall.Removal = &removed.removal
	default:
		placement := w.manifest.Placement(object)
		stall.Provider = &placement
	}
}

// isOutdated reports whether the absent provider of a need is in the cluster after all, in a revision that does not meet it.
func (w *world) isOutdated(root *node) bool {
	live := w.live[root.absent.Object.Ref]
	return live != nil && root.absent.Gives == nil && !live.meets(root.need)
}

// absenceAt judges a need that the waiter's own render cannot meet. A provider in an earlier render explains
// the stall better, unless it has been overwritten.
func (w *world) absenceAt(root *node) (needs.Absence, bool) {
	release := root.pod.owner.release
	if root.absent != nil && (!w.isOutdated(root) || len(release.Providers(root.need)) > 0) {
		return needs.Absence{}, false
	}
	return release.Missing(root.need)
}

func restOn(stall *model.Stall, heuristic string) {
	if heuristic != "" && !slices.Contains(stall.Heuristics, heuristic) {
		stall.Heuristics = append(stall.Heuristics, heuristic)
	}
}
