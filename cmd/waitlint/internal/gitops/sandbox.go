package gitops

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// sandbox is all that kustomize sees of the world: one source, read-only, at the root of a file
// system. Kustomize runs git and HTTP for whatever looks like a URL, even with plugins off, so
// each kustomization reaches it rewritten, with nothing but explicit relative paths.
type sandbox struct {
	// FileSystem is empty, and takes what kustomize never asks of a source.
	filesys.FileSystem
	tree   *tree
	source source
	// made holds the files that exist only here.
	made map[string][]byte
	// inject names the folder whose kustomization gets renderedFile as a further resource.
	inject string

	// resources holds the paths that kustomizations list as such, and read the files, in order.
	resources      map[string]bool
	read           []*file
	kustomizations []kustomization
	// unread says which objects were left out, gaps which changes to them, and broken which files, for a fault.
	unread, gaps []string
	broken       []brokenFile
	// failure is the fault in a kustomization, which kustomize would report as a missing one.
	failure error
}

// kustomization is a kustomization file, and its folder in the source.
type kustomization struct {
	types.Kustomization
	dir  string
	root node
}

type brokenFile struct {
	name string
	err  error
}

// The folder of the kustomization that a build starts from, and the file there that holds a chart's render.
const (
	madeDir      = ".waitlint"
	renderedFile = madeDir + "/rendered.yaml"
)

func newSandbox(t *tree, s source) *sandbox {
	return &sandbox{FileSystem: filesys.MakeFsInMemory(), tree: t, source: s, made: map[string][]byte{}, resources: map[string]bool{}}
}

func inSource(name string) string { return fromRoot(path.Join("/", filepath.ToSlash(name))) }

func (s *sandbox) IsDir(name string) bool {
	return inSource(name) == madeDir || s.source.isDir(s.tree, inSource(name))
}

func (s *sandbox) Exists(name string) bool {
	_, found := s.source.resolve(s.tree, inSource(name))
	return found || s.IsDir(name) || s.made[inSource(name)] != nil
}

func (s *sandbox) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	absolute := filepath.FromSlash(path.Join("/", inSource(name)))
	switch {
	case s.IsDir(name):
		return filesys.ConfirmedDir(absolute), "", nil
	case s.Exists(name):
		return filesys.ConfirmedDir(filepath.Dir(absolute)), filepath.Base(absolute), nil
	}
	return "", "", fmt.Errorf("%s %w", inSource(name), errMissing)
}

func (s *sandbox) ReadFile(name string) ([]byte, error) {
	name = inSource(name)
	if data, made := s.made[name]; made {
		return data, nil
	}
	found, exists := s.source.resolve(s.tree, name)
	if !exists || s.tree.isDir(found) {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	f := s.tree.file(found)
	s.read = append(s.read, f)
	if isKustomization(name) {
		k, err := readKustomization(f, path.Dir(name))
		if err != nil {
			s.failure = err
			return nil, err
		}
		s.kustomizations = append(s.kustomizations, k)
		return s.confine(k)
	}
	if s.resources[name] {
		// One broken file would fail the whole build, and hide every other release in it.
		if _, err := f.parse(); err != nil {
			s.broken = append(s.broken, brokenFile{f.name, err})
			return nil, nil
		}
	}
	return f.data, f.err
}

func isKustomization(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name))
}

func readKustomization(f *file, dir string) (kustomization, error) {
	k := kustomization{dir: dir}
	documents, err := f.parse()
	if err != nil || len(documents) == 0 {
		return k, err
	}
	k.root = documents[0]
	data, err := k.root.toJSON()
	if err == nil {
		err = decode(data, &k.Kustomization, (&object{origin: k.root, fallback: k.root.location()}).locate)
	}
	k.FixKustomization()
	return k, err
}

// confine returns the text of a kustomization that can reach nothing but the sandbox.
func (s *sandbox) confine(original kustomization) ([]byte, error) {
	var k types.Kustomization
	data, err := json.Marshal(original.Kustomization)
	if err == nil {
		err = json.Unmarshal(data, &k) // a deep copy
	}
	if err != nil {
		return nil, err
	}
	c, objects := confinement{s, original, &s.gaps}, confinement{s, original, &s.unread}
	k.Resources, k.Components = objects.resources(k.Resources), c.resources(k.Components)
	k.Crds, k.Configurations = c.paths(k.Crds), c.paths(k.Configurations)
	k.Patches, k.PatchesJson6902 = c.patches(k.Patches), c.patches(k.PatchesJson6902) //nolint:staticcheck // users still write it
	for _, patch := range k.PatchesStrategicMerge {                                   //nolint:staticcheck // as above
		if inline := strings.ContainsAny(string(patch), "\n{"); inline {
			k.Patches = append(k.Patches, types.Patch{Patch: string(patch)})
		} else if name, ok := c.path(string(patch)); ok {
			k.Patches = append(k.Patches, types.Patch{Path: name})
		}
	}
	k.PatchesStrategicMerge = nil //nolint:staticcheck // as above
	k.Replacements = c.replacements(k.Replacements)
	for i := range k.ConfigMapGenerator {
		c.generator(&k.ConfigMapGenerator[i].KvPairSources)
	}
	for i := range k.SecretGenerator {
		c.generator(&k.SecretGenerator[i].KvPairSources)
	}
	k.Transformers = slices.DeleteFunc(c.paths(k.Transformers), c.isPlugin)
	for _, name := range k.Generators {
		objects.leaveOut(name, "the generator %s was not run")
	}
	k.Generators, k.Validators, k.OpenAPI, k.HelmCharts, k.HelmGlobals = nil, nil, nil, nil, nil
	if s.inject == original.dir {
		k.Resources = append(k.Resources, relative(original.dir, renderedFile))
	}
	// Kustomize refuses a kustomization that has become empty.
	k.GeneratorOptions = orNew(k.GeneratorOptions)
	return json.Marshal(k)
}

func orNew[T any](given *T) *T {
	if given == nil {
		return new(T)
	}
	return given
}

// relative spells a path of the source from one of its folders.
func relative(dir, name string) string {
	if dir == "." {
		return "./" + name
	}
	return "./" + strings.Repeat("../", strings.Count(dir, "/")+1) + name
}

// confinement rewrites the paths of one kustomization.
type confinement struct {
	*sandbox
	of kustomization
	// leftOut takes the reasons.
	leftOut *[]string
}

func (c confinement) leaveOut(name, format string) {
	if strings.Contains(name, "\n") {
		name = "that is given inline"
	}
	gap := fmt.Sprintf(format, withoutCredentials(name))
	if c.of.root.present() {
		gap = c.of.root.file.spelt + ": " + gap
	}
	*c.leftOut = append(*c.leftOut, gap)
}

// path starts a name with "./", after which kustomize takes it for no URL.
func (c confinement) path(name string) (string, bool) {
	if !c.Exists(path.Join(c.of.dir, name)) && looksRemote(name) {
		c.leaveOut(name, "the remote resource %s was not fetched")
		return "", false
	}
	return "./" + name, true
}

func looksRemote(name string) bool {
	host, _, _ := strings.Cut(name, "/")
	return !strings.Contains(name, "\n") && (strings.ContainsAny(host, ":@") || strings.EqualFold(host, "github.com") || strings.Contains(name, "?ref="))
}

func (c confinement) paths(names []string) []string {
	var kept []string
	for _, name := range names {
		if name, ok := c.path(name); ok {
			kept = append(kept, name)
		}
	}
	return kept
}

func (c confinement) resources(names []string) []string {
	return slices.DeleteFunc(c.paths(names), func(name string) bool {
		full := path.Join(c.of.dir, name)
		c.sandbox.resources[full] = true
		if below("..", full) || !c.Exists(full) {
			name = strings.TrimPrefix(name, "./")
			c.broken = append(c.broken, brokenFile{full, faultAt(c.entry(name), "%s %v", name, errMissing)})
			return true
		}
		return false
	})
}

func (c confinement) patches(patches []types.Patch) []types.Patch {
	var kept []types.Patch
	for _, patch := range patches {
		ok := true
		if patch.Path != "" {
			patch.Path, ok = c.path(patch.Path)
		}
		if ok {
			kept = append(kept, patch)
		}
	}
	return kept
}

func (c confinement) replacements(replacements []types.ReplacementField) []types.ReplacementField {
	var kept []types.ReplacementField
	for _, replacement := range replacements {
		ok := true
		if replacement.Path != "" {
			replacement.Path, ok = c.path(replacement.Path)
		}
		if ok {
			kept = append(kept, replacement)
		}
	}
	return kept
}

func (c confinement) generator(sources *types.KvPairSources) {
	sources.EnvSources = c.paths(sources.EnvSources)
	var files []string
	for _, entry := range sources.FileSources {
		key, name := keyAndFile(entry)
		if name, ok := c.path(name); ok {
			files = append(files, key+"="+name)
		}
	}
	sources.FileSources = files
}

func keyAndFile(entry string) (key, name string) {
	if key, name, keyed := strings.Cut(entry, "="); keyed {
		return key, name
	}
	return path.Base(entry), entry
}

// isPlugin is false only for a file of the built-in transformers that read no further file.
func (c confinement) isPlugin(name string) bool {
	harmless := []string{
		"AnnotationsTransformer", "ImageTagTransformer", "LabelTransformer", "NamespaceTransformer",
		"PrefixSuffixTransformer", "PrefixTransformer", "ReplicaCountTransformer", "SuffixTransformer",
	}
	found, exists := c.source.resolve(c.tree, path.Join(c.of.dir, name))
	documents, err := c.tree.file(found).parse()
	inline := strings.ContainsAny(name, "\n:")
	plugin := inline || !exists || err != nil || slices.ContainsFunc(documents, func(document node) bool {
		return document.at("apiVersion").text() != "builtin" || !slices.Contains(harmless, document.at("kind").text())
	})
	if plugin {
		c.leaveOut(strings.TrimPrefix(name, "./"), "the transformer %s was not run")
	}
	return plugin
}
