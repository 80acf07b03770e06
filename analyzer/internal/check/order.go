package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/analysis"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/worker"
	"github.com/waitlint/waitlint/analyzer/model"
)

// plainName starts the made-up name of the file that holds a unit's plain manifests. The unit's index follows.
const plainName = "/plain/"

// deployersByKind names the deployer of a finding between releases. It is Argo CD for the other kinds.
var deployersByKind = map[string]string{
	"HelmRelease": "flux", "Kustomization": "flux", "ResourceSet": "flux", "Release": "helm3",
}

// Order asks for the simulation of one cluster's releases together. Its progress is the unit that it is rendering.
type Order struct {
	Input   gitops.Input
	Cluster gitops.Cluster
	// Charts holds, by unit, the requests for the charts that are at hand.
	Charts map[int]Request
	// Plain says how the other units' manifests are read.
	Plain *Request
	// Unreadable holds the units on which a worker has broken a limit.
	Unreadable  map[int]bool
	VerifyFixes bool

	// cache is asked anew for each unit, since a large cluster fills several.
	cache func() *load.Cache
}

func (o *Order) answer(ctx context.Context, progress worker.Progress) Response {
	result, err := o.run(ctx, progress)
	if err != nil {
		return Response{Error: err.Error()}
	}
	return Response{Cluster: result}
}

func (o *Order) run(ctx context.Context, progress worker.Progress) (*analysis.ClusterResult, error) {
	units := o.Cluster.Units
	installs := map[string]*pipeline.Install{}
	for i, u := range units {
		progress(i, len(units))
		if !o.Unreadable[i] {
			// A release that does not render says so in its own entry.
			installs[u.Key], _ = o.render(ctx, i)
		}
	}
	alive := func(int, int) { progress(len(units), len(units)) }
	alive(0, 0)
	result, err := analysis.AnalyzeCluster(members(units, installs), analysis.ClusterOptions{Progress: alive})
	if err != nil {
		return nil, err
	}
	trial := &orderTrial{Order: o, installs: installs, known: result.Findings}
	for i := range result.Findings {
		finding := &result.Findings[i]
		deployer := cmp.Or(deployersByKind[units[finding.Members[0]].Kind], "argocd")
		finding.Scenarios = []model.Scenario{{Deployer: deployer, Action: model.Install}}
		finding.Impacts = finding.ImpactsOfScenarios()
		o.leadToUserFiles(&finding.Finding)
		if o.VerifyFixes && finding.Severity != model.Note {
			trial.addFix(ctx, finding, alive)
		}
	}
	for i, u := range units {
		if u.OrdersPlainObjects() && !o.Unreadable[i] {
			progress(i, len(units))
			result.Findings = append(result.Findings, o.checkPlain(ctx, i, result.Supplied[i])...)
		}
	}
	return result, nil
}

// checkPlain finds the errors and warnings within a unit's plain manifests, as if a chart had printed them.
func (o *Order) checkPlain(ctx context.Context, i int, supplied []string) []analysis.ClusterFinding {
	chart, options, err := o.open(ctx, i)
	if err != nil {
		return nil
	}
	options.Existing = slices.Concat(options.Existing, supplied)
	result, err := analysis.Analyze(ctx, chart, options)
	if err != nil {
		return nil
	}
	u := o.Cluster.Units[i]
	var findings []analysis.ClusterFinding
	for _, finding := range result.Findings {
		// A chart in the same sync may provide what the manifests lack.
		if len(u.Parts) > 0 && finding.Severity == model.Error && !finding.Cycle {
			finding.Severity = model.Warning
		}
		if finding.Severity != model.Note {
			o.leadToUserFiles(&finding)
			findings = append(findings, analysis.ClusterFinding{Finding: finding, Members: []int{i}})
		}
	}
	return findings
}

func members(units []*gitops.Unit, installs map[string]*pipeline.Install) []analysis.Member {
	all := make([]analysis.Member, len(units))
	for i, u := range units {
		all[i] = analysis.Member{Release: u.Release, Install: installs[u.Key]}
		hasObjects := u.Helm != nil || len(u.Plain) > 0
		all[i].Unknown = hasObjects && all[i].Install == nil || u.Unread != "" || u.Broken != ""
		all[i].Unsure = u.Helm != nil && len(u.Helm.Gaps) > 0
	}
	return all
}

// render returns nil for a unit whose objects are not at hand.
func (o *Order) render(ctx context.Context, i int) (*pipeline.Install, error) {
	if _, hasChart := o.Charts[i]; !hasChart && len(o.Cluster.Units[i].Plain) == 0 {
		return nil, nil
	}
	return analysis.RenderInstall(ctx, func() (*load.Chart, analysis.Options, error) { return o.open(ctx, i) })
}

// open loads a unit's chart, or its plain manifests as a chart.
func (o *Order) open(ctx context.Context, i int) (*load.Chart, analysis.Options, error) {
	u := o.Cluster.Units[i]
	request, hasChart := o.Charts[i]
	if !hasChart {
		request = o.plainRequest(i)
	}
	options, err := request.options()
	if err != nil {
		return nil, options, err
	}
	options.Existing = slices.Concat(options.Existing, o.Cluster.Existing, u.Existing)
	options.Wait = config.On
	options.Install.NoWait = u.Deployer == "kubectl" && !u.Waits
	options.SyncOptions = u.SyncOptions
	request.cache = o.cache()
	chart, err := request.load(ctx, request.Chart)
	if err == nil && hasChart {
		chart, _, err = request.Declared.apply(chart, &options)
	}
	return chart, options, err
}

func (o *Order) plainRequest(i int) Request {
	u := o.Cluster.Units[i]
	request := *o.Plain
	request.Release.Name = ""
	request.Release.Namespace = u.PlainNamespace
	request.Release.Deployers = []string{u.Deployer}
	// Each manifest is one line, after a line of dashes.
	var text bytes.Buffer
	for _, manifest := range u.Plain {
		fmt.Fprintf(&text, "---\n%s\n", manifest.JSON)
	}
	request.Chart = Source{Manifests: []Manifests{{Name: fmt.Sprint(plainName, i), Data: text.Bytes()}}}
	return request
}

// leadToUserFiles replaces each location in a made-up file by that of the object there.
func (o *Order) leadToUserFiles(finding *model.Finding) {
	finding.Location = o.inUserFiles(finding.Location)
	for i, step := range finding.Steps {
		finding.Steps[i].Location = o.inUserFiles(step.Location)
	}
}

func (o *Order) inUserFiles(location model.Location) model.Location {
	var unit int
	if _, err := fmt.Sscanf(location.File, plainName+"%d", &unit); err != nil {
		return location
	}
	plain := o.Cluster.Units[unit].Plain
	return plain[min(max(location.Line-1, 0)/2, len(plain)-1)].At
}
