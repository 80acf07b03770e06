package gitops

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/helmfile"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/kustomize"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
)

var helmChartsField = regexp.MustCompile(`(?m)^helmChart(s|InflationGenerator):`)

// toolFolders are those in which programs keep what they download.
var toolFolders = []string{"node_modules", ".terraform", ".terragrunt-cache", ".venv", ".cache", ".direnv"}

// survey is what one look at every file shows.
type survey struct {
	// manifests names the files with one of Flux's or Argo CD's declarations.
	manifests []string
	// charts names the charts that print one.
	charts []string
	// withHelmCharts names the folders whose kustomizations have helmCharts.
	withHelmCharts []string
	helmfiles      []string
	nodes          nodeManifests
	// includedBy holds, for a file or a folder, the folders whose kustomizations name it.
	includedBy map[string][]string
	// components holds the folders whose kustomizations cannot be built on their own.
	components map[string]bool
	// remotes holds, by a remote's owner/name, the pattern of a line that names it as a source.
	remotes map[string]*regexp.Regexp
}

func (r *Reader) takeSurvey() {
	r.survey.includedBy = map[string][]string{}
	r.survey.components = map[string]bool{}
	r.survey.remotes = map[string]*regexp.Regexp{}
	for _, remote := range r.input.Remotes {
		name := files.RepositoryName(remote)
		pattern := `(?im)(url|repoURL)["']?: *\S*[/:]` + regexp.QuoteMeta(name) + `(\.git)?/?(["',}\s]|$)`
		r.survey.remotes[name] = regexp.MustCompile(pattern)
	}
	rootIsChart := r.IsChart(".")
	if rootIsChart && r.ChartDeclares(".") {
		r.survey.charts = []string{"."}
	}
	r.Walk(".", func(name string, isDir bool) bool {
		switch base := path.Base(name); {
		case isDir && r.IsChart(name):
			r.surveyChart(name)
			return false
		case isDir:
			isTemplates := rootIsChart && name == "templates"
			return !slices.Contains(toolFolders, base) && !isTemplates
		case files.IsYAML(strings.TrimSuffix(name, ".gotmpl")) || kustomize.IsKustomization(name):
			r.surveyFile(r.File(name))
		case path.Ext(name) == ".tf":
			r.flux.AddTerraform(r.File(name))
		case files.IsYAML(strings.TrimSuffix(name, path.Ext(name))):
			r.survey.nodes.add(r.File(name)) // a template of another tool, such as config.yaml.j2
		}
		return true
	})
}

func (r *Reader) surveyChart(dir string) {
	if r.ChartDeclares(dir) {
		r.survey.charts = append(r.survey.charts, dir)
	}
	r.Walk(dir, func(name string, _ bool) bool {
		if files.IsYAML(name) {
			r.argo.Add(r.File(name))
		}
		return true
	})
}

func (r *Reader) surveyFile(f *files.File) {
	if !files.IsHidden(f.Name) { // a hidden folder is most often an archive
		r.argo.Add(f)
		r.survey.nodes.add(f)
	}
	r.flux.Add(f)
	switch {
	case kustomize.IsKustomization(f.Name):
		r.survey.addKustomization(f)
	case helmfile.Is(f):
		r.survey.helmfiles = append(r.survey.helmfiles, f.Name)
	case files.IsYAML(f.Name) && cluster.Declares(f.Data):
		r.survey.manifests = append(r.survey.manifests, f.Name)
	case !f.Contains("fluxcd.io/"):
		return
	}
	for _, remote := range r.input.Remotes {
		name := files.RepositoryName(remote)
		if r.OwnName == "" && r.survey.remotes[name].Match(f.Data) {
			r.OwnName = name
		}
	}
}

func (s *survey) addKustomization(f *files.File) {
	dir := path.Dir(f.Name)
	if helmChartsField.Match(f.Data) {
		s.withHelmCharts = append(s.withHelmCharts, dir)
	}
	s.components[dir] = f.Root().At("kind").Text() == "Component"
	for _, field := range []string{"resources", "bases", "components", "patches", "patchesStrategicMerge"} {
		for _, item := range f.Root().At(field).Children() {
			// An inline patch names no file.
			if written := files.First(item.Field("path"), item).Text(); written != "" {
				name := path.Join(dir, written)
				s.includedBy[name] = append(s.includedBy[name], dir)
			}
		}
	}
}

// overlays returns the outermost kustomizations that include a file or a folder.
func (s *survey) overlays(name string, seen map[string]bool) []string {
	var found []string
	for _, dir := range s.includedBy[name] {
		if seen[dir] {
			continue
		}
		seen[dir] = true
		if len(s.includedBy[dir]) == 0 {
			found = append(found, dir)
		}
		found = append(found, s.overlays(dir, seen)...)
	}
	return found
}

// LiesWithItsFiles is false for a pipe, and for the saved output of helmfile build.
func LiesWithItsFiles(name string) bool {
	data, err := repo.ReadFile(filepath.Dir(name), name)
	return err == nil && !helmfile.IsBuildOutput(data)
}

// Declares reports whether a file at or below a folder seems to declare a release.
func Declares(dir string) bool {
	found := NewReader(Input{Repository: Repository{Dir: dir, Root: dir, From: dir}}).survey
	return len(found.manifests)+len(found.withHelmCharts)+len(found.helmfiles) > 0
}
