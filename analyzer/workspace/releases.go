package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/waitlint/waitlint/analyzer/internal/boundary"
	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/fetch"
	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// declared is a release that a GitOps repository declares, or a file of it that has something to report.
type declared struct {
	*gitops.Unit
	// Cluster names the folder or file from which its cluster is declared.
	Cluster string
	// Earlier is the same release at the base of a comparison, if it was there.
	Earlier *target

	repository gitops.Repository
	// order holds the findings between releases that are reported here, and supplied what other releases make for it.
	order    []model.Finding
	supplied []string
}

// releases returns the declared releases that the paths select, and of those the ones that changes touch, if given.
func (w *Workspace) releases(ctx context.Context, paths []string, changed changeSet) ([]target, error) {
	input, err := w.releasesInput(ctx, paths)
	if err != nil {
		return nil, err
	}
	if ref := w.options.ChangedSince; ref != "" {
		files, err := w.changes(ctx, target{Chart: repo.At(input.Root)}, ref)
		if err != nil {
			return nil, fmt.Errorf("--changed-since: %w", err)
		}
		changed = newChangeSet(input.Root, files)
	}
	if w.stored.changedBy(changed.files) {
		changed = changeSet{}
	}
	clusters, notices, err := w.readClusters(ctx, input)
	if err != nil {
		return nil, err
	}
	w.notices = append(w.notices, notices...)
	if changed.all() && !slices.ContainsFunc(clusters, (*cluster).hasAnyToCheck) {
		return nil, fmt.Errorf("found no release: nothing in %s declares one through Flux, Argo CD, helmfile or kustomize's helmCharts%s",
			config.Join(paths), because(notices))
	}
	// The base is read only if something is compared with it.
	base := sync.OnceValues(func() ([]*cluster, error) { return w.readBase(ctx, input) })
	var targets []target
	var checked []*cluster
	for _, c := range clusters {
		if w.options.NewSince != "" && c.LacksNames() {
			earlier, err := base()
			if err != nil {
				return nil, err
			}
			c.compareNames(earlier)
		}
		if c.choose(changed) {
			w.checkOrder(ctx, c, true)
			targets = append(targets, c.chosenTargets()...)
			checked = append(checked, c)
		}
	}
	if w.options.NewSince != "" && len(targets) > 0 {
		earlier, err := base()
		if err != nil {
			return nil, err
		}
		w.addEarlier(ctx, targets, earlier)
	}
	w.clusters = checked
	return targets, ctx.Err()
}

func because(notices []string) string {
	if len(notices) == 0 {
		return ""
	}
	return "; " + notices[0]
}

// releasesInput finds the repository. Without git, that is the working folder, or a path outside it.
func (w *Workspace) releasesInput(ctx context.Context, paths []string) (gitops.Input, error) {
	input := gitops.Input{Repository: gitops.Repository{From: w.cwd, Extra: map[string][]byte{}}}
	if o := w.options; o.Release.Name != "" || o.Release.Namespace != "" || o.From != "" || o.FromValues != nil {
		return input, errors.New("each release has its own name, namespace and history, " +
			"so --release-name, --namespace, --from and --from-values do not apply")
	}
	for _, name := range paths {
		place, err := w.placeOperand(name, &input)
		if err != nil {
			return input, err
		}
		input.Paths = append(input.Paths, repo.Relative(input.Root, place))
	}
	input.Dir = input.Root
	if repo.Root(input.Root) != "" {
		input.Remotes = repo.Git{Root: input.Root}.Remotes(ctx)
	}
	return input, w.addChartValues(&input)
}

func (w *Workspace) placeOperand(name string, input *gitops.Input) (string, error) {
	place := repo.Real(name)
	info, err := os.Stat(name)
	var piped []byte
	switch {
	case name == check.Stdin:
		place = filepath.Join(w.cwd, "stdin")
		piped = slices.Concat(w.options.Manifests, []byte("\n"))
	case err != nil:
		return "", repo.Plain(err)
	case !info.IsDir() && repo.Root(place) == "" && !repo.Inside(w.cwd, place) && !gitops.LiesWithItsFiles(place):
		// The output of helmfile build names its charts from the working folder.
		piped, err = repo.ReadAny(name)
		if err != nil {
			return "", err
		}
		place = filepath.Join(w.cwd, filepath.Base(name))
	}
	root := repo.Root(place)
	switch {
	case root != "":
	case repo.Inside(w.cwd, place):
		root = w.cwd
	case repo.IsDir(place):
		root = place
	default:
		root = filepath.Dir(place)
	}
	input.Root = cmp.Or(input.Root, root)
	if input.Root != root {
		return "", errors.New("the paths lie in different repositories; check one at a time")
	}
	if piped != nil {
		input.Extra[repo.Relative(root, place)] = piped
	}
	return place, nil
}

// addChartValues gives the charts that declare releases the values that they would be checked with as charts.
func (w *Workspace) addChartValues(input *gitops.Input) error {
	input.ChartValues = map[string][]model.Values{}
	found, _ := repo.Find(input.Root)
	named := false
	for _, dir := range found {
		chart := repo.At(w.shown(dir))
		name := repo.Relative(input.Root, chart.Real)
		if w.options.Values != nil && !slices.Contains(input.Paths, name) {
			continue
		}
		// A chart whose values cannot be read says so when it is checked itself.
		sets, _ := w.valuesFor(target{Chart: chart})
		input.ChartValues[name] = slices.DeleteFunc(sets, func(set model.Values) bool { return set.Optional })
		named = true
	}
	if w.options.Values != nil && !named {
		return errors.New("each release has its own values; " +
			"--values and --set are for a chart that renders Applications, so name that chart")
	}
	return nil
}

// readingSlack is how many times the limit for one chart the work on a whole repository may take.
const readingSlack = 4

// readClusters has a worker read the repository, and again for as long as remote charts turn out to declare releases.
func (w *Workspace) readClusters(ctx context.Context, input gitops.Input) ([]*cluster, []string, error) {
	// Each level reads the repository again, and remote charts can name each other without end.
	const deepest = 4
	input.Archives = map[string]string{}
	looked := map[gitops.Address]bool{}
	for depth := 0; ; depth++ {
		limits := w.options.Limits
		limits.Timeout *= readingSlack
		response, err := w.pool.Do(ctx, check.Request{Read: &input, Timeout: limits.Timeout}, limits.Timeout, nil)
		if err != nil {
			return nil, nil, fmt.Errorf("reading the repository %w", limits.explain(err))
		}
		var clusters []*cluster
		before := len(input.Archives)
		for _, read := range response.Reading.Clusters {
			clusters = append(clusters, w.newCluster(input, read))
			for _, u := range read.Units {
				if u.Helm == nil || u.Kind != "Application" || !u.Helm.Chart.Remote() || looked[u.Helm.Chart.Address] {
					continue
				}
				looked[u.Helm.Chart.Address] = true
				if archive, err := w.fetcher.Get(ctx, fetch.Chart(u.Helm.Chart.Address)); err == nil && gitops.ArchiveDeclares(archive) {
					input.Archives[u.Helm.Chart.String()] = archive
				}
			}
		}
		if len(input.Archives) == before {
			return clusters, response.Reading.Notices, nil
		} else if depth == deepest {
			return clusters, append(response.Reading.Notices,
				fmt.Sprintf("remote charts declare releases more than %d levels deep; the deeper ones were not checked", deepest)), nil
		}
	}
}

func (w *Workspace) releaseTarget(repository gitops.Repository, cluster string, u *gitops.Unit) target {
	t := target{Chart: repo.At(u.At.File), Declared: &declared{Unit: u, Cluster: cluster, repository: repository}}
	t.Repo = repository.Root
	switch {
	case u.Helm == nil:
	case u.Helm.Chart.Remote():
		remote := remoteTarget(new(fetch.Chart(u.Helm.Chart.Address)))
		t.Path = remote.Path
		t.Real = ""
		t.Remote = remote.Remote
	case u.Helm.Chart.Path != "":
		t.Path, t.Real = repository.ShownPath(u.Helm.Chart.Path), repo.Real(filepath.Join(repository.Root, u.Helm.Chart.Path))
		if !boundary.Dir(repository.Root).Holds(t.Real) {
			t.Err = fmt.Errorf("its chart %s lies outside the repository", t.Path)
		}
	}
	switch exclusion := cmp.Or(w.usersExclusion(t.Chart), w.usersExclusion(repo.At(u.At.File))); {
	case exclusion != nil:
		t.Err = exclusion
	case u.Broken != "":
		t.Err = errors.New(u.Broken)
	case u.Unread != "":
		t.Err = model.UnreadRelease.Excuse("%s", u.Unread)
	}
	return t
}

// prepareDeclared completes the request for a release.
func (w *Workspace) prepareDeclared(a *job) {
	d := a.Declared
	request := &a.Request
	request.Group = releasesGroup
	request.Declared = &check.Declared{Repository: d.repository, Helm: *d.Helm, At: d.At}
	request.Release.Existing = slices.Concat(request.Release.Existing, d.supplied)
	// The repository's users cannot vendor what the tool downloads for them.
	request.Chart.Options.AllowMissingDeps = w.options.AllowMissingDeps.Or(true)
	if repository := d.repository; a.Remote == nil && repository.Dir != repository.Root {
		request.Chart.Path = filepath.Join(repository.Dir, d.Helm.Chart.Path)
		request.Chart.Options.Root = repository.Dir
	}
}

func (d *declared) release() config.Release {
	return config.Release{
		Name: d.Helm.Name, Namespace: cmp.Or(d.Helm.Namespace, "default"), KubeVersion: d.Helm.KubeVersion, APIVersions: d.Helm.APIVersions,
		Deployers: d.Helm.Deployers, Wait: config.On, WaitForJobs: config.SwitchOf(d.Helm.WaitForJobs),
	}
}

func (d *declared) values() model.Values {
	values := gitops.Merged(d.Helm.Values.Settings)
	values.Placeholders = len(d.Helm.Gaps) > 0
	return values
}

// readBase reads the repository as it was where this branch left the ref of --new-since.
func (w *Workspace) readBase(ctx context.Context, input gitops.Input) ([]*cluster, error) {
	ref := w.options.NewSince
	failed := func(err error) error { return fmt.Errorf("cannot compare with %s: %w", ref, err) }
	snapshot, err := w.history.snapshot(ctx, target{Chart: repo.At(input.Root)}, ref, true)
	if err != nil {
		return nil, failed(err)
	}
	input.Dir, err = snapshot.Whole(ctx)
	if err != nil {
		return nil, failed(err)
	}
	input.ChartValues = maps.Clone(input.ChartValues)
	for name, sets := range input.ChartValues {
		input.ChartValues[name] = w.earlierValues(ctx, snapshot, sets)
	}
	clusters, _, err := w.readClusters(ctx, input)
	if err != nil {
		return nil, failed(err)
	}
	return clusters, nil
}

// addEarlier pairs the releases with those at the base.
func (w *Workspace) addEarlier(ctx context.Context, targets []target, clusters []*cluster) {
	type slot struct {
		*cluster
		index int
	}
	// A release whose file has moved is the same, if no other has its name.
	byKey := map[string]slot{}
	byName := map[string][]slot{}
	for _, c := range clusters {
		for i, u := range c.Units {
			byKey[u.Key] = slot{c, i}
			byName[nameInKey(u.Key)] = append(byName[nameInKey(u.Key)], slot{c, i})
		}
	}
	for _, t := range targets {
		then, found := byKey[t.Declared.Key]
		if namesakes := byName[nameInKey(t.Declared.Key)]; !found && len(namesakes) == 1 {
			then = namesakes[0]
			found = true
		}
		if found && t.Declared.Kind != "" {
			w.checkOrder(ctx, then.cluster, false)
			t.Declared.Earlier = &then.targets[then.index]
		}
	}
}

func nameInKey(key string) string {
	_, name, _ := strings.Cut(key, "#")
	return name
}
