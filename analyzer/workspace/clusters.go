package workspace

import (
	"context"
	"errors"
	"math"
	"os"
	"path"
	"slices"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/analysis"
	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/internal/worker"
	"github.com/waitlint/waitlint/analyzer/model"
)

// cluster is the work on the releases that are deployed under one order.
type cluster struct {
	gitops.Cluster
	input gitops.Input
	// targets holds one for each unit, and chosen says which are asked for.
	targets []target
	chosen  []bool

	ordered bool
	result  *analysis.ClusterResult
}

func (w *Workspace) newCluster(input gitops.Input, read gitops.Cluster) *cluster {
	c := &cluster{Cluster: read, input: input, chosen: make([]bool, len(read.Units))}
	for _, u := range read.Units {
		c.targets = append(c.targets, w.releaseTarget(input.Repository, read.Name, u))
	}
	return c
}

func (c *cluster) hasAnyToCheck() bool {
	return slices.ContainsFunc(c.Units, func(u *gitops.Unit) bool { return u.Selected && (u.Listed() || u.OrdersPlainObjects()) })
}

// changeSet holds changed files. The zero value stands for no choice by changes at all.
type changeSet struct {
	files []string
	// paths holds them, and the folders above them, from the repository's root.
	paths   map[string]bool
	deletes bool
	charts  map[string]bool
}

func newChangeSet(root string, files []string) changeSet {
	set := changeSet{files: files, paths: map[string]bool{}, charts: map[string]bool{}}
	for _, file := range files {
		for name := repo.Relative(root, file); !set.paths[name]; name = path.Dir(name) {
			set.paths[name] = true
		}
		_, err := os.Lstat(file)
		set.deletes = set.deletes || err != nil
	}
	return set
}

func (s changeSet) all() bool { return s.paths == nil }

func (s changeSet) touches(t target) bool {
	if s.all() || slices.ContainsFunc(t.Declared.Inputs, func(name string) bool { return s.paths[name] }) {
		return true
	}
	if t.Declared.Helm == nil || t.Declared.Helm.Chart.Path == "" {
		return false
	}
	if _, known := s.charts[t.Real]; !known {
		s.charts[t.Real] = t.Touched(s.files)
	}
	return s.charts[t.Real]
}

// choose marks the units that are asked for, and reports whether the cluster's order has to be checked.
// A deleted file is no unit's input any more, but others may depend on what it declared.
func (c *cluster) choose(changed changeSet) bool {
	selected := false
	for i, u := range c.Units {
		c.chosen[i] = u.Selected && changed.touches(c.targets[i])
		c.targets[i].asked = !changed.all() && c.chosen[i]
		selected = selected || u.Selected
	}
	return slices.Contains(c.chosen, true) || selected && (changed.deletes || c.LostNames())
}

// compareNames tells the cluster what it had at the base, where it is the one with the same name, or an entry in common.
func (c *cluster) compareNames(base []*cluster) {
	for _, earlier := range base {
		if earlier.Name == c.Name || c.SharesEntryWith(earlier.Cluster) {
			c.CompareNames(earlier.Cluster)
		}
	}
}

// chosenTargets adds those with a finding that concerns a chosen unit.
func (c *cluster) chosenTargets() []target {
	shown := make([]bool, len(c.Units))
	for i, u := range c.Units {
		shown[i] = c.chosen[i] && u.Listed()
	}
	if c.result != nil {
		for _, finding := range c.result.Findings {
			// The name that a release lacks may be one that the change took away.
			dangling := len(finding.Reorders) == 0 && !finding.Cycle && c.Units[finding.Members[0]].Selected
			if dangling || slices.ContainsFunc(finding.Members, func(i int) bool { return c.chosen[i] }) {
				shown[c.ownerOf(finding)] = true
			}
		}
	}
	var targets []target
	for i, t := range c.targets {
		if shown[i] {
			targets = append(targets, t)
		}
	}
	return targets
}

// ownerOf returns the unit in whose entry a finding stands: the first Helm release that it names or
// holds back, if there is one.
func (c *cluster) ownerOf(finding analysis.ClusterFinding) int {
	for _, i := range finding.Members {
		if parts := c.Units[i].Parts; len(parts) > 0 {
			return parts[0]
		} else if c.Units[i].Listed() {
			return i
		}
	}
	for i, u := range c.Units {
		if u.Helm != nil && slices.ContainsFunc(finding.Members, func(member int) bool { return c.applies(member, i) }) {
			return i
		}
	}
	return finding.Members[0]
}

// applies reports whether one unit applies another, directly or through others.
func (c *cluster) applies(parent, child int) bool {
	return slices.ContainsFunc(c.Units[child].After, func(order model.Order) bool {
		return order.Kind == model.AppliedBy && (order.On == parent || c.applies(parent, order.On))
	})
}

// checkOrder simulates a cluster's releases together, once.
func (w *Workspace) checkOrder(ctx context.Context, c *cluster, verifyFixes bool) {
	if c.ordered {
		return
	}
	c.ordered = true
	order := &check.Order{
		Input:       c.input,
		Cluster:     c.Cluster,
		Charts:      w.chartsOf(ctx, c),
		Plain:       &check.Request{Release: w.releaseOf(target{}, w.stored), Knowledge: w.stored.knowledge},
		Unreadable:  map[int]bool{},
		VerifyFixes: verifyFixes,
	}
	// A chart that breaks a limit is left out, and fails in its own entry.
	const mostLeftOut = 5
	response, reached, err := w.askOrder(ctx, order)
	for err != nil && ctx.Err() == nil && reached < len(c.Units) && len(order.Unreadable) < mostLeftOut {
		order.Unreadable[reached] = true
		response, reached, err = w.askOrder(ctx, order)
	}
	if err != nil {
		// The releases are still checked one by one.
		failure := &gitops.Unit{Key: c.Name, Broken: "the order of its releases: " + w.options.Limits.explain(err).Message}
		failure.At.File = c.Units[0].At.File
		c.Units = append(c.Units, failure)
		c.chosen = append(c.chosen, true)
		c.targets = append(c.targets, w.releaseTarget(c.input.Repository, c.Name, failure))
		return
	}
	c.result = response.Cluster
	for i, supplied := range c.result.Supplied {
		c.targets[i].Declared.supplied = supplied
	}
	for _, finding := range c.result.Findings {
		owner := c.targets[c.ownerOf(finding)].Declared
		owner.order = append(owner.order, finding.Finding)
	}
}

func (w *Workspace) chartsOf(ctx context.Context, c *cluster) map[int]check.Request {
	analyses := make([]*job, len(c.targets))
	for i, t := range c.targets {
		analyses[i] = &job{target: t}
	}
	w.fetchCharts(ctx, analyses)
	requests := map[int]check.Request{}
	for i, a := range analyses {
		if w.prepare(ctx, a, Task{}) != nil || !a.pending() {
			continue
		}
		a.Request.Timeout = w.options.Limits.Timeout
		if !w.options.Fetch.Online || w.fetchDependencies(ctx, &a.Request) == nil {
			requests[i] = a.Request
		}
	}
	return requests
}

// askOrder gives each unit the time of a chart, and returns the one that the worker got to.
func (w *Workspace) askOrder(ctx context.Context, order *check.Order) (response check.Response, reached int, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := w.options.Limits.Timeout
	watchdog := time.AfterFunc(limit, func() { cancel(worker.ErrTimeout) })
	defer watchdog.Stop()
	meter := w.options.NewMeter("ordering", 1)
	defer meter.Clear()
	meter.Begin(order.Cluster.Name)
	const endless = time.Duration(math.MaxInt64 / 2)
	request := check.Request{Order: order, Group: releasesGroup, Timeout: endless}
	response, err = w.pool.Do(ctx, request, endless, func(done, total int) {
		reached = done
		if done < total {
			watchdog.Reset(limit)
		} else {
			watchdog.Reset(readingSlack * limit)
		}
	})
	if err == nil && response.Error != "" {
		err = errors.New(response.Error)
	}
	return response, reached, err
}
