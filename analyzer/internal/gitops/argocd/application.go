package argocd

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/helmcharts"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/kustomize"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/values"
	"github.com/waitlint/waitlint/analyzer/model"
)

// skipComment is what a file has that a directory source is to pass over.
const skipComment = "+argocd:skip-file-rendering"

// application is the work on one Application.
type application struct {
	*Reader
	spec   applicationSpec
	unit   *cluster.Unit
	object *files.Object
	// under is the lineage of what it applies.
	under cluster.Lineage
}

func (r *Reader) readApplication(o *files.Object, from cluster.Lineage) *cluster.Unit {
	var spec applicationSpec
	gaps, err := o.DecodeSpec(&spec)
	// An Application's own namespace is often left to whatever applies it, so the destination's tells two apart.
	ref := model.Ref{Kind: o.Kind, Namespace: string(spec.Destination.Namespace), Name: o.Ref().Name}
	u := r.Declare(o, cluster.Identity{Ref: ref, Destination: spec.destination()}, from)
	if u == nil {
		return nil
	}
	r.HasDefinitions("applications."+group, "applicationsets."+group, "appprojects."+group)
	u.Destination = spec.destination()
	u.Deployer = "argocd"
	u.PlainNamespace = ref.Namespace
	u.SyncOptions = spec.SyncPolicy.SyncOptions
	u.UnknownKind = spec.SyncPolicy.recovery()
	u.Refusal = spec.SyncPolicy.recovery()
	u.Manual = !spec.SyncPolicy.isAutomated()
	u.DoneWhenHealthy = true
	u.SkipsDryRun = slices.Contains(u.SyncOptions, "SkipDryRunOnMissingResource=true")
	if err == nil && len(spec.sources()) == 0 {
		err = files.FaultAt(o.Location(), "an Application needs spec.source, spec.sources or spec.sourceHydrator")
	}
	if err != nil {
		r.Break(u, err)
		return u
	}
	app := &application{Reader: r, spec: spec, unit: u, object: o, under: u.Under(from.WithGaps(gaps...), from.URL)}
	app.under.Namespace = ref.Namespace
	app.under.Arrange = r.orderWaves
	r.Schedule(cluster.Applying, func() {
		for _, s := range spec.sources() {
			app.readSource(s)
		}
	})
	return u
}

// readSource follows reposerver/repository/repository.go.
func (a *application) readSource(s source) {
	dir := files.FromRoot(s.Path)
	switch {
	case s.Chart != "" || s.isOCI():
		a.addChart(s, cluster.Chart{Address: s.address()}, a.under)
	case s.Path == "" && s.Ref != "":
		// It only lends its files to the other sources.
	case !a.IsDir(dir) && cluster.HasPlaceholder(dir):
		a.skip(s, fmt.Sprintf("its path %s has a parameter that is not known", dir))
	case !a.IsHere(s.RepoURL, a.under.URL, dir):
		url := files.WithoutCredentials(s.RepoURL)
		a.skip(s, fmt.Sprintf("its path %s is in %s, and not in this repository", dir, url))
	case a.IsDir(dir):
		a.readFolder(s, dir)
	case s.followsMainBranch():
		a.Break(a.unit, files.FaultAt(a.object.Locate(s.field("path")...), "the folder %s %v", dir, files.ErrMissing))
	default:
		a.skip(s, fmt.Sprintf("its path %s is not in the working tree, but may be in %s", dir, s.TargetRevision))
	}
}

func (a *application) skip(s source, reason string) {
	if s.Helm != nil {
		a.addChart(s, cluster.Chart{}, a.under).Unread = reason
		return
	}
	unseen := cluster.Unseen{URL: s.RepoURL, OwnURL: a.under.URL, Dir: s.Path}
	a.Skip(a.unit, unseen, "%s was not followed, as %s", a.unit.Ref, reason)
}

func (a *application) readFolder(s source, dir string) {
	at := a.object.Locate(s.field("path")...)
	under := a.under
	under.URL = s.RepoURL
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + a.unit.Name + ".yaml"} {
		name = path.Join(dir, name)
		if !a.Exists(name) {
			continue
		}
		under.Inputs = append(slices.Clip(under.Inputs), name)
		if err := override(&s, a.File(name)); err != nil {
			a.Break(a.unit, files.WithLine(err, at))
			return
		}
	}
	if s.Plugin != nil {
		under = under.WithGaps("the plugin of " + a.unit.String() + " was not run")
	}
	isDetected := s.Helm == nil && s.Kustomize == nil && s.Directory == nil
	var build *kustomize.Build
	switch {
	case s.Kustomize != nil || isDetected && kustomize.FileIn(a.Tree, files.WholeRepository(), dir) != "":
		build = a.kustomize(s, dir)
	case s.Helm != nil || isDetected && a.IsChart(dir):
		a.addChart(s, cluster.Chart{Path: dir}, under)
		return
	default:
		build = a.readDirectory(s, dir)
	}
	a.Built[dir] = true
	under = a.Account(build, dir, under, at)
	_, plain := a.Apply(build.Objects, under)
	a.unit.Plain = append(a.unit.Plain, plain...)
	options := files.OrZero(s.Kustomize)
	for _, part := range helmcharts.Add(a.Builder, build, under) {
		part.Helm.KubeVersion = cmp.Or(string(options.KubeVersion), part.Helm.KubeVersion)
		part.Helm.APIVersions = slices.Concat(part.Helm.APIVersions, options.APIVersions)
		a.addPart(part.Unit, part.Documents, under)
	}
}

// override applies a file with which a folder changes the sources that name it.
func override(s *source, f *files.File) error {
	documents, err := f.Documents()
	if err != nil || len(documents) == 0 {
		return err
	}
	patch, err := documents[0].JSON()
	if err != nil {
		return err
	}
	return files.Decode(patch, s, documents[0].Locate)
}

func (a *application) kustomize(s source, dir string) *kustomize.Build {
	options := files.OrZero(s.Kustomize)
	edits := options.edits()
	for _, component := range options.Components {
		if !options.IgnoreMissingComponents || a.IsDir(path.Join(dir, component)) {
			edits.Components = append(edits.Components, component)
		}
	}
	patches := a.object.Node(s.field("kustomize", "patches")...)
	return a.Kustomize.Run(kustomize.EditOf(files.WholeRepository(), dir, edits), patches)
}

func (a *application) readDirectory(s source, dir string) *kustomize.Build {
	options := files.OrZero(s.Directory)
	isIncluded := matcher(cmp.Or(options.Include, "*"))
	isExcluded := matcher(options.Exclude)
	var names []string
	var unread []kustomize.Unread
	a.Walk(dir, func(name string, isDir bool) bool {
		inDir := files.Rebase(name, dir, ".")
		isManifest := files.IsYAML(name) || path.Ext(name) == ".json" || options.DisableExtensionFilter
		switch {
		case isDir || !isIncluded(inDir) || isExcluded(inDir):
		case path.Ext(name) == ".jsonnet":
			unread = append(unread, kustomize.Unread{Reason: a.ShownPath(name) + " was not read, as it is Jsonnet"})
		case isManifest && a.File(name).MayHoldObjects() && !a.File(name).Contains(skipComment):
			names = append(names, name)
		}
		return options.Recurse && !a.IsChart(name)
	})
	build := a.Kustomize.Plain(names)
	build.Unread = unread
	return build
}

// matcher compiles a pattern in which a star crosses folders. A malformed one matches nothing.
func matcher(pattern string) func(name string) bool {
	compiled, err := glob.Compile(pattern)
	return func(name string) bool { return err == nil && compiled.Match(name) }
}

// addChart adds the release of a source. The chart is the zero value if it is unknown.
func (a *application) addChart(s source, chart cluster.Chart, under cluster.Lineage) *cluster.Unit {
	options := files.OrZero(s.Helm)
	part := a.Add(a.unit.At, under)
	chart.IgnoresMissingFiles = options.IgnoreMissingValueFiles
	part.Helm = &cluster.Helm{
		Name:                 cmp.Or(options.ReleaseName, a.unit.Name),
		Namespace:            options.Namespace,
		Chart:                chart,
		Gaps:                 slices.Clone(under.Gaps),
		Tunings:              deployer.Always(deployer.Tuning{SkipCRDs: options.SkipCrds}),
		SkipSchemaValidation: options.SkipSchemaValidation,
		KubeVersion:          string(options.KubeVersion),
		APIVersions:          options.APIVersions,
	}
	var layers values.Layers
	err := a.readValues(s, part.Helm, &layers)
	part.SetValues(&layers)
	switch name := part.Helm.Name; {
	case chart.Path == "" && !chart.Remote():
		part.Unread = "its chart is unknown"
	case chart.Remote() && cluster.HasPlaceholder(chart.String()):
		part.Unread = fmt.Sprintf("its chart %s has a parameter that is not known", chart)
	case len(name) > cluster.LongestReleaseName && !cluster.HasPlaceholder(name):
		err = fmt.Errorf("its name is longer than Helm's %d characters; set helm.releaseName", cluster.LongestReleaseName)
	}
	part.Helm.Name = strings.TrimRight(part.Helm.Name[:min(len(part.Helm.Name), cluster.LongestReleaseName)], "-.")
	if err != nil {
		part.Broken = files.WithLine(err, part.At).Error()
	}
	a.addPart(part, layers.Documents, under)
	return part
}

// addPart makes a chart a part of the Application's sync.
func (a *application) addPart(part *cluster.Unit, parameters []files.Node, under cluster.Lineage) {
	part.Ref = a.unit.Ref
	part.UnknownKind = a.unit.UnknownKind
	part.Refusal = a.unit.Refusal
	part.Manual = a.unit.Manual
	part.Wave = a.unit.Wave
	part.SkipsDryRun = a.unit.SkipsDryRun
	part.DoneWhenHealthy = true
	part.Helm.Deployers = []string{"argocd"}
	part.Helm.Namespace = cmp.Or(part.Helm.Namespace, under.Namespace)
	part.Helm.SyncOptions = a.unit.SyncOptions
	part.Helm.Upgrade.IgnoredDifferences = a.spec.ignoredDifferences()
	a.unit.Parts = append(a.unit.Parts, part.Index)
	a.unit.Awaits = append(a.unit.Awaits, model.Order{Kind: model.Gathers, On: part.Index})
	a.FollowChart(part, parameters, under)
}
