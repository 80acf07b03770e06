package kustomize

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/api/konfig"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/model"
)

// indexAnnotation leads from an object that the library returns back to its document.
const indexAnnotation = "waitlint/document"

// PostRenderer is a build that a chart's objects go through.
type PostRenderer struct {
	Recipe Recipe
	// Into is the folder whose kustomization takes the objects. It is empty for the recipe's top.
	Into      string
	SkipHooks bool
}

// PostRendering applies a PostRenderer to the renders of one release, most of which print much the same.
type PostRendering struct {
	PostRenderer
	tree *files.Tree
	// done holds the latest runs, by their documents.
	done map[[sha256.Size]byte]postRendered
}

type postRendered struct {
	documents  []string
	hasRenamed bool
	err        error
}

// In returns the post-renderer for a repository.
func (p PostRenderer) In(tree *files.Tree) *PostRendering {
	return &PostRendering{PostRenderer: p, tree: tree, done: map[[sha256.Size]byte]postRendered{}}
}

// postRender is one run of a PostRenderer.
type postRender struct {
	PostRenderer
	// input holds the documents that go through the build.
	input bytes.Buffer
	// indexes finds a document by its object's kind and name.
	indexes map[model.Ref]int
	// hasRenamed says that an object has come back under another name.
	hasRenamed bool
}

// Apply returns each document as the build changes it, at the same index. One that the build deletes becomes "".
func (p *PostRendering) Apply(documents []string) ([]string, error) {
	if changed, ok := p.applyInParts(documents); ok {
		return changed, nil
	}
	whole := p.applyOnce(documents)
	return whole.documents, whole.err
}

// applyInParts builds a few documents at a time. It returns false if one of them may bear on another:
// through a changed name, or through a patch that fails where its object is absent.
func (p *PostRendering) applyInParts(documents []string) ([]string, bool) {
	// Only the recipe of a HelmRelease is sure to hold nothing but patches and images.
	if len(documents) <= partSize || p.Into != "" {
		return nil, false
	}
	var changed []string
	for part := range slices.Chunk(documents, partSize) {
		built := p.applyOnce(part)
		if built.err != nil || built.hasRenamed {
			return nil, false
		}
		changed = append(changed, built.documents...)
	}
	return changed, true
}

func (p *PostRendering) applyOnce(documents []string) postRendered {
	const mostKept = 64
	key := sha256.Sum256(fmt.Appendf(nil, "%q", documents))
	if known, isKnown := p.done[key]; isKnown {
		return known
	}
	if len(p.done) == mostKept {
		clear(p.done)
	}
	r := &postRender{PostRenderer: p.PostRenderer, indexes: map[model.Ref]int{}}
	changed, err := r.apply(p.tree, documents)
	p.done[key] = postRendered{changed, r.hasRenamed, err}
	return p.done[key]
}

func (r *postRender) apply(tree *files.Tree, documents []string) ([]string, error) {
	changed := make([]string, len(documents))
	for i, document := range documents {
		untouched, err := r.add(i, document)
		if err != nil {
			return nil, err
		}
		changed[i] = untouched
	}
	injected := injection{dir: cmp.Or(r.Into, topDir), objects: append(r.input.Bytes(), '\n')}
	_, resources, err := run(tree, r.Recipe, injected)
	if err != nil {
		return nil, err
	}
	for _, built := range resources {
		annotations := built.GetAnnotations()
		named, keptName := r.indexes[model.Ref{Kind: built.GetKind(), Name: built.GetName()}]
		r.hasRenamed = r.hasRenamed || !keptName
		i, err := strconv.Atoi(annotations[indexAnnotation])
		if err != nil || i < 0 || i >= len(changed) { // a patch may replace all annotations
			if !keptName {
				continue
			}
			i = named
		}
		delete(annotations, indexAnnotation)
		if err := cmp.Or(built.SetAnnotations(annotations), built.SetOrigin(nil)); err != nil {
			return nil, err
		}
		data, err := built.MarshalJSON()
		if err != nil {
			return nil, err
		}
		changed[i] = string(data)
	}
	return changed, nil
}

// add puts a document into the build. It returns the document instead if that has to stay as it is.
func (r *postRender) add(index int, document string) (untouched string, err error) {
	// Helm lets the last of two equal keys win, where the library fails.
	data, err := kubeyaml.YAMLToJSON([]byte(document))
	if err != nil || document == "" {
		return "", nil
	}
	object, err := kyaml.ConvertJSONToYamlNode(string(data))
	if err != nil {
		return "", err
	}
	annotations := object.GetAnnotations()
	name := model.Ref{Kind: object.GetKind(), Name: object.GetName()}
	_, isRepeated := r.indexes[name]
	_, isHook := annotations["helm.sh/hook"]
	if isHook && r.SkipHooks || name.Name == "" || isRepeated {
		return document, nil
	}
	r.indexes[name] = index
	annotations[indexAnnotation] = strconv.Itoa(index)
	if r.Into != "" {
		annotations[konfig.HelmGeneratedAnnotation] = "true"
	}
	if err := object.SetAnnotations(annotations); err != nil {
		return "", err
	}
	r.input.WriteString("---\n" + object.MustString())
	return "", nil
}
