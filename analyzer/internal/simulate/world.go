package simulate

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

// world is the cluster in one story.
type world struct {
	Config
	history   History
	manifests map[*needs.Release]*deployer.Manifest
	// releases holds the renders that have been applied, the current one first.
	releases []*needs.Release
	manifest *deployer.Manifest

	live map[model.Ref]*instance
	// instances holds every object that was ever applied, in order.
	instances []*instance
	removed   map[model.Ref]*instance
	// given says in which turn a provision was last made.
	given map[*needs.Provision]int

	queue    []*pod
	watchers map[model.Ref][]*pod

	turn int
	// clock counts the steps of all turns.
	clock     int
	operation deployer.Operation
	// pending holds, for each object, the applies of this turn that have yet to happen.
	pending map[*model.Object][]*deployer.Item
	// assumed holds the needs whose stall has been found in this turn.
	assumed map[*needs.Need]bool
	// run is nil while a turn only sets the scene.
	run *model.Run
}

func newWorld(config Config, history History, manifests map[*needs.Release]*deployer.Manifest) *world {
	return &world{
		Config: config, history: history, manifests: manifests,
		live: map[model.Ref]*instance{}, removed: map[model.Ref]*instance{},
		given: map[*needs.Provision]int{}, watchers: map[model.Ref][]*pod{},
	}
}

// play runs a turn, and returns its record if that is wanted.
func (w *world) play(t turn, record bool) *model.Run {
	w.run = nil
	w.expireJobs()
	w.turn++
	w.operation, w.assumed, w.pending = t.operation, map[*needs.Need]bool{}, map[*model.Object][]*deployer.Item{}
	if record {
		w.run = &model.Run{Action: t.action, Deployer: w.Deployer.Title, Bump: t.revision.Bump}
	}
	if t.revision.Needs == nil {
		w.restart()
	} else {
		w.deploy(t)
	}
	if t.mishap != abandoned && t.operation != deployer.Uninstall {
		w.await(w.everything())
	}
	if record {
		w.finishRecord(t)
	}
	return w.run
}

func (w *world) deploy(t turn) {
	release, previous := t.revision.Needs, w.manifest
	if w.manifests[release] == nil {
		w.manifests[release] = w.Deployer.Read(release.Objects)
	}
	if t.operation == deployer.Install {
		previous = nil
	}
	w.manifest = w.manifests[release]
	w.releases = slices.Insert(slices.DeleteFunc(slices.Clone(w.releases), func(r *needs.Release) bool { return r == release }), 0, release)

	steps := w.Deployer.Steps(t.operation, w.Flags, previous, w.manifest)
	for _, step := range steps {
		for i := range step.Items {
			if item := &step.Items[i]; step.Kind == deployer.Apply {
				w.pending[item.Object] = append(w.pending[item.Object], item)
			}
		}
	}
	for _, step := range steps {
		w.clock++
		w.take(step, t.mishap)
		if t.mishap == abandoned && step.Kind == deployer.Apply && slices.ContainsFunc(step.Items, func(item deployer.Item) bool { return !item.Hook }) {
			w.forgetJobs()
			return
		}
	}
}

func (w *world) take(step deployer.Step, m mishap) {
	var targets []target
	for i := range step.Items {
		switch item := &step.Items[i]; step.Kind {
		case deployer.Apply:
			w.pending[item.Object] = w.pending[item.Object][1:]
			w.apply(item)
		case deployer.Delete:
			if m != interrupted || item.Removal.By != model.ByPolicy {
				w.remove(item.Object.Ref, item.Removal)
			}
		case deployer.Await:
			targets = append(targets, w.targetsOf(item)...)
		case deployer.Watch:
			if owner := w.live[item.Object.Ref]; owner != nil && item.Until == model.Bound {
				targets = append(targets, owner.targets(needs.Ready, false)...) // pods are looked at in any case
			}
		}
	}
	// Pods take longer than any apply or delete, so the cluster moves only while the deployer waits.
	if step.Kind == deployer.Await || step.Kind == deployer.Watch {
		w.await(targets)
	}
}

func (w *world) alive() []*instance {
	return slices.DeleteFunc(slices.Clone(w.instances), func(i *instance) bool { return w.live[i.Object.Ref] != i })
}

func (w *world) remove(ref model.Ref, removal model.Removal) {
	if instance := w.live[ref]; instance != nil {
		instance.removal = removal
		w.removed[ref] = instance
		delete(w.live, ref)
		w.record(model.Event{Kind: model.Deleted, Placement: instance.Placement})
		w.wake(ref)
	}
}

// expireJobs lets TTLs act, as they have by the time of the next turn.
func (w *world) expireJobs() {
	for _, instance := range w.alive() {
		if job, ok := instance.Object.API.(*batchv1.Job); ok && job.Spec.TTLSecondsAfterFinished != nil {
			w.remove(instance.Object.Ref, model.Removal{By: model.ByTTL, At: instance.Object.At("spec", "ttlSecondsAfterFinished")})
		}
	}
}

// forgetJobs takes the regular Jobs away before they have done anything.
func (w *world) forgetJobs() {
	for _, instance := range w.alive() {
		if instance.Object.Kind == "Job" && !instance.Hook {
			delete(w.live, instance.Object.Ref)
		}
	}
}

func (w *world) restart() {
	for _, instance := range w.alive() {
		if instance.plan.LongLived && instance.Object.Kind != "Pod" {
			w.startPods(instance)
		}
	}
}
