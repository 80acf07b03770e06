package gitops

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/analysis"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/values"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// largestArchive bounds the unpacked size of a chart that is searched for declarations.
const largestArchive = 100 << 20

var declarationKinds = []string{"Application", "ApplicationSet", "HelmRelease", "Kustomization", "ResourceSet"}

// chartValues is a set of values as Helm's flags give it.
type chartValues = model.Values

// reorder has one unit wait for another, or no longer.
type reorder = analysis.Reorder

// Merged returns the settings as Helm takes them.
func Merged(settings []Setting) model.Values {
	merged := model.Values{
		Set:        values.Arguments(settings, values.Set),
		SetString:  values.Arguments(settings, values.SetString),
		SetLiteral: values.Arguments(settings, values.SetLiteral),
	}
	if document := values.Document(settings); document != nil {
		merged.Files = []model.ValuesFile{{Name: "the release's values", Data: document}}
	}
	return merged
}

// Defaults reads a chart's values.yaml as settings without places.
func Defaults(text []byte) ([]Setting, error) {
	var layers values.Layers
	err := layers.AddYAML(text, files.AllAt(model.Location{}))
	return layers.Settings(), err
}

// InChart returns a chart as a release has it, and the values files in it that the release names.
func InChart(declared cluster.Chart, chart *load.Chart) (*load.Chart, []model.ValuesFile, error) {
	var named []model.ValuesFile
	var defaults values.Layers
	for _, name := range declared.ValuesFiles {
		data, ok := chart.Named(path.Clean(name))
		if !ok && declared.IgnoresMissingFiles {
			continue
		}
		if !ok {
			return nil, nil, fmt.Errorf("the chart has no values file %s", name)
		}
		named = append(named, model.ValuesFile{Name: name, Data: data})
		if err := defaults.AddYAML(data, files.AllAt(model.Location{})); err != nil {
			return nil, nil, fmt.Errorf("%s in the chart: %w", name, err)
		}
	}
	if !declared.ReplacesDefaults {
		return chart, named, nil
	}
	changed, err := chart.With(map[string][]byte{chart.PathOf("values.yaml"): values.Document(defaults.Settings())})
	return changed, nil, err
}

// rendering is what a chart prints under some values.
type rendering struct {
	objects []cluster.Rendered
	err     error
}

func (r *Reader) renderRelease(ctx context.Context, helm *Helm) ([]cluster.Rendered, error) {
	return r.render(ctx, helm, Merged(helm.Values.Settings))
}

// render renders each release once, though several entries and clusters lead to it.
func (r *Reader) render(ctx context.Context, helm *Helm, given model.Values) ([]cluster.Rendered, error) {
	// The chart is spelt out field by field, since its String has neither its path nor its values files.
	key := fmt.Sprintf("%#v %q %q %q %q %q %t %v %s", helm.Chart, helm.Name, helm.Namespace, helm.Deployers,
		helm.KubeVersion, helm.APIVersions, helm.SkipSchemaValidation, helm.PostRenderers, files.MustJSON(given))
	done, known := r.renders[key]
	if !known {
		done.objects, done.err = r.renderAnew(ctx, helm, given)
		r.renders[key] = done
	}
	return done.objects, done.err
}

func (r *Reader) renderAnew(ctx context.Context, helm *Helm, given model.Values) ([]cluster.Rendered, error) {
	location := r.OnDisk(helm.Chart.Path)
	loadOptions := load.Options{Name: r.ShownPath(helm.Chart.Path), Root: r.Dir, AllowMissingDeps: true}
	if helm.Chart.Remote() {
		location = r.Archives[helm.Chart.String()]
		loadOptions = load.Options{Name: helm.Chart.Name, AllowMissingDeps: true}
	}
	chart, err := load.Open(location, loadOptions)
	if err != nil {
		return nil, err
	}
	chart, inChart, err := InChart(helm.Chart, chart)
	if err != nil {
		return nil, err
	}
	given.Files = append(inChart, given.Files...)
	options := analysis.Options{
		Release: config.Release{
			Name:                 helm.Name,
			Namespace:            helm.Namespace,
			Deployers:            helm.Deployers,
			SkipSchemaValidation: config.SwitchOf(helm.SkipSchemaValidation),
			KubeVersion:          helm.KubeVersion,
			APIVersions:          helm.APIVersions,
		},
		Values:     []model.Values{given},
		PostRender: helm.PostRender(r.Tree.Repository),
	}
	isDeclaration := func(ref model.Ref) bool { return slices.Contains(declarationKinds, ref.Kind) }
	manifests, err := analysis.Render(ctx, chart, options, isDeclaration)
	objects := make([]cluster.Rendered, len(manifests))
	for i, manifest := range manifests {
		objects[i] = cluster.Rendered(manifest)
	}
	return objects, err
}

// ChartDeclares reports whether a template that the user can edit prints a declaration.
func ChartDeclares(chart *load.Chart) bool {
	declares := func(file load.File) bool { return file.Editable && cluster.Declares(file.Data) }
	return !chart.IsRendered() && slices.ContainsFunc(chart.Templates(), declares)
}

// ArchiveDeclares reports whether one of a packaged chart's templates prints a declaration.
func ArchiveDeclares(name string) bool {
	data, _ := repo.ReadAny(name) // a broken archive is reported when its release is checked
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return false
	}
	entries := tar.NewReader(io.LimitReader(unzipped, largestArchive))
	for {
		header, err := entries.Next()
		if err != nil {
			return false
		}
		if !strings.Contains(header.Name, "/templates/") {
			continue
		}
		if text, _ := io.ReadAll(entries); cluster.Declares(text) {
			return true
		}
	}
}
