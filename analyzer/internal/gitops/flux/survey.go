package flux

import (
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
)

var (
	sourceGroup = regexp.MustCompile(`apiVersion["']?: *["']?source\.(toolkit|extensions)\.fluxcd\.io/`)
	// terraformRoot matches the path of the Flux provider's resource, unless that has a variable.
	terraformRoot = regexp.MustCompile(`(?s)resource\s+"flux_bootstrap_git".*?\n\s*path\s*=\s*"([^"]*)"`)
)

// syncFields lead to a FluxInstance's sync: in the object, in a HelmRelease of its chart, and in a values file of that.
var syncFields = [][]string{{"spec", "sync"}, {"spec", "values", "instance", "sync"}, {"instance", "sync"}}

// Survey holds what any file of the repository may say about Flux.
type Survey struct {
	// Roots names the folders that Flux is pointed at from outside, by Terraform or by a FluxInstance.
	Roots []string

	// sources holds the sources in all files, since one is often applied by hand.
	sources []*files.Object

	usesHelm3Defaults, retriesOnFailure gate
}

// Add looks at a YAML file.
func (s *Survey) Add(f *files.File) {
	if f.Contains("fluxcd.io/") && sourceGroup.Match(f.Data) {
		objects, _ := f.Objects() // a mistake is reported where the file is applied
		for _, o := range objects {
			if strings.HasPrefix(o.APIVersion, "source.") {
				s.sources = append(s.sources, o)
			}
		}
	}
	if f.Contains("feature-gates") {
		s.usesHelm3Defaults.add(f, helm3Gate)
		s.retriesOnFailure.add(f, retryGate)
	}
	if f.Contains("sync:") && (f.Contains("FluxInstance") || f.Contains("instance:")) {
		documents, _ := f.Documents()
		for _, document := range documents {
			for _, field := range syncFields {
				if sync := document.At(field...); sync.At("url").Present() {
					s.addRoot(sync.At("path").Text())
				}
			}
		}
	}
}

// AddTerraform looks at a file of Terraform's.
func (s *Survey) AddTerraform(f *files.File) {
	if match := terraformRoot.FindSubmatch(f.Data); match != nil {
		s.addRoot(string(match[1]))
	}
}

func (s *Survey) addRoot(dir string) {
	if dir != "" && !strings.ContainsAny(dir, "${") {
		s.Roots = lists.AppendNew(s.Roots, files.FromRoot(dir))
		// The innermost root comes first.
		slices.SortFunc(s.Roots, func(a, b string) int { return strings.Compare(b, a) })
	}
}
