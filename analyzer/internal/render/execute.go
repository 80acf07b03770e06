package render

import (
	"context"
	"fmt"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// Output is what one template printed.
type Output struct {
	Template *Template
	Text     string
}

// execute returns the outputs that are part of the release, by name.
func (r *Renderer) execute(ctx context.Context, revision Revision) ([]*Output, error) {
	printed, err := r.print(ctx, revision)
	if err != nil {
		return nil, err
	}
	var outputs []*Output
	size := 0
	for _, t := range r.templates.list {
		if !t.prints() || r.templates.byName[t.Name] != t {
			continue
		}
		size += len(printed[t.Name])
		if size > maxOutputBytes {
			return nil, fmt.Errorf("%s: the chart renders more than the limit of %d MiB", t.File.Path,
				maxOutputBytes>>20)
		}
		outputs = append(outputs, &Output{Template: t, Text: printed[t.Name]})
	}
	return outputs, nil
}

// print returns what each template prints, and notes what the templates have asked for and been let off.
func (r *Renderer) print(ctx context.Context, revision Revision) (map[string]string, error) {
	e, err := r.executed(ctx, revision)
	if err != nil {
		return nil, err
	}
	for _, q := range e.questions {
		if q.name != "" {
			r.lookedUp.Store(e.cluster.refOf(q), true)
		}
	}
	r.waive(e.host.waived)
	if e.err != nil {
		return nil, r.explain(e, revision)
	}
	return e.printed, nil
}

// engineChart returns the chart with the rewritten templates, as the engine gets it.
func (r *Renderer) engineChart(revision Revision) *chart.Chart {
	return r.templates.chart(r.tree.Root, func(t *Template) string {
		t = r.templateAt(t, revision)
		return t.scanned.Text(func(string) bool { return !t.shadowed })
	})
}

// renderValues is chartutil.ToRenderValues without the merging, which New has done.
func (r *Renderer) renderValues(revision Revision) chartutil.Values {
	return chartutil.Values{
		"Capabilities": r.capabilitiesAt(revision),
		"Values":       chartutil.Values(copier{}.copyMap(r.values)),
		"Release": map[string]any{
			"Name":      r.config.ReleaseName,
			"Namespace": r.config.Namespace,
			"IsUpgrade": revision.IsUpgrade,
			"IsInstall": !revision.IsUpgrade,
			"Revision":  max(revision.Number, 1),
			"Service":   "Helm",
		},
	}
}
