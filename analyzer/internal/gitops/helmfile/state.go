package helmfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	kubeyaml "sigs.k8s.io/yaml"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/gotmpl"
	"github.com/waitlint/waitlint/analyzer/model"
)

const templateSuffix = ".gotmpl"

// fileSpec follows ReleaseSetSpec in pkg/state/state.go.
type fileSpec struct {
	Namespace, KubeContext, Chart, MissingFileHandler string
	KubeVersion                                       files.Scalar
	APIVersions                                       []string
	HelmDefaults                                      helmDefaults
	CommonLabels                                      map[string]files.Scalar
	Repositories                                      []repository
	Environments                                      map[string]environment
	Templates                                         map[string]map[string]any
	DefaultInherit                                    files.RawJSON
	Helmfiles                                         []files.RawJSON
	Releases                                          []map[string]any
	// Filepath and RenderedValues are in the output of helmfile build.
	Filepath       string
	RenderedValues map[string]any

	// Bases and Values are read while the layers are merged.
	Bases, Values files.RawJSON
	// Hooks are commands on the user's machine.
	Hooks, HelmBinary, KustomizeBinary, LLM, MissingFileHandlerConfig, LockFilePath files.Irrelevant
}

type repository struct {
	Name, URL string
	OCI       bool

	CAFile, CertFile, KeyFile, Username, Password, RegistryConfig, Managed files.Irrelevant
	Verify, Keyring, PassCredentials, SkipTLSVerify, PlainHTTP             files.Irrelevant
}

type environment struct {
	Values        []files.RawJSON
	Secrets       []string
	KubeContext   string
	MergeStrategy string

	MissingFileHandler, MissingFileHandlerConfig files.Irrelevant
}

// scope is where templates run, and what they have read and missed there.
type scope struct {
	// dir is the folder from which paths start.
	dir          string
	inputs, gaps []string
}

// layer is a document of a helmfile, or several that are merged.
type layer struct {
	fields map[string]any
	// written holds, for a top-level field, the YAML of its items if it is a list, and else of the field.
	written map[string][]files.Node
}

// state is a helmfile with its bases and its documents merged.
type state struct {
	fileSpec
	layer
	scope
	// values are what templates see. They are merged from the three maps below.
	values map[string]any
	// defaults come from the field values, and passed from the including file.
	defaults, ofEnvironment, passed map[string]any
}

func (s *state) isBuildOutput() bool { return s.Filepath != "" }

// load returns one state, or for the output of helmfile build one for each document.
func (r *reader) load(f *files.File, passed map[string]any) ([]*state, error) {
	if !f.Root().At("filepath").Present() {
		s := &state{scope: scope{dir: path.Dir(f.Name)}, values: passed, passed: passed}
		merged, err := r.loadFile(s, f, nil)
		if err != nil {
			return nil, err
		}
		return []*state{s}, s.decode(merged, f.Top())
	}
	documents, err := f.Documents()
	if err != nil {
		return nil, err
	}
	var states []*state
	for _, document := range documents {
		document.ReadOnly = true
		s := &state{scope: scope{dir: r.builtFrom(document), inputs: []string{f.Name}}}
		own, err := layerOf(document)
		if err == nil {
			err = s.decode(own, document.Location())
		}
		if err != nil {
			return nil, err
		}
		s.values = s.RenderedValues
		states = append(states, s)
	}
	return states, nil
}

func (s *state) decode(merged layer, top model.Location) error {
	s.layer = merged
	// A top-level key that starts with a dot only holds anchors.
	maps.DeleteFunc(merged.fields, func(key string, _ any) bool { return strings.HasPrefix(key, ".") })
	data := files.MustJSON(merged.fields)
	s.gaps = append(s.gaps, files.FieldGaps("its helmfile", data, &s.fileSpec)...)
	return files.Decode(data, &s.fileSpec, func(keys ...string) model.Location {
		if len(keys) > 0 && len(merged.written[keys[0]]) > 0 {
			return merged.written[keys[0]][0].Location()
		}
		return top
	})
}

// builtFrom returns the folder of the helmfile that a comment above a document of helmfile build names.
// The path is absolute, and may be another machine's, so it is the longest end of it that exists here.
func (r *reader) builtFrom(document files.Node) string {
	f := document.File
	for line := document.Line - 1; line > 0 && !strings.HasPrefix(f.Line(line), "---"); line-- {
		_, name, hasMore := strings.Cut(filepath.ToSlash(strings.TrimSpace(f.Line(line))), "#  Source: ")
		for hasMore {
			if !path.IsAbs(name) && r.Exists(name) {
				return path.Dir(name)
			}
			_, name, hasMore = strings.Cut(name, "/")
		}
	}
	return path.Dir(f.Name)
}

// loadFile merges the parts of a file. It follows load in pkg/app/desired_state_file_loader.go:
// each part is a template that sees the values of those before it, and its lists replace theirs.
func (r *reader) loadFile(s *state, f *files.File, includers []string) (layer, error) {
	s.inputs = append(s.inputs, f.Name)
	r.Reached[f.Name] = true
	merged := layer{}
	for documents, err := range r.parts(s, f) {
		if err != nil {
			return layer{}, err
		}
		for _, document := range documents {
			part, err := r.loadDocument(s, document, append(slices.Clip(includers), f.Name))
			if err != nil {
				return layer{}, err
			}
			merged = merged.with(part, replaceLists)
		}
	}
	return merged, nil
}

// loadDocument joins a document to its bases, and adds its environment's values to the state.
func (r *reader) loadDocument(s *state, document files.Node, includers []string) (layer, error) {
	merged := layer{}
	for _, base := range document.At("bases").Items() {
		name := path.Join(s.dir, base.Value)
		switch {
		case files.LooksRemote(base.Value):
			return layer{}, unreadError{fmt.Errorf("its base %s was not fetched", files.WithoutCredentials(base.Value))}
		case slices.Contains(includers, name):
			return layer{}, files.FaultAt(base.Location(), "%s includes itself through bases", base.Value)
		case len(s.inputs) > mostLayers:
			return layer{}, files.FaultAt(base.Location(), "the helmfile reads more than the limit of %d files", mostLayers)
		}
		loaded, err := r.loadFile(s, r.File(name), includers)
		if err != nil {
			return layer{}, files.WithLine(err, base.Location())
		}
		merged = merged.with(loaded, joinLists)
	}
	own, err := layerOf(document)
	if err != nil {
		return layer{}, err
	}
	r.addEnvironment(s, own)
	return merged.with(own, joinLists), nil
}

// mostLayers bounds the work on bases that include each other many times over.
const mostLayers = 2000

func layerOf(document files.Node) (layer, error) {
	own := layer{written: map[string][]files.Node{}}
	data, err := document.JSON()
	if err != nil {
		return layer{}, err
	}
	if gotmpl.DecodeKeepingNumbers(data, &own.fields) != nil {
		return layer{}, files.FaultAt(document.Location(), "a helmfile must be a map")
	}
	for key, value := range own.fields {
		own.written[key] = []files.Node{document.Field(key)}
		if _, isList := value.([]any); isList {
			own.written[key] = document.Field(key).Items()
		}
	}
	return own, nil
}

// listRule says what becomes of a list that two layers have.
type listRule bool

const (
	joinLists    listRule = true
	replaceLists listRule = false
)

// with lays another layer over this one. helmfile merges Go structs, in which false and "" override nothing.
func (l layer) with(top layer, rule listRule) layer {
	merged := layer{fields: mergeFields(l.fields, top.fields, rule), written: map[string][]files.Node{}}
	maps.Copy(merged.written, l.written)
	for key, value := range top.fields {
		_, isList := value.([]any)
		if isList && rule == joinLists {
			merged.written[key] = slices.Concat(l.written[key], top.written[key])
		} else if !gotmpl.IsEmpty(value) {
			merged.written[key] = top.written[key]
		}
	}
	// A template is replaced as a whole.
	if templates, ok := top.fields["templates"].(map[string]any); ok && len(templates) > 0 {
		maps.Copy(merged.fields["templates"].(map[string]any), templates)
	}
	return merged
}

func mergeFields(base, top map[string]any, rule listRule) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, base)
	for key, value := range top {
		if gotmpl.IsEmpty(value) && merged[key] != nil {
			continue
		}
		switch over := value.(type) {
		case map[string]any:
			under, _ := merged[key].(map[string]any)
			value = mergeFields(under, over, rule)
		case []any:
			if under, wasList := merged[key].([]any); wasList && rule == joinLists {
				value = slices.Concat(under, over)
			}
		}
		merged[key] = value
	}
	return merged
}

// addEnvironment follows LoadEnvValues in pkg/state/create.go. The file's own values are the defaults
// of the environment's.
func (r *reader) addEnvironment(s *state, own layer) {
	var spec struct {
		Values       []files.RawJSON
		Environments map[string]environment
	}
	_ = json.Unmarshal(files.MustJSON(own.fields), &spec) // a mistake is reported once all layers are merged
	for name := range spec.Environments {
		r.environments[name] = true
	}
	current := spec.Environments[r.environment]
	if current.MergeStrategy == "fallback" {
		slices.Reverse(current.Values)
	}
	s.defaults = gotmpl.Merge(s.defaults, r.stateValues(&s.scope, spec.Values, s.values))
	s.ofEnvironment = gotmpl.Merge(s.ofEnvironment, r.stateValues(&s.scope, current.Values, s.values))
	s.values = gotmpl.Merge(gotmpl.Merge(s.defaults, s.ofEnvironment), s.passed)
	for _, name := range current.Secrets {
		s.gaps = append(s.gaps, name+" is encrypted")
	}
}

// stateValues merges values of the helmfile itself, which are files or maps. Its templates see the values so far.
func (r *reader) stateValues(in *scope, entries []files.RawJSON, known map[string]any) map[string]any {
	var values map[string]any
	add := func(text []byte) error {
		var more map[string]any
		err := kubeyaml.Unmarshal(text, &more)
		values = gotmpl.Merge(values, more)
		return err
	}
	for _, entry := range entries {
		var pattern string
		if json.Unmarshal(entry, &pattern) != nil {
			_ = add(entry) // what is no map sets nothing
			continue
		}
		for _, name := range r.Glob(path.Join(in.dir, pattern)) {
			f, err := r.templates.file(in, r.File(name), r.fileData(gotmpl.Merge(known, values)))
			if err == nil && add(f.Data) != nil {
				err = fmt.Errorf("%s is not a map of values", f.Shown)
			}
			if err != nil {
				in.gaps = append(in.gaps, err.Error())
			}
		}
	}
	return values
}
