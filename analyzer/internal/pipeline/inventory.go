package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Inventory says what the analysis saw.
func (a *Analysis) Inventory() *model.Inventory {
	tally := inventoryBuilder{
		objects:    map[model.Ref]bool{},
		waits:      map[waitKey]bool{},
		provisions: map[provisionKey]bool{},
		assumed:    map[string]bool{},
	}
	for _, c := range a.Cases {
		if !c.chart.IsRendered() {
			tally.Values = append(tally.Values, c.Values.Name)
		}
		tally.KubeVersion = c.renderer.FittedKubeVersion()
		tally.Downloads = lists.AppendNew(tally.Downloads, c.renderer.Downloads()...)
		tally.addObjects(c)
		tally.addRuns(c)
	}
	// What a finding names as missing is not assumed to exist.
	for _, problem := range a.Problems {
		if stall := problem.Occurrences[0].Stall; stall != nil && stall.Cause == model.Missing {
			delete(tally.assumed, stall.Root().Target.String())
		}
	}
	slices.SortFunc(tally.Actions, func(a, b model.Action) int { return actionRank(a) - actionRank(b) })
	tally.IdleTemplates = a.idleTemplates()
	tally.Objects = len(tally.objects)
	tally.Waits = len(tally.WaitList)
	tally.Assumed = slices.Sorted(maps.Keys(tally.assumed))
	return &tally.Inventory
}

// idleTemplates returns those that render nothing in any install or upgrade.
func (a *Analysis) idleTemplates() []string {
	var idle [][]string
	for _, c := range a.Cases {
		for _, r := range c.renders {
			if r.isUnderTest() {
				idle = append(idle, r.IdleTemplates())
			}
		}
	}
	return lists.Common(idle)
}

// inventoryBuilder counts each thing once, however many renders and runs have it.
type inventoryBuilder struct {
	model.Inventory
	objects    map[model.Ref]bool
	waits      map[waitKey]bool
	provisions map[provisionKey]bool
	assumed    map[string]bool
}

type provisionKey struct {
	provider model.Ref
	needs.ProvisionKey
}

type waitKey struct {
	waiter, target model.Ref
	who, detail    string
	kind           model.WaitKind
}

func (b *inventoryBuilder) addObjects(c *Case) {
	unselected := slices.DeleteFunc(deployer.All(), func(d *deployer.Deployer) bool {
		return d.AnnotationPrefix == "" ||
			slices.ContainsFunc(c.config.Deployers, func(selected *deployer.Deployer) bool { return selected.Name == d.Name })
	})
	for _, r := range c.renders {
		if !r.isUnderTest() {
			continue
		}
		for _, object := range r.Objects {
			ref := c.StableRef(object.Ref)
			b.objects[ref] = true
			b.addCuts(ref, r.needs.Plan(object).Cuts())
			b.addProvisions(ref, r.needs.Plan(object))
			for key := range object.Annotations {
				for _, d := range unselected {
					if strings.HasPrefix(key, d.AnnotationPrefix) {
						b.Unselected = lists.AppendNew(b.Unselected, d.Name)
					}
				}
			}
		}
	}
}

func (b *inventoryBuilder) addCuts(object model.Ref, cuts needs.Cuts) {
	add := func(format string, args ...any) {
		b.Limits = lists.AppendNew(b.Limits, object.String()+": "+fmt.Sprintf(format, args...))
	}
	if cuts.Ordinals {
		add("only its first %d pods were simulated one by one", needs.MaxOrdinals)
	}
	if cuts.Unresolved {
		add("only %d of the waits that were not understood are listed", needs.MaxUnresolved)
	}
	for _, file := range cuts.Files {
		add("only the first %d KiB of %s were searched for settings", guess.MaxConfiguration>>10, file)
	}
}

// addProvisions leaves out what is merely possible, which any unknown program is taken to provide.
func (b *inventoryBuilder) addProvisions(provider model.Ref, plan *needs.Plan) {
	for _, milestone := range plan.Milestones {
		provision := milestone.Gives
		if provision == nil || provision.Speculative || provision.Evidence < model.Indicated {
			continue
		}
		key := provisionKey{provider, provision.Key()}
		if b.provisions[key] {
			continue
		}
		b.provisions[key] = true
		message := describeProvision(provision)
		if !provision.Evidence.Certain() {
			message += " (inferred)"
		}
		b.ProvisionList = append(b.ProvisionList, model.SeenProvision{Object: plan.Object.String(), Message: message})
	}
}

func describeProvision(provision *needs.Provision) string {
	switch {
	case provision.Stops != nil:
		return "scales a workload to zero"
	case provision.Deletes != nil && provision.Deletes.Target.Name == "":
		return "deletes objects of the kind " + provision.Deletes.Target.Kind
	case provision.Deletes != nil:
		return "deletes " + provision.Deletes.Target.String()
	}
	return provision.What
}

func (b *inventoryBuilder) addRuns(c *Case) {
	for i, d := range c.config.Deployers {
		b.Deployers = lists.AppendNew(b.Deployers, d.Name)
		read := map[model.Action]bool{}
		for _, run := range c.Runs[d] {
			b.Actions = lists.AppendNew(b.Actions, run.Action)
			// A restart and a retry repeat the waits of other actions, and so do the other deployers.
			repeats := len(read) > 0 && (run.Action == model.Restart || run.Action == model.Retry)
			if i == 0 && !read[run.Action] && !repeats {
				read[run.Action] = true
				for _, wait := range run.Waits() {
					b.addWait(c, wait)
				}
			}
		}
	}
}

func (b *inventoryBuilder) addWait(c *Case, wait model.Wait) {
	named := wait.Target.Name != "" && wait.Target != wait.Waiter.Object.Ref
	if named && wait.Traits.AssumesTarget && len(wait.On) == 0 && !wait.SkippedIfAbsent && wait.Evidence >= model.Indicated {
		b.assumed[wait.Target.String()] = true
	}
	key := waitKey{waiter: c.StableRef(wait.Waiter.Object.Ref), target: c.StableRef(wait.Target), who: wait.Who}
	if !named {
		key.kind = wait.Kind
		key.detail = wait.Detail
	}
	if b.waits[key] || !wait.Traits.Counted {
		return
	}
	b.waits[key] = true
	understood := wait.Kind != model.ForUnknown
	message := join([]string{wait.Who, wait.What}, " ")
	if !understood {
		b.Unresolved++
	} else if !wait.Evidence.Certain() {
		message += " (inferred)"
	}
	b.WaitList = append(b.WaitList, model.SeenWait{Object: wait.Waiter.Object.String(), Message: message, Understood: understood})
}
