package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Drawing is one scenario of a chart, or the order of one cluster's releases.
type Drawing struct {
	// Cluster is empty for a chart.
	Cluster  string
	Graph    *model.Graph
	Findings []model.Finding
	Gaps     model.Gaps
}

// UncheckedError says that the chart to draw could not be checked.
type UncheckedError struct {
	Chart Chart
}

func (e *UncheckedError) Error() string {
	return e.Chart.Path + " could not be checked: " + e.Chart.Gaps.Reason()
}

// Draw returns the graph of the one selected chart, or with Options.Releases one for each cluster.
func (w *Workspace) Draw(ctx context.Context) ([]Drawing, error) {
	targets, err := w.targets(ctx)
	if err != nil {
		return nil, err
	}
	if w.options.Releases {
		return w.drawOrders()
	}
	if len(targets) != 1 {
		return nil, fmt.Errorf("graph draws one chart, but %d are selected; "+
			"name one, or pass --releases for the order of a GitOps repository", len(targets))
	}
	if targets[0].isExcluded() {
		targets[0].Err = nil
	}
	analyses, err := w.analyze(ctx, targets, Task{Graph: true})
	if err != nil {
		return nil, err
	}
	a := analyses[0]
	if a.Failure() != nil {
		return nil, &UncheckedError{w.chartOf(a)}
	}
	if a.Result.Graph == nil {
		return nil, errors.New("nothing to draw: " + cmp.Or(a.Gaps().Reason(), "this scenario cannot be simulated"))
	}
	return []Drawing{{Graph: a.Result.Graph, Findings: a.Result.Findings, Gaps: a.Gaps()}}, nil
}

func (w *Workspace) drawOrders() ([]Drawing, error) {
	var drawings []Drawing
	for _, c := range w.clusters {
		if c.result == nil {
			continue
		}
		drawing := Drawing{Cluster: c.Name, Graph: c.result.Graph}
		for _, finding := range c.result.Findings {
			drawing.Findings = append(drawing.Findings, finding.Finding)
		}
		drawings = append(drawings, drawing)
	}
	if len(drawings) == 0 {
		return nil, errors.New("nothing to draw: the order could not be checked; `waitlint releases` says why")
	}
	return drawings, nil
}
