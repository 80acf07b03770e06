// Package render turns a chart and its values into the objects of a release, with Helm's engine.
package render

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/model"
)

// The values that empty fields of Config take.
const (
	DefaultReleaseName = "release-name"
	DefaultNamespace   = "default"
	// DefaultKubeVersion is the version of the Kubernetes client libraries.
	DefaultKubeVersion = "1.37.0"
)

// Config holds what stays the same through the revisions of a release.
type Config struct {
	ReleaseName, Namespace, KubeVersion string
	APIVersions                         []string
	Values                              Values
	Helm                                Helm
	// SkipSchemaValidation is Helm's flag of that name.
	SkipSchemaValidation bool
	// PostRender may be nil.
	PostRender PostRenderer
}

// Revision holds what differs between the renders of a release.
type Revision struct {
	Number    int
	IsUpgrade bool
	// Bump is how many times the root chart's version and appVersion are bumped.
	Bump int
	// KeepsApplication leaves the last of those bumps out of the appVersion.
	KeepsApplication bool
	// Seed decides what the random, key-generating and clock functions return.
	Seed uint64
	// Cluster is what lookup sees. If it is nil, lookup finds nothing, as under `helm template`.
	Cluster []*model.Object
	// Served holds objects of the cluster. The kinds that they define are among the capabilities.
	Served []*model.Object
	// Discovery says what else is among them.
	Discovery Discovery
	// Notes runs the NOTES.txt files too, where many charts refuse values. What they print is no part of the release.
	Notes bool
}

// Renderer renders one chart with one set of values. It is safe for concurrent use.
type Renderer struct {
	chart  *load.Chart
	config Config
	*preparation
	lookedUp sync.Map

	crdsOnce   sync.Once
	crds       []*model.Object
	crdSources sync.Map
	unreadCRDs []string

	mutex sync.Mutex
	// decoded lets unchanged documents keep their objects from render to render.
	decoded map[documentKey][]decoded
	waived  []string
}

// preparation is a chart whose dependencies are processed and whose values are merged, for a release of any name.
type preparation struct {
	selection
	kubeVersion chartutil.KubeVersion

	fittedKubeVersion string

	missing   []load.Dependency
	notices   []string
	downloads []string
	gaps      model.Gaps

	// executions holds the first *execution for each executionKey.
	executions sync.Map

	differenceOnce sync.Once
	toHelm4        Difference
}

func newRenderer(loaded *load.Chart, config Config) *Renderer {
	config.ReleaseName = cmp.Or(config.ReleaseName, DefaultReleaseName)
	config.Namespace = cmp.Or(config.Namespace, DefaultNamespace)
	return &Renderer{chart: loaded, config: config, preparation: &preparation{}, decoded: map[documentKey][]decoded{}}
}

// New processes the dependencies, and merges and validates the values.
func New(loaded *load.Chart, config Config) (*Renderer, error) {
	return prepare(loaded, config, selectCharts)
}

func prepare(loaded *load.Chart, config Config, selectCharts selector) (*Renderer, error) {
	r := newRenderer(loaded, config)
	if loaded.IsRendered() {
		return r, nil
	}
	r.tree = loaded.Tree()
	prepareValues := func() error { return r.prepareValues(selectCharts) }
	steps := []func() error{
		r.checkRelease, r.checkKubeVersion, prepareValues, r.checkDependencies, r.checkMissing, r.checkSchemas,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Notices returns what the user should know about this set of values.
func (r *Renderer) Notices() []string { return r.notices }

// Namespace returns the release's namespace.
func (r *Renderer) Namespace() string { return r.config.Namespace }

// Render renders one revision. When ctx ends it returns at once, though a template that loops may run on.
func (r *Renderer) Render(ctx context.Context, revision Revision) (*Release, error) {
	release := &Release{renderer: r, revision: revision, sources: map[*model.Object]Source{}, ctx: ctx}
	if r.chart.IsRendered() {
		return release.ofManifests()
	}
	metadata := r.metadata(revision)
	release.ChartName = metadata.Name
	release.AppVersion = metadata.AppVersion
	var err error
	release.outputs, err = r.execute(ctx, revision)
	if err != nil {
		return nil, err
	}
	defer ahead(r.decodings(release.outputs))()
	for _, output := range release.outputs {
		if err := release.add(output); err != nil {
			return nil, err
		}
	}
	if r.config.PostRender != nil {
		if err := release.postRender(r.config.PostRender); err != nil {
			return nil, err
		}
	}
	return release, nil
}

// checkRelease makes the checks of Helm's pkg/action that come before rendering.
func (r *Renderer) checkRelease() error {
	if r.chart.IsLibrary() {
		return fmt.Errorf("%s: a library chart cannot be installed", r.chart.Name())
	}
	if err := chartutil.ValidateReleaseName(r.config.ReleaseName); err != nil {
		return fmt.Errorf("the release name %.80q is invalid: use at most 53 lower-case letters, digits, - and dots",
			r.config.ReleaseName)
	}
	return nil
}

func (r *Renderer) notice(format string, args ...any) {
	if notice := oneLine(fmt.Sprintf(format, args...)); !slices.Contains(r.notices, notice) {
		r.notices = append(r.notices, notice)
	}
}

// charts lists a chart and its enabled subcharts, parents first.
func charts(root *chart.Chart) []*chart.Chart {
	all := []*chart.Chart{root}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Dependencies()...)
	}
	return all
}
