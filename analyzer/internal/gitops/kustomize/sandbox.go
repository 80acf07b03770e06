package kustomize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
)

// The layout of the sandbox. Beside the source lie the recipe's top and the injected objects.
const (
	sourceDir    = "/source"
	topDir       = "../made"
	injectedFile = topDir + "/rendered.yaml"
)

// errorChain holds the phrases with which the library leads from the top to the folder that has the mistake.
var errorChain = []string{
	"accumulating resources", "recursed accumulation of path", "accumulating components", "accumulateDirectory",
}

// sandbox is all that the library sees of the world: one source, read-only, in a file system of its own.
type sandbox struct {
	// FileSystem is empty, and takes the calls that a build never makes.
	filesys.FileSystem
	tree   *files.Tree
	source files.Source
	recipe Recipe
	// made holds the files that exist only here.
	made      map[string][]byte
	injection injection
	// lenient lets a patch match nothing, as its object may be in a chart or a remote resource.
	lenient bool

	// listedBy holds, for a resource, the folders whose kustomizations list it.
	listedBy map[string][]string
	// uses holds, for a folder, all that its kustomization names but resources.
	uses map[string][]string
	// read holds the files in the order in which they were read.
	read           []*files.File
	kustomizations []Kustomization
	Omissions
	// failure is a mistake in a kustomization, which the library would report as a missing one.
	failure error
}

// injection adds a chart's objects to the resources of one kustomization.
type injection struct {
	dir     string
	objects []byte
}

// run builds a recipe. If that fails after charts or remote resources were left out, it tries again leniently.
func run(tree *files.Tree, recipe Recipe, injected injection) (*sandbox, []*resource.Resource, error) {
	box := newSandbox(tree, recipe, injected)
	resources, err := box.build()
	lacksObjects := len(box.Unread) > 0 || slices.ContainsFunc(box.kustomizations, Kustomization.hasCharts)
	if err != nil && lacksObjects {
		box = newSandbox(tree, recipe, injected)
		box.lenient = true
		resources, err = box.build()
	}
	return box, resources, err
}

func newSandbox(tree *files.Tree, recipe Recipe, injected injection) *sandbox {
	return &sandbox{
		FileSystem: filesys.MakeFsInMemory(),
		tree:       tree,
		source:     recipe.Source,
		recipe:     recipe,
		made:       map[string][]byte{injectedFile: injected.objects},
		injection:  injected,
		listedBy:   map[string][]string{},
		uses:       map[string][]string{},
	}
}

func (s *sandbox) build() ([]*resource.Resource, error) {
	top := Kustomization{Dir: topDir}
	if err := json.Unmarshal(s.recipe.Top, &top.Kustomization); err != nil {
		return nil, err
	}
	for _, names := range [][]string{top.Resources, top.Components} {
		for i, name := range names {
			if !files.LooksRemote(name) {
				names[i] = ".." + absolute(name)
			}
		}
	}
	top.BuildMetadata = []string{types.OriginAnnotations}
	confined, err := s.confine(top)
	if err != nil {
		return nil, err
	}
	s.made[topDir+"/kustomization.yaml"] = confined
	options := krusty.MakeDefaultOptions()
	// Flux lifts the restriction, and the sandbox keeps a build inside the source anyway.
	options.LoadRestrictions = types.LoadRestrictionsNone
	options.Reorder = krusty.ReorderOptionNone
	resources, err := s.kustomize(options)
	if err != nil {
		return nil, cmp.Or(s.failure, briefly(err))
	}
	return resources.Resources(), nil
}

// kustomize makes an error of the library's panics, such as the one for two objects that a patch has given the same name.
func (s *sandbox) kustomize(options *krusty.Options) (resources resmap.ResMap, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return krusty.MakeKustomizer(options).Run(s, absolute(topDir))
}

// briefly keeps the cause of the library's error, without the chain of folders before it and any patch after it.
func briefly(err error) error {
	message := err.Error()
	for _, phrase := range errorChain {
		if at := strings.LastIndex(message, phrase); at >= 0 {
			_, rest, _ := strings.Cut(message[at:], ": ")
			message = cmp.Or(rest, message)
		}
	}
	// The cause of a plug-in's failure follows its whole configuration.
	if _, cause, found := strings.Cut(message, "\n`: "); found {
		message = cause
	}
	message, _, _ = strings.Cut(message, "\n")
	message, _, _ = strings.Cut(message, ` [patch: "`)
	message = strings.ReplaceAll(strings.Trim(message, `"`), sourceDir+"/", "")
	return fmt.Errorf("kustomize fails: %.300s", message)
}

// inSource turns one of the library's absolute paths into one from the source's root.
func inSource(name string) string { return repo.Relative(sourceDir, name) }

// absolute is the reverse of inSource.
func absolute(names ...string) string { return path.Join(sourceDir, path.Join(names...)) }

func (s *sandbox) IsDir(name string) bool {
	return inSource(name) == topDir || s.source.IsDir(s.tree, inSource(name))
}

func (s *sandbox) Exists(name string) bool {
	_, found := s.source.Resolve(s.tree, inSource(name))
	return found || s.IsDir(name) || s.made[inSource(name)] != nil
}

func (s *sandbox) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	name = filepath.Clean(name)
	switch {
	case s.IsDir(name):
		return filesys.ConfirmedDir(name), "", nil
	case s.Exists(name):
		return filesys.ConfirmedDir(filepath.Dir(name)), filepath.Base(name), nil
	}
	return "", "", fmt.Errorf("%s %w", inSource(name), files.ErrMissing)
}

func (s *sandbox) ReadFile(name string) ([]byte, error) {
	name = inSource(name)
	if data := s.made[name]; data != nil {
		return data, nil
	}
	found, exists := s.source.Resolve(s.tree, name)
	if !exists || s.tree.IsDir(found) {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	f := s.tree.File(found)
	s.read = append(s.read, f)
	if IsKustomization(name) {
		return s.readKustomization(f, name)
	}
	if s.listedBy[name] != nil {
		// One broken file would fail the whole build, and hide every other release in it.
		if _, err := f.Documents(); err != nil {
			s.Broken = append(s.Broken, err)
			return nil, nil
		}
	}
	return f.Data, f.Err
}

func (s *sandbox) readKustomization(f *files.File, name string) ([]byte, error) {
	k, err := readKustomization(f, path.Dir(name))
	if err != nil {
		s.failure = err
		return nil, err
	}
	if k.hasUnknownField {
		s.Gaps = append(s.Gaps, f.Shown+" has a field that kustomize does not know")
	}
	if k.Dir == s.recipe.Edited {
		k.edit(s.recipe.Edits)
	}
	s.kustomizations = append(s.kustomizations, k)
	s.uses[k.Dir] = append(s.uses[k.Dir], name)
	return s.confine(k)
}

// inputs names the files that bear on a resource or a folder: those of each kustomization above it.
func (s *sandbox) inputs(name string) []string {
	var names []string
	seen := map[string]bool{}
	var addUsed, addAbove func(name string)
	addUsed = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		if found, exists := s.source.Resolve(s.tree, name); exists && s.uses[name] == nil {
			names = append(names, found)
		}
		for _, used := range s.uses[name] {
			addUsed(used)
		}
	}
	addAbove = func(name string) {
		addUsed(name)
		for _, dir := range s.listedBy[name] {
			if !seen[dir] {
				addAbove(dir)
			}
		}
	}
	addAbove(name)
	return names
}
