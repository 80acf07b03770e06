package render

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	yaml "go.yaml.in/yaml/v2"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/model"
)

// ofManifests reads the objects of manifests that are rendered already.
func (r *Release) ofManifests() (*Release, error) {
	for _, file := range r.renderer.chart.Manifests() {
		if err := r.addManifests(verbatim(file.Path, file)); err != nil {
			return nil, err
		}
	}
	if len(r.Objects) == 0 {
		return nil, fmt.Errorf("%s: the input holds no Kubernetes object; "+
			"give the output of `helm template` or `helm get all`", r.renderer.chart.Name())
	}
	if err := r.checkOneRelease(); err != nil {
		return nil, err
	}
	r.unwrapLists()
	r.setCRDsApart()
	r.dropOwned()
	return r, nil
}

func (r *Release) addManifests(output *Output) error {
	path := output.Template.File.Path
	dump, err := readDump(output.Text)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	sections := [][2]int{{0, len(output.Text)}}
	if dump != nil {
		if r.Dump != nil {
			return fmt.Errorf("%s: it is the output of `helm get all` for a second release; check each on its own",
				path)
		}
		r.Dump = dump
		sections = dump.sections
	}
	var found [][2]int
	for _, section := range sections {
		for start, end := range documents(output.Text[section[0]:section[1]]) {
			for start, end := range jsonValues(output.Text, section[0]+start, section[0]+end) {
				if holdsSeveralObjects(output.Text[start:end]) {
					return fmt.Errorf("%s:%d: a second object follows this one, and would be lost; "+
						"put a line of --- between them",
						path, 1+strings.Count(output.Text[:start], "\n"))
				}
				found = append(found, [2]int{start, end})
			}
		}
	}
	return r.addDocuments(output, found)
}

// jsonValues splits a document that is one JSON value after another, as kubectl does. The rest stays in one piece.
func jsonValues(text string, start, end int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		const lookAhead = 4096
		if text[start] == '{' {
			decoder := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(text[start:end]), lookAhead)
			for {
				var value json.RawMessage
				err := decoder.Decode(&value)
				// The decoder also turns YAML into JSON. Such a value differs from the text, and ends the splitting.
				if err != nil || len(value) == 0 || !strings.HasPrefix(text[start:end], string(value)) {
					break
				}
				if !yield(start, start+len(value)) {
					return
				}
				start = end - len(strings.TrimLeftFunc(text[start+len(value):end], unicode.IsSpace))
			}
		}
		if start < end {
			yield(start, end)
		}
	}
}

// holdsSeveralObjects reports whether a document holds more than the one object that a YAML parser would give.
func holdsSeveralObjects(document string) bool {
	twice := func(key string) bool { return strings.Count("\n"+document, "\n"+key+":") > 1 }
	// Where a template has printed both, Helm too installs only one, so nothing is lost here.
	if !strings.HasPrefix(document, sourceComment) && twice("kind") && twice("metadata") {
		return true
	}
	if !strings.HasSuffix(document, "}") && !strings.Contains(document, "\n...") || json.Valid([]byte(document)) {
		return false
	}
	var ignored struct{}
	decoder := yaml.NewDecoder(strings.NewReader(document))
	return decoder.Decode(&ignored) == nil && !errors.Is(decoder.Decode(&ignored), io.EOF)
}

// unwrapLists forgets a List that kubectl has put around objects. One that a template printed still
// counts, since Helm does not take its items for hooks.
func (r *Release) unwrapLists() {
	for _, object := range r.Objects {
		if object.List != nil && !strings.HasPrefix(r.Document(object), sourceComment) {
			object.List = nil
		}
	}
}

// checkOneRelease refuses two files with the same object, which are two releases or two revisions.
func (r *Release) checkOneRelease() error {
	type key struct {
		model.Ref
		hook string
	}
	files := map[key]string{}
	for _, object := range r.Objects {
		id := key{object.Ref, object.Annotations["helm.sh/hook"]}
		file := r.sources[object].Output.Template.File.Path
		if first := files[id]; first != "" && first != file && !object.GenerateName {
			return fmt.Errorf("%s and %s both hold %s, but the files of one run are one release; "+
				"check each on its own, or give the earlier with --from", first, file, object)
		}
		files[id] = file
	}
	return nil
}

const sourceComment = "# Source: "

// IsRendered reports whether the release was read from manifests, and not rendered from a chart.
func (r *Release) IsRendered() bool { return r.renderer.chart.IsRendered() }

var namedSource = regexp.MustCompile(`\A(?:#.*\n)*?` + sourceComment + `(.+?)\s*(?:\n|\z)`)

// NamedSource returns the template that Helm's comment names above an object of rendered manifests, or "".
func (r *Release) NamedSource(object *model.Object) string {
	if !r.renderer.chart.IsRendered() {
		return ""
	}
	const longest = 300
	if match := namedSource.FindStringSubmatch(r.Document(object)); match != nil && len(match[1]) <= longest {
		return match[1]
	}
	return ""
}

// Adopting returns the configuration with the name and the namespace that rendered manifests show.
// They fill what is empty. What `helm get all` states overrides the rest too, if binding is set.
func (c Config) Adopting(ctx context.Context, chart *load.Chart, binding bool) Config {
	if chart == nil || !chart.IsRendered() {
		return c
	}
	// Without a namespace of its own, the renderer leaves each object the one that it states.
	renderer := newRenderer(chart, Config{})
	renderer.config.Namespace = ""
	release, err := renderer.Render(ctx, Revision{})
	if err != nil {
		return c
	}
	dump := cmp.Or(release.Dump, &Dump{})
	if binding {
		c.ReleaseName = cmp.Or(dump.Name, c.ReleaseName)
		c.Namespace = cmp.Or(dump.Namespace, c.Namespace)
	}
	var names, namespaces []string
	for _, object := range release.Objects {
		if template, _ := object.Pod(); template != nil {
			namespaces = append(namespaces, object.Namespace)
		}
		if name := object.Annotations["meta.helm.sh/release-name"]; name != "" {
			names = append(names, name)
		}
	}
	c.ReleaseName = cmp.Or(c.ReleaseName, dump.Name, unanimous(names))
	c.Namespace = cmp.Or(c.Namespace, dump.Namespace, unanimous(namespaces))
	return c
}

func unanimous(votes []string) string {
	votes = slices.Compact(votes)
	if len(votes) == 1 {
		return votes[0]
	}
	return ""
}
