package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Outcome is what a check has found.
type Outcome struct {
	// Base names what the findings were compared with, and ChangedSettings the keys of the configuration that differ there.
	Base            string
	ChangedSettings []string
	// Notices are about the run as a whole.
	Notices []string
	Charts  []Chart
}

// Chart is the outcome for one chart, or for one release of a chart.
type Chart struct {
	// Path leads to the chart from the working folder, or is its address.
	Path string
	// Release is set where a file of the repository declares it.
	Release *Declaration
	Gaps    model.Gaps
	Notices []string
	Verdict
	Inventory *model.Inventory
	Coverage  *model.Coverage
	Input     Input
	// Optional says that a search has found it and no change touches it, so that a run may go on without it.
	Optional bool
	// Untouched says that neither it nor the settings have changed since Options.NewSince.
	Untouched bool
	Instead   Instead

	// repository is the top of the working tree, or empty.
	repository string
}

// Instead says what a folder that holds no chart may have been named for.
type Instead struct {
	// Chart is the one that the folder is a part of.
	Chart string
	// Releases says that the folder declares some.
	Releases bool
}

// Declaration says which release a Chart is for. One for a file that could not be read has only a location.
type Declaration struct {
	ID, Name, Namespace string
	// Object is what declares it, such as HelmRelease/web, and Location where.
	Object   string
	Location model.Location
	// Cluster is the folder or file from which its cluster is declared, and Version that of a remote chart.
	Cluster, Version string
}

// Input is what a chart was checked with, so that a command can do so again.
type Input struct {
	// Manifests holds the files of rendered manifests, and Remote the operand for a chart on a server.
	Manifests []string
	Remote    string
	Release   Release
	// Values holds the sets, and Filled names those that rendered only with placeholders.
	Values     []model.Values
	Filled     []string
	FromValues *model.Values
}

// Label names the chart in a message: a release by what declares it, since many may share its chart.
func (c Chart) Label() string {
	if c.Release != nil && c.Release.Object != "" {
		return c.Release.Object
	}
	return c.Path
}

// FromRepository turns a path from the working folder into the real one from the top of the chart's repository.
func (c Chart) FromRepository(path string) string {
	isAddress := c.Input.Remote != "" && path == c.Path
	if path == "" || isAddress || c.repository == "" || !repo.Inside(c.repository, repo.Real(path)) {
		return filepath.ToSlash(path)
	}
	return repo.Relative(c.repository, repo.Real(path))
}

// Check checks the charts that the operands and Options.ChangedSince select.
func (w *Workspace) Check(ctx context.Context, task Task) (Outcome, error) {
	targets, err := w.targets(ctx)
	if err != nil {
		return Outcome{}, err
	}
	analyses, err := w.examine(ctx, targets, task)
	return w.outcomeOf(analyses), err
}

// CheckCommit checks the charts that a commit touches, or that the commits from one ref to another do.
func (w *Workspace) CheckCommit(ctx context.Context, from, to string, task Task) (Outcome, error) {
	targets, err := w.committed(ctx, from, to)
	if err != nil || len(targets) == 0 {
		return w.outcomeOf(nil), err
	}
	analyses, err := w.examine(ctx, targets, task)
	return w.outcomeOf(analyses), err
}

func (w *Workspace) outcomeOf(analyses []*job) Outcome {
	outcome := Outcome{Base: w.baseName(), ChangedSettings: w.changedSettings, Notices: w.notices}
	for _, a := range analyses {
		outcome.Charts = append(outcome.Charts, w.chartOf(a))
	}
	return outcome
}

func (w *Workspace) chartOf(a *job) Chart {
	chart := Chart{
		Path:       a.Name(),
		Release:    a.Declared.declaration(),
		Gaps:       a.Gaps(),
		Notices:    slices.Concat(a.Notices, a.Result.Notices),
		Verdict:    a.Verdict,
		Inventory:  a.Result.Inventory,
		Coverage:   a.Result.Coverage,
		Input:      Input{Release: a.Request.Release, Values: a.Request.Values, Filled: a.Result.Filled, FromValues: a.Request.FromValues},
		Optional:   !a.asked && (a.Declared != nil || a.Real != "" && repo.IsChart(a.Real)),
		Untouched:  a.untouched,
		Instead:    a.instead,
		repository: a.Repo,
	}
	for _, file := range a.Manifests {
		chart.Input.Manifests = append(chart.Input.Manifests, file.Path)
	}
	switch remote := a.Remote; {
	case remote == nil:
	case remote.Repository == w.options.Repository:
		chart.Input.Remote = remote.Name
	case w.options.Version == "":
		chart.Input.Remote = remote.Address()
	default:
		chart.Input.Remote = a.Name()
	}
	return chart
}

func (d *declared) declaration() *Declaration {
	if d == nil {
		return nil
	}
	declaration := &Declaration{ID: d.Key, Namespace: d.Namespace, Cluster: d.Cluster}
	declaration.Location = model.Location{File: d.At.File, Line: d.At.Line}
	if d.Kind != "" {
		declaration.Object = d.String()
	}
	if helm := d.Helm; helm != nil {
		declaration.Name = helm.Name
		declaration.Namespace = cmp.Or(helm.Namespace, "default")
		declaration.Version = helm.Chart.Version
	}
	return declaration
}
