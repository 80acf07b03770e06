package render

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/yamlfile"
	"github.com/waitlint/waitlint/analyzer/model"
)

// CRDs returns the objects in the crds/ folders of the enabled charts, mostly without their schemas.
// A document that is not valid YAML is a gap and no error, since `helm template` does not read these.
func (r *Renderer) CRDs() []*model.Object {
	r.crdsOnce.Do(func() {
		if r.tree == nil {
			return
		}
		for _, c := range charts(r.tree.Root) {
			for _, file := range c.Files {
				extension := strings.ToLower(path.Ext(file.Name))
				isManifest := extension == ".yaml" || extension == ".yml" || extension == ".json"
				if strings.HasPrefix(file.Name, "crds/") && isManifest {
					r.addCRDs(verbatim(path.Join(c.ChartFullPath(), file.Name), r.tree.File(c, file.Name)))
				}
			}
		}
	})
	return r.crds
}

// CRDs returns those of the chart, or those among rendered manifests that may have come from crds/.
func (r *Release) CRDs() []*model.Object { return slices.Concat(r.renderer.CRDs(), r.crds) }

func (r *Renderer) addCRDs(output *Output) {
	for start, end := range documents(output.Text) {
		// The schemas are nearly all of a definition.
		document := yamlfile.WithoutBlocks(output.Text[start:end], "openAPIV3Schema")
		found, err := r.objects(documentKey{output.Template.Name, document, start})
		if r.needsSchema(output.Text[start:end], found) {
			found, err = r.objects(documentKey{output.Template.Name, output.Text[start:end], start})
		}
		if err != nil || slices.ContainsFunc(found, func(item decoded) bool { return item.object == nil }) {
			r.unreadCRDs = lists.AppendNew(r.unreadCRDs, output.Template.File.Path)
			continue
		}
		for _, item := range found {
			r.crds = append(r.crds, item.object)
			r.crdSources.Store(item.object, Source{output, start, end, item.path, true})
		}
	}
}

// needsSchema reports whether a definition may forbid an update of an object that a template prints.
func (r *Renderer) needsSchema(document string, found []decoded) bool {
	return strings.Contains(document, "oldSelf") && slices.ContainsFunc(found, func(item decoded) bool {
		if item.object == nil {
			return false
		}
		definition, ok := kube.ReadDefinition(item.object)
		return ok && r.printsKind(definition.Kind)
	})
}

var kindField = regexp.MustCompile(`kind: +["']?(\w+)`)

// printsKind reports whether a template spells a kind out.
func (r *Renderer) printsKind(kind string) bool {
	for _, c := range charts(r.tree.Root) {
		for _, file := range c.Templates {
			for _, match := range kindField.FindAllSubmatch(file.Data, -1) {
				if string(match[1]) == kind {
					return true
				}
			}
		}
	}
	return false
}

func (r *Renderer) crdGaps() model.Gaps {
	r.CRDs()
	var gaps model.Gaps
	for _, file := range r.unreadCRDs[:min(len(r.unreadCRDs), maxGaps)] {
		gaps = append(gaps, model.UnreadPart.Gap("%s: a document is not valid YAML or has no kind, so it was not read",
			file))
	}
	return gaps
}

var fromTemplates = regexp.MustCompile(`(?m)^# Source: \S*/templates/`)

// setCRDsApart takes the definitions out of rendered manifests, but for those that Helm's comment
// places in templates/. `helm template --include-crds` prints the others in the same way.
func (r *Release) setCRDsApart() {
	r.Objects = slices.DeleteFunc(r.Objects, func(object *model.Object) bool {
		_, isHook := object.Annotations["helm.sh/hook"]
		apart := object.Kind == kube.DefinitionKind && !isHook && !fromTemplates.MatchString(r.Document(object))
		if apart {
			r.crds = append(r.crds, object)
		}
		return apart
	})
}

// definedAPIs returns what the definitions among some objects add to the capabilities.
func definedAPIs(objects []*model.Object) []string {
	var apis []string
	for _, object := range objects {
		if definition, ok := kube.ReadDefinition(object); ok {
			apis = append(apis, definition.APIVersions()...)
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
}
