// Package argocd reads Argo CD's Applications and ApplicationSets.
//
// The structs for a spec list every field of its schema. A field of the type files.Irrelevant cannot bear on a wait.
// A field that is not listed leaves a gap.
package argocd

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/gotmpl"
	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	group          = "argoproj.io"
	waveAnnotation = "argocd.argoproj.io/sync-wave"
	secretLabel    = "argocd.argoproj.io/secret-type"
)

// These match settings of Argo CD's own, on lines that are no comments.
var (
	healthSetting = regexp.MustCompile(
		`(?m)^[^#\n]*(health\.argoproj\.io_Application|argoproj\.io/Application)["']?\s*:`)
	parametersName     = regexp.MustCompile(`(?m)^[^#\n]*name: *["']?argocd-cmd-params-cm`)
	configMapKind      = regexp.MustCompile(`(?m)^[^#\n]*kind: *ConfigMap`)
	progressiveSetting = regexp.MustCompile(
		`(?m)^[^#\n]*(enable\.progressive\.syncs["']?: *["']?true|--enable-progressive-syncs)`)
)

// Survey holds the settings of Argo CD itself. They may stand in a ConfigMap, a patch or a chart's values.
type Survey struct {
	// checksHealth says that Applications have a health check.
	checksHealth bool
	// hasParameters says that the repository sets the controllers' parameters.
	hasParameters bool
	// allowsRollingSync says that progressive syncs are on.
	allowsRollingSync bool
	// clusters holds the Secrets that register a cluster.
	clusters []*files.Object
}

// Add looks at a YAML file. The plain searches come first because they are far quicker than the patterns.
func (s *Survey) Add(f *files.File) {
	if f.Contains("resource.customizations") && healthSetting.Match(f.Data) {
		s.checksHealth = true
	}
	if f.Contains("argocd-cmd-params-cm") && parametersName.Match(f.Data) && configMapKind.Match(f.Data) {
		s.hasParameters = true
	}
	if f.Contains("progressive") && progressiveSetting.Match(f.Data) {
		s.allowsRollingSync = true
	}
	if f.Contains(secretLabel) {
		objects, _ := f.Objects() // a mistake is reported where the file is applied
		for _, o := range objects {
			isTemplate := bytes.Contains(o.JSON, []byte("{{"))
			if o.Kind == "Secret" && o.Metadata.Labels[secretLabel] == "cluster" && !isTemplate {
				s.clusters = append(s.clusters, o)
			}
		}
	}
}

// Reader reads Argo CD's declarations into one cluster.
type Reader struct {
	*cluster.Builder
	survey *Survey
	// templates is made for the first ApplicationSet that needs it.
	templates *gotmpl.Engine
}

// Register has a builder read Argo CD's declarations.
func Register(b *cluster.Builder, survey *Survey) *Reader {
	r := &Reader{Builder: b, survey: survey}
	b.Handle(group, "Application", r.readApplication)
	b.Handle(group, "ApplicationSet", r.readApplicationSet)
	return r
}

func (r *Reader) engine() *gotmpl.Engine {
	if r.templates == nil {
		r.templates = gotmpl.New(template.FuncMap{"normalize": normalize, "slugify": slugify})
	}
	return r.templates
}

// ApplyChart applies what the chart in a folder prints, where no Application is seen to deploy that.
// A chart that prints its own Application is deployed as it says there.
func (r *Reader) ApplyChart(dir string, objects []*files.Object, from cluster.Lineage) {
	var own []*files.Object
	for _, o := range objects {
		if slices.Contains(Paths(o), dir) {
			own = append(own, o)
		}
	}
	r.Apply(own, from)
	from.Arrange = r.orderWaves
	r.Schedule(cluster.ApplyingLate, func() { r.Apply(objects, from) })
}

// Paths returns the folders that an object deploys, if it is an Application.
func Paths(o *files.Object) []string {
	if !o.Is(group, "Application") {
		return nil
	}
	var spec applicationSpec
	_, _ = o.DecodeSpec(&spec) // a mistake is reported when the Application is read
	var dirs []string
	for _, s := range spec.sources() {
		if s.Path != "" {
			dirs = append(dirs, files.FromRoot(strings.TrimSpace(s.Path)))
		}
	}
	return dirs
}

// orderWaves orders the Applications of one parent. A wave waits for them only if they have a health check.
func (r *Reader) orderWaves(parent *cluster.Unit, children []cluster.Child) {
	waves := map[int][]cluster.Child{}
	for _, child := range children {
		wave, _ := strconv.Atoi(string(child.Object.Metadata.Annotations[waveAnnotation])) // the default is 0
		waves[wave] = append(waves[wave], child)
		if child.Kind == "Application" {
			child.Wave = &model.SyncWave{Group: children[0].Index, Number: wave, ChecksHealth: r.survey.checksHealth}
		}
	}
	if !r.survey.checksHealth {
		return
	}
	var gate *cluster.Unit
	for _, wave := range slices.Sorted(maps.Keys(waves)) {
		var awaited []*cluster.Unit
		for _, child := range waves[wave] {
			if gate != nil {
				at := child.Object.Locate("metadata", "annotations", waveAnnotation)
				child.After = append(child.After, model.Order{Kind: model.EarlierWave, On: gate.Index, At: at})
			}
			// An ApplicationSet is healthy whatever becomes of its Applications.
			if child.Kind == "Application" {
				awaited = append(awaited, child.Unit)
			}
		}
		gate = r.Gate(gate, awaited)
	}
	if parent != nil && gate != nil {
		parent.Awaits = append(parent.Awaits, model.Order{Kind: model.HealthCheck, On: gate.Index, At: parent.At})
	}
}
