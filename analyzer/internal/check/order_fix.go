package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/analysis"
	"github.com/waitlint/waitlint/analyzer/internal/fix"
	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/worker"
	"github.com/waitlint/waitlint/analyzer/model"
)

// maxOrderTrials bounds how often one cluster is read and simulated again, to verify fixes.
const maxOrderTrials = 30

// orderTrial verifies a change of order on the edited files, since a patch or an overlay may undo it.
type orderTrial struct {
	*Order
	installs map[string]*pipeline.Install
	known    []analysis.ClusterFinding

	reader *gitops.Reader
	// unknownNames counts those in all clusters, which may share the edited file.
	unknownNames int
	trials       int
}

// addFix gives a finding the first safe change of order, or else the first verified one, in the place of its advice.
func (t *orderTrial) addFix(ctx context.Context, finding *analysis.ClusterFinding, alive worker.Progress) {
	editor := gitops.NewEditor(t.Input.Repository)
	found := false
	for _, change := range editor.Reorders(t.Cluster, finding.Reorders) {
		t.trials++
		if t.trials > maxOrderTrials {
			if !found {
				noteUntried(finding.Fixes)
			}
			return
		}
		alive(t.trials, maxOrderTrials)
		diff, showable := editor.Diff(change.Edits)
		if !showable {
			continue
		}
		change.Diff = diff
		after, readable := t.orderingAfter(ctx, change.Edits)
		if !readable {
			continue
		}
		fix.VerifyOrder(orderingOf(t.Cluster, t.known), after, finding.Finding).Mark(&change)
		if change.Safe || change.Verified && !found {
			finding.Fixes = []model.Fix{change}
			found = true
		}
		if change.Safe {
			return
		}
	}
}

func noteUntried(advice []model.Fix) {
	const format = "it was not tried, since one run tries at most %d changes of order; fix the others and run again"
	for i := range advice {
		advice[i].Costs = append(advice[i].Costs, fmt.Sprintf(format, maxOrderTrials))
	}
}

func orderingOf(cluster gitops.Cluster, findings []analysis.ClusterFinding) fix.Ordering {
	var ordering fix.Ordering
	for _, unit := range cluster.Units {
		ordering.Releases = append(ordering.Releases, unit.Release)
	}
	for _, finding := range findings {
		ordering.Findings = append(ordering.Findings, finding.Finding)
	}
	return ordering
}

// orderingAfter reads and simulates the cluster with the edits made. It returns false if they break a declaration.
func (t *orderTrial) orderingAfter(ctx context.Context, edits []model.Edit) (fix.Ordering, bool) {
	if t.reader == nil {
		t.reader = gitops.NewReader(t.Input)
		t.unknownNames = unknownNames(t.reader.Read(ctx))
	}
	reading := t.reader.Edited(edits).Read(ctx)
	at := slices.IndexFunc(reading.Clusters, func(c gitops.Cluster) bool {
		return c.Name == t.Cluster.Name && c.Units[0].Key == t.Cluster.Units[0].Key
	})
	if at < 0 || unknownNames(reading) > t.unknownNames || declared(reading.Clusters[at]) != declared(t.Cluster) {
		return fix.Ordering{}, false
	}
	edited := reading.Clusters[at]
	result, err := analysis.AnalyzeCluster(members(edited.Units, t.installsOf(ctx, edited)), analysis.ClusterOptions{Brief: true})
	if err != nil {
		return fix.Ordering{}, false
	}
	return orderingOf(edited, result.Findings), true
}

// installsOf renders those units again whose wait an edit has switched on.
func (t *orderTrial) installsOf(ctx context.Context, edited gitops.Cluster) map[string]*pipeline.Install {
	installs := map[string]*pipeline.Install{}
	now := map[string]*gitops.Unit{}
	for _, u := range edited.Units {
		now[u.Key] = u
	}
	for i, before := range t.Cluster.Units {
		after := now[before.Key]
		installs[before.Key] = t.installs[before.Key]
		if installs[before.Key] == nil || after == nil || after.AwaitsPods() == before.AwaitsPods() {
			continue
		}
		alone := Order{Plain: t.Plain, cache: t.cache, Cluster: gitops.Cluster{Units: []*gitops.Unit{after}, Existing: edited.Existing}}
		if request, hasChart := t.Charts[i]; hasChart {
			request.Declared = &Declared{Repository: request.Declared.Repository, Helm: *after.Helm}
			alone.Charts = map[int]Request{0: request}
		}
		installs[before.Key], _ = alone.render(ctx, 0)
	}
	return installs
}

func unknownNames(reading gitops.Reading) int {
	count := 0
	for _, cluster := range reading.Clusters {
		for _, u := range cluster.Units {
			for _, order := range u.After {
				if order.On == model.NoRelease {
					count++
				}
			}
		}
	}
	return count
}

// declared counts the units that are no gates, and are whole.
func declared(cluster gitops.Cluster) int {
	return len(slices.DeleteFunc(slices.Clone(cluster.Units), func(u *gitops.Unit) bool { return u.Kind == "" || u.Broken != "" }))
}
