package gitops

import (
	"context"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/argocd"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/flux"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/kustomize"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Input says what to read. Its paths are from the repository's root.
type Input struct {
	Repository
	// Paths selects the releases that are declared from these files and folders.
	Paths []string
	// Remotes holds the URLs of git's remotes.
	Remotes []string
	// ChartValues holds the sets of values for a chart that declares releases, where nothing deploys that chart.
	ChartValues map[string][]chartValues
	// Archives holds the files of remote charts that are at hand, by Chart.String.
	Archives map[string]string
}

// Reader reads one repository. It is not safe for concurrent use.
type Reader struct {
	*cluster.Repository
	input  Input
	survey survey
	flux   flux.Survey
	argo   argocd.Survey

	renders map[string]rendering
	// neighbours holds, by folder, the objects that a loose file of declarations may look up.
	neighbours map[string][]*files.Object
}

// NewReader surveys the repository.
func NewReader(input Input) *Reader {
	tree := files.NewTree(input.Repository)
	r := &Reader{
		Repository: &cluster.Repository{Tree: tree, Kustomize: kustomize.NewBuilder(tree), Archives: input.Archives},
		input:      input,
		renders:    map[string]rendering{},
		neighbours: map[string][]*files.Object{},
	}
	r.Render = r.renderRelease
	r.takeSurvey()
	return r
}

// Edited returns a reader of the repository as it is after edits. It builds again only what they change.
func (r *Reader) Edited(edits []model.Edit) *Reader {
	changed := r.Apply(edits)
	repository := *r.Repository
	repository.Tree = r.With(changed)
	repository.Kustomize = r.Kustomize.With(repository.Tree, changed)
	edited := *r
	edited.Repository = &repository
	edited.Render = edited.renderRelease
	edited.neighbours = map[string][]*files.Object{}
	return &edited
}

// Read finds what is deployed. The whole repository is read, since a release's order and values may come from
// anywhere, unless the paths are whole clusters. If that deploys nothing from the paths, they are read on their own.
func (r *Reader) Read(ctx context.Context) Reading {
	whole := []string{"."}
	if !slices.ContainsFunc(r.input.Paths, r.standsAlone) {
		reading := r.readFrom(ctx, r.withoutOtherClusters(ctx, r.entries(whole)))
		if slices.Equal(r.input.Paths, whole) || reading.selectsAny() {
			return reading
		}
	}
	return r.readFrom(ctx, r.entries(r.input.Paths))
}

// withoutOtherClusters spares a fleet's repository the work on all its clusters where the paths name some.
// A path names one if it is an entry that applies itself. The helmfiles stay, since they may bootstrap it.
func (r *Reader) withoutOtherClusters(ctx context.Context, entries []*entry) []*entry {
	for _, name := range r.input.Paths {
		at := slices.IndexFunc(entries, func(e *entry) bool { return e.kind == overlayEntry && e.name == name })
		if at < 0 || name == "." || !r.follow(ctx, entries[at]).selfManaged {
			return entries
		}
	}
	return slices.DeleteFunc(entries, func(e *entry) bool { return e.kind != helmfileEntry && !r.isSelected(e.name) })
}

// standsAlone reports whether a path is a chart that the user gives values to, or a pipe.
func (r *Reader) standsAlone(name string) bool {
	hasValues := slices.Contains(r.survey.charts, name) && len(r.input.ChartValues[name]) > 0
	isPipe := r.Exists(name) && !r.IsOnDisk(name)
	return hasValues || isPipe
}

func (r Reading) selectsAny() bool {
	return slices.ContainsFunc(r.Clusters, func(c Cluster) bool {
		return slices.ContainsFunc(c.Units, func(u *Unit) bool { return u.Selected && u.Listed() })
	})
}

func (r *Reader) isSelected(name string) bool { return files.BelowAny(r.input.Paths, name) }

func (r *Reader) readFrom(ctx context.Context, entries []*entry) Reading {
	followed, hidden := r.followEach(ctx, entries)
	tops, idle := topsOf(followed)
	var clusters []*following
	groups := groupsOf(tops)
	strays := straysOf(groups)
	for _, g := range groups {
		c := g.entries[0].alone
		if len(g.entries) > 1 {
			c = r.follow(ctx, g.entries...)
		}
		c.JudgeNames(g.isWhole, strays)
		clusters = append(clusters, c)
	}
	var reading Reading
	for _, c := range clusters {
		r.addBootstrap(c, clusters)
		for _, u := range c.Units {
			u.Selected = slices.ContainsFunc(u.Trail, r.isSelected)
			if u.Selected && u.Unread != "" && !u.Listed() {
				reading.Notices = append(reading.Notices, u.Unread)
			}
		}
		reading.Clusters = append(reading.Clusters, c.Cluster)
	}
	for _, e := range tops {
		if r.isSelected(e.name) {
			reading.Notices = append(reading.Notices, e.alone.notices...)
		}
	}
	idle = append(idle, hidden...)
	idle = slices.DeleteFunc(idle, func(name string) bool { return !r.isSelected(name) })
	if len(idle) > 0 {
		reading.Notices = append(reading.Notices, r.idleNotice(idle))
	}
	slices.Sort(reading.Notices)
	reading.Notices = slices.Compact(reading.Notices)
	return reading
}

func (r *Reader) idleNotice(idle []string) string {
	names := r.ShownPath(idle[0])
	if len(idle) > 1 {
		names += fmt.Sprintf(" (and %d more)", len(idle)-1)
	}
	return fmt.Sprintf("nothing in the repository seems to deploy %s; pass its path to check it", names)
}
