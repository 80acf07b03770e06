// Package cluster holds the description that every tool's reader gives, and the Builder in which they make it together.
//
// A cluster is a list of units. A unit may begin only after some others, and may be done only once some others are.
// A helmfile's group or a sync wave is a unit too, so the description grows only linearly with the releases.
package cluster

import (
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/kustomize"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/values"
	"github.com/waitlint/waitlint/analyzer/model"
)

// LongestReleaseName is Helm's limit.
const LongestReleaseName = 53

var orderAnnotation = regexp.MustCompile(`"(argocd\.argoproj\.io/(hook|sync-wave)|helm\.sh/hook)":`)

// Cluster holds what is deployed under one order. An Order's index leads into Units.
type Cluster struct {
	// Name is the folder or file from which it is declared.
	Name  string
	Units []*Unit
	// Existing lists, as Kind/name, the definitions that are there before the first unit begins.
	Existing []string
	// Names lists all the objects that are applied.
	Names []model.Ref
}

// Unit is a Helm release, a set of plain manifests, a gate in the order, or a file that could not be read.
type Unit struct {
	model.Release
	// Index is its position among the cluster's units.
	Index int
	// Key tells it from all others in the repository, and outlasts edits. Baselines store it. It is empty for a gate.
	Key string
	// Helm is set for a Helm release.
	Helm *Helm

	// Plain holds the objects that Deployer applies as they are.
	Plain []Manifest
	// PlainNamespace is for those of them that name none.
	PlainNamespace string
	Deployer       string
	// Waits says that the plain objects have to get ready.
	Waits bool
	// SyncOptions are an Application's.
	SyncOptions []string
	// Existing lists, as Kind/name, what the unit waits for before it begins, outside the order.
	Existing []string
	// Outside holds its waits for names that nothing has, but that are taken to be made outside the repository.
	Outside []model.Order

	// Broken gives the line and the cause of a mistake in the declaration.
	Broken string
	// Unread says why the unit's content is unknown, though nothing is wrong with it.
	Unread string
	// HidesReleases says that what is unread declares Helm releases.
	HidesReleases bool
	// Selected says that the unit is declared from one of the paths that were asked for.
	Selected bool
	// Trail names the files and folders that lead to the unit, from the top.
	Trail []string
	// Inputs names the files that the unit is made from.
	Inputs []string
	// Declaration is the mapping that takes a further dependsOn or needs.
	Declaration files.Place
}

// Listed reports whether the unit has an entry in the report even without findings.
func (u *Unit) Listed() bool { return u.Helm != nil || u.Broken != "" || u.HidesReleases }

// AwaitsPods reports whether the unit is done only once its pods are ready.
func (u *Unit) AwaitsPods() bool { return u.Waits || u.Helm != nil && !u.Helm.Install.NoWait }

// OrdersPlainObjects reports whether Argo CD applies the plain objects in phases or waves, which can
// hang as a chart's do.
func (u *Unit) OrdersPlainObjects() bool {
	isOrdered := func(m Manifest) bool { return orderAnnotation.Match(m.JSON) }
	return u.Deployer == "argocd" && slices.ContainsFunc(u.Plain, isOrdered)
}

// HasParent reports whether another unit applies this one.
func (u *Unit) HasParent() bool { return len(u.After) > 0 && u.After[0].Kind == model.AppliedBy }

// AwaitAll has the unit be done only once its children are.
func (u *Unit) AwaitAll(children []Child, at model.Location) {
	for _, child := range children {
		u.Awaits = append(u.Awaits, model.Order{Kind: model.HealthCheck, On: child.Index, At: at})
	}
}

// SetValues gives a release its values, and what is known of their sources.
func (u *Unit) SetValues(layers *values.Layers) {
	u.Helm.Values.Settings = layers.Settings()
	u.Helm.Gaps = append(u.Helm.Gaps, layers.Gaps...)
	u.Inputs = append(u.Inputs, layers.Inputs...)
}

// Manifest is a plain object, as JSON.
type Manifest struct {
	JSON []byte
	At   model.Location
}

// Helm says how a chart is released.
type Helm struct {
	Name, Namespace string
	Chart           Chart
	Values          values.Values
	// Gaps says what the release is made from that could not be read, such as encrypted values.
	Gaps []string

	// Deployers is empty where the tool runs whichever Helm the user has.
	Deployers []string
	deployer.Tunings
	SkipSchemaValidation bool
	// IsOnlyRendered says that the release is never installed, but gives its definitions to a script.
	IsOnlyRendered bool
	WaitForJobs    bool
	KubeVersion    string
	APIVersions    []string
	PostRenderers  []kustomize.PostRenderer
}

// PostRender returns the function that applies the release's post-renderers, or nil if it has none.
// It is not safe for concurrent use.
func (h *Helm) PostRender(repository files.Repository) func([]string) ([]string, error) {
	if len(h.PostRenderers) == 0 {
		return nil
	}
	tree := files.NewTree(repository)
	var steps []*kustomize.PostRendering
	for _, renderer := range h.PostRenderers {
		steps = append(steps, renderer.In(tree))
	}
	return func(documents []string) ([]string, error) {
		for _, step := range steps {
			var err error
			documents, err = step.Apply(documents)
			if err != nil {
				return nil, err
			}
		}
		return documents, nil
	}
}

// Chart is a folder or an archive of the repository, or else a chart in a chart repository or a registry.
type Chart struct {
	// Path is from the repository's root.
	Path string
	Address
	// ValuesFiles are files in the chart that come before all other values.
	ValuesFiles []string
	// ReplacesDefaults leaves the chart's values.yaml out.
	ReplacesDefaults bool
	// IgnoresMissingFiles passes over those of ValuesFiles that the chart lacks.
	IgnoresMissingFiles bool
}

// Address is a chart on a server. Name is empty where Repository is the URL of its archive.
type Address struct {
	Repository, Name, Version string
	// TagPattern is as in fetch.Chart.
	TagPattern string
}

// Remote reports whether the chart has to be downloaded.
func (c Chart) Remote() bool { return c.Path == "" && c.Repository != "" }

// String names a remote chart, without any credentials in its URL.
func (c Chart) String() string {
	name := files.WithoutCredentials(strings.TrimSuffix(c.Repository, "/"))
	if c.Name != "" {
		name += "/" + c.Name
	}
	return strings.TrimSpace(name + " " + c.Version)
}
