package render

import (
	"bytes"
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
)

// execution is one run of Helm's engine. It may start before its cluster is known, and then pauses at its
// first lookup. It serves every render of the same revision whose cluster answers its lookups alike.
type execution struct {
	host *host
	// cluster is set once hasCluster is closed.
	cluster    *cluster
	giveOnce   sync.Once
	hasCluster chan struct{}

	// The rest is the engine's own until done is closed.
	done      chan struct{}
	questions []question
	asked     map[question]bool
	printed   map[string]string
	err       error
}

// executionKey holds all that the engine's output depends on, besides a preparation and the answers to lookups.
type executionKey struct {
	release, namespace, apiVersions    string
	number, bump                       int
	seed                               uint64
	isUpgrade, keepsApplication, notes bool
	discovery                          Discovery
}

func (r *Renderer) executionKey(revision Revision) executionKey {
	return executionKey{
		release: r.config.ReleaseName, namespace: r.config.Namespace,
		apiVersions: fmt.Sprintf("%q %q", r.config.APIVersions, definedAPIs(revision.Served)),
		number:      revision.Number, bump: revision.Bump, seed: revision.Seed, discovery: revision.Discovery,
		isUpgrade: revision.IsUpgrade, keepsApplication: revision.KeepsApplication, notes: revision.Notes,
	}
}

// Anticipate starts on a revision that Render will probably be asked for, so that it overlaps the render before it.
// Its Cluster need not be known yet. If the rest turns out otherwise, the work is lost and nothing else. It stops with ctx.
func (r *Renderer) Anticipate(ctx context.Context, revision Revision) {
	if !r.OfManifests() {
		r.executionOf(ctx, revision)
	}
}

// MayDefineKinds reports whether a template may print a definition. That would change the capabilities
// of the later revisions, so those cannot be anticipated.
func (r *Renderer) MayDefineKinds() bool {
	return slices.ContainsFunc(r.templates.list, func(t *Template) bool {
		return t.prints() && bytes.Contains(t.File.Data, []byte(kube.DefinitionKind))
	})
}

// executionOf returns the first execution of a revision, and starts it if there is none.
func (r *Renderer) executionOf(ctx context.Context, revision Revision) *execution {
	e := newExecution(r.newHost(ctx, revision))
	if known, isKnown := r.executions.LoadOrStore(r.executionKey(revision), e); isKnown {
		e, _ = known.(*execution)
		return e
	}
	go e.run(r, revision, r.engineChart)
	return e
}

// executed returns an execution of a revision that has ended. Its error is that of ctx.
func (r *Renderer) executed(ctx context.Context, revision Revision) (*execution, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	own := r.clusterAt(revision)
	e := r.executionOf(ctx, revision)
	if err := e.finish(ctx, own); err != nil {
		return nil, err
	}
	if e.serves(own) {
		return e, nil
	}
	e = newExecution(r.newHost(ctx, revision))
	go e.run(r, revision, r.engineChart)
	return e, e.finish(ctx, own)
}

func newExecution(h *host) *execution {
	return &execution{host: h, hasCluster: make(chan struct{}), done: make(chan struct{}), asked: map[question]bool{}}
}

// run needs a goroutine of its own, since the engine cannot be interrupted.
func (e *execution) run(r *Renderer, revision Revision, chartAt func(Revision) *chart.Chart) {
	defer close(e.done)
	top := chartAt(revision)
	top.Metadata = r.metadata(revision)
	e.printed, e.err = engine.RenderWithClientProvider(top, r.renderValues(revision), newProvider(e))
	for _, text := range e.printed {
		r.chart.Keeps(len(text))
	}
}

// finish gives the execution a cluster, unless it has one, and waits for its end.
func (e *execution) finish(ctx context.Context, own *cluster) error {
	e.giveOnce.Do(func() {
		e.cluster = own
		close(e.hasCluster)
	})
	select {
	case <-e.done:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// serves reports whether the engine would have printed the same over another cluster.
func (e *execution) serves(other *cluster) bool {
	wasStopped := e.err != nil && e.host.ctx.Err() != nil
	differs := func(q question) bool { return !reflect.DeepEqual(e.cluster.answer(q), other.answer(q)) }
	return !wasStopped && (e.cluster == other || !slices.ContainsFunc(e.questions, differs))
}

// ask answers a lookup, once the cluster is known.
func (e *execution) ask(q question) answer {
	select {
	case <-e.hasCluster:
	case <-e.host.ctx.Done():
		return answer{err: e.host.ctx.Err()}
	}
	if !e.asked[q] {
		e.asked[q] = true
		e.questions = append(e.questions, q)
	}
	return e.cluster.answer(q)
}
