package render

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/waitlint/waitlint/analyzer/internal/template"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Difference says what a chart and its values touch of the things that Helm 4 does differently.
type Difference int

const (
	// NoDifference means that one render serves both Helms.
	NoDifference Difference = iota
	// InNulls means that a template may notice the nulls that Helm 4 drops. Few that may really do.
	InNulls
	// InFeatures means a function, the version, or another way to read values.
	InFeatures
)

// DifferenceToHelm4 is for a renderer of Helm 3. It costs far less than a render.
func (r *Renderer) DifferenceToHelm4() Difference {
	r.differenceOnce.Do(func() { r.toHelm4 = r.findDifference() })
	return r.toHelm4
}

func (r *Renderer) findDifference() Difference {
	switch {
	case r.tree == nil:
		return NoDifference
	case r.hasLaterDocuments() || r.chart.Tree().AliasesInterfere() || r.usesHelm4Words():
		return InFeatures
	case r.dependsOnNulls():
		return InNulls
	}
	return NoDifference
}

// PrintsLike reports whether two renders of a chart have the same text, and the same definitions in crds/.
func (r *Release) PrintsLike(other *Release) bool {
	sameText := func(a, b *Output) bool { return a.Text == b.Text }
	return slices.EqualFunc(r.outputs, other.outputs, sameText) && len(r.CRDs()) == len(other.CRDs())
}

func (r *Renderer) hasLaterDocuments() bool {
	inFile := func(file model.ValuesFile) bool { return hasLaterDocument(file.Data) }
	inChart := func(c *chart.Chart) bool { return hasLaterDocument(r.tree.File(c, valuesFile).Text()) }
	return slices.ContainsFunc(r.config.Values.Files, inFile) || slices.ContainsFunc(charts(r.tree.Root), inChart)
}

// helm4Stems holds a part of each word that mentionsHelm4 looks for, so that most text needs no closer look.
var helm4Stems = []string{".HelmVersion", "mustTo", "duration"}

// usesHelm4Words looks at the chart's other files too, since tpl may run them.
func (r *Renderer) usesHelm4Words() bool {
	sources := r.sources()
	for _, c := range charts(r.tree.Root) {
		for _, file := range c.Files {
			holds := func(stem string) bool { return bytes.Contains(file.Data, []byte(stem)) }
			if bytes.Contains(file.Data, []byte("{{")) && slices.ContainsFunc(helm4Stems, holds) {
				sources = append(sources, template.Parse(string(file.Data)))
			}
		}
	}
	return anyCode(sources, mentionsHelm4)
}

func mentionsHelm4(code string) bool {
	if !slices.ContainsFunc(helm4Stems, func(stem string) bool { return strings.Contains(code, stem) }) {
		return false
	}
	for at := 0; at < len(code); {
		next := template.SkipToken(code, at)
		word := code[at:next]
		if word == ".HelmVersion" || slices.Contains(helm4Functions, word) {
			return true
		}
		// A literal may be given to tpl.
		if isTemplate(word) && mentionsHelm4(word[1:]) {
			return true
		}
		at = next
	}
	return false
}

// sources returns the chart's templates, and the texts among the values that tpl could run.
func (r *Renderer) sources() []*template.Template {
	var sources []*template.Template
	for _, t := range r.templates.list {
		if !t.shadowed {
			sources = append(sources, t.scanned.Source())
		}
	}
	for _, text := range textsIn(r.values, isTemplate) {
		sources = append(sources, template.Parse(text))
	}
	return sources
}

func anyCode(sources []*template.Template, fits func(code string) bool) bool {
	actionFits := func(action template.Action) bool { return !action.Comment && fits(action.Body) }
	return slices.ContainsFunc(sources, func(source *template.Template) bool {
		return slices.ContainsFunc(source.Actions, actionFits)
	})
}

// dependsOnNulls reports whether it can matter that Helm 4 drops the nulls among a chart's defaults. Many charts
// have some, but a field that is null reads as one that is absent, and Kubernetes takes it so too.
func (r *Renderer) dependsOnNulls() bool {
	given, _ := r.config.Values.mergeAs(Helm3) // New has reported its error
	root, hasNulls := withoutNullDefaults(r.tree.Root, given)
	if !hasNulls {
		return false
	}
	helm4Values, err := chartutil.CoalesceValues(root, given)
	dropped := droppedNulls{keys: map[string]bool{}, maps: map[string]bool{}, emptied: map[string]bool{}}
	if err != nil || !dropped.collect(r.values, helm4Values, "Values") {
		return true
	}
	return len(dropped.keys) > 0 && (anyCode(r.sources(), dropped.affect) || r.schemasRefuse(helm4Values))
}

// droppedNulls names the nulls that Helm 4 drops, the maps that lose them, and those maps that are empty then.
// Each is known by its last key alone, since a template reaches a value by many paths.
type droppedNulls struct{ keys, maps, emptied map[string]bool }

// collect compares a map of values under both Helms. It returns false if they differ in more than nulls.
func (d droppedNulls) collect(helm3, helm4 map[string]any, name string) (onlyNulls bool) {
	kept := 0
	for key, value := range helm3 {
		other, isKept := helm4[key]
		if !isKept && value == nil {
			d.keys[key] = true
			d.maps[name] = true
			d.emptied[name] = d.emptied[name] || len(helm4) == 0
			continue
		}
		kept++
		table, isMap := value.(map[string]any)
		otherTable, otherIsMap := other.(map[string]any)
		if isMap && otherIsMap {
			if !d.collect(table, otherTable, key) {
				return false
			}
		} else if !isKept || !reflect.DeepEqual(value, other) {
			return false
		}
	}
	return kept == len(helm4)
}

// keyFunctions are the words of a template that tell a key which is null from one which is absent.
var keyFunctions = []string{
	"range", "len", "keys", "values", "hasKey", "get", "dig", "pluck", "pick", "mergeOverwrite", "mustMergeOverwrite",
}

// affect reports whether an action uses a map that has become empty, or asks about the keys of one that lost a null.
func (d droppedNulls) affect(code string) bool {
	asksAboutKeys := false
	namesDropped := false
	for at := 0; at < len(code); {
		next := template.SkipToken(code, at)
		token := code[at:next]
		name := strings.Trim(token, `."`)
		switch {
		case token[0] == '"':
			namesDropped = namesDropped || d.maps[name] || d.keys[name]
		case token[0] == '.' && !strings.HasPrefix(code[next:], "."):
			if d.emptied[name] {
				return true
			}
			namesDropped = namesDropped || d.maps[name]
		case len(token) > 1 && slices.Contains(keyFunctions, token):
			asksAboutKeys = true
		}
		at = next
	}
	return asksAboutKeys && namesDropped
}
