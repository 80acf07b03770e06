package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/waitlint/waitlint/analyzer/internal/load"
)

// selection is a chart with the subcharts that some values enable.
type selection struct {
	tree      *load.Tree
	templates *templates
	// disabled names the root chart's other dependencies.
	disabled []string
}

// selector is selectCharts, or a function that remembers its results.
type selector func(loaded *load.Chart, given map[string]any, functions functionSet) (*selection, error)

func selectCharts(loaded *load.Chart, given map[string]any, functions functionSet) (*selection, error) {
	tree := loaded.Tree()
	declared := dependencyNames(tree.Root)
	defer ahead(preparations(loaded, tree, functions))()
	if err := processDependencies(tree, given, functions.helm); err != nil {
		return nil, err
	}
	enabled := dependencyNames(tree.Root)
	disabled := slices.DeleteFunc(declared, func(name string) bool { return slices.Contains(enabled, name) })
	return &selection{tree: tree, templates: newTemplates(loaded, tree, functions), disabled: disabled}, nil
}

// selectOnce serves all values that differ only in keys which no subchart and no condition looks at.
// Helm copies every default several times as it selects, which is most of the cost of merging values.
func selectOnce(loaded *load.Chart, given map[string]any, functions functionSet) (*selection, error) {
	type key struct {
		chart     load.Digest
		given     string
		functions functionSet
	}
	type selected struct {
		*selection
		err error
	}
	decisive := decisiveKeys(loaded.Tree().Root)
	given = maps.Clone(given)
	maps.DeleteFunc(given, func(key string, _ any) bool { return !decisive[key] })
	result := load.Memo(loaded, key{loaded.Digest(), fmt.Sprintf("%#v", given), functions}, func() selected {
		selection, err := selectCharts(loaded, given, functions)
		return selected{selection, err}
	})
	return result.selection, result.err
}

// decisiveKeys returns the top-level keys of the values that processDependencyEnabled in Helm's chartutil can read.
func decisiveKeys(root *chart.Chart) map[string]bool {
	keys := map[string]bool{chartutil.GlobalKey: true, "tags": true}
	for _, c := range charts(root) {
		paths := []string{c.Name()}
		for _, entry := range c.Metadata.Dependencies {
			paths = append(paths, entry.Name, entry.Alias)
			paths = append(paths, strings.Split(strings.TrimSpace(entry.Condition), ",")...)
		}
		for _, path := range paths {
			first, _, _ := strings.Cut(path, ".")
			keys[first] = true
			keys[path] = true
		}
	}
	return keys
}

// processDependencies drops the subcharts that the values switch off, and imports the values of the others.
func processDependencies(tree *load.Tree, given map[string]any, helm Helm) error {
	if helm == Helm3 {
		return asRefusal(tree, chartutil.ProcessDependenciesWithMerge(tree.Root, given))
	}
	tree.SeparateAliases()
	if err := readLaterDocuments(tree); err != nil {
		return err
	}
	return asRefusal(tree, processDependenciesAsHelm4(tree.Root, given))
}

// coalesce merges the user's values with the defaults of a tree whose dependencies are processed.
func coalesce(tree *load.Tree, given map[string]any, helm Helm) (map[string]any, error) {
	root := tree.Root
	if helm == Helm4 {
		root, _ = withoutNullDefaults(root, given)
	}
	values, err := chartutil.CoalesceValues(root, given)
	return values, asRefusal(tree, err)
}

// asRefusal rewords an error of Helm's merge, which goes on to print the value.
func asRefusal(tree *load.Tree, err error) error {
	if err == nil {
		return nil
	}
	problem, _, _ := strings.Cut(err.Error(), ":")
	return &RefusedError{message: fmt.Sprintf("%s: %.200s: the values of a subchart must be a map", tree.Name, problem)}
}

// dependencyNames lists a chart's dependencies. Helm drops those that are switched off.
func dependencyNames(c *chart.Chart) []string {
	var names []string
	for _, entry := range c.Metadata.Dependencies {
		names = append(names, cmp.Or(entry.Alias, entry.Name))
	}
	return names
}
