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

// selection is a chart with the subcharts that some values enable, and those values merged with the defaults.
type selection struct {
	tree      *load.Tree
	templates *templates
	values    map[string]any
	// disabled names the root chart's other dependencies.
	disabled []string
}

// selector is selectCharts, or a function that gives the same for less work.
type selector func(loaded *load.Chart, given map[string]any, functions functionSet) (selection, error)

func selectCharts(loaded *load.Chart, given map[string]any, functions functionSet) (selection, error) {
	tree := loaded.Tree()
	declared := dependencyNames(tree.Root)
	defer ahead(preparations(loaded, tree, functions))()
	if err := processDependencies(tree, given, functions.helm); err != nil {
		return selection{}, err
	}
	values, err := coalesce(tree.Root, given, functions.helm)
	if err != nil {
		return selection{}, asRefusal(tree, err)
	}
	enabled := dependencyNames(tree.Root)
	disabled := slices.DeleteFunc(declared, func(name string) bool { return slices.Contains(enabled, name) })
	return selection{tree, newTemplates(loaded, tree, functions), values, disabled}, nil
}

// selectOnce shares the work between values that differ only in keys which no subchart and no condition looks at.
// That work is mostly Helm's, which copies every default several times.
func selectOnce(loaded *load.Chart, given map[string]any, functions functionSet) (selection, error) {
	type key struct {
		chart     load.Digest
		given     string
		functions functionSet
	}
	isDecisive := decisiveKeys(loaded.Tree().Root)
	decisive := map[string]any{}
	others := map[string]any{}
	for name, value := range given {
		if isDecisive[name] {
			decisive[name] = value
		} else {
			others[name] = value
		}
	}
	shared, err := load.MemoOrFail(loaded, key{loaded.Digest(), fmt.Sprintf("%#v", decisive), functions}, func() (selection, error) {
		return selectCharts(loaded, decisive, functions)
	})
	if err != nil {
		return selection{}, err
	}
	return shared.with(others, functions.helm)
}

// with adds values whose keys only the root chart reads. Helm merges each of those on its own.
func (s selection) with(given map[string]any, helm Helm) (selection, error) {
	s.values = maps.Clone(s.values)
	alone := &chart.Chart{Metadata: s.tree.Root.Metadata, Values: map[string]any{}}
	for name := range given {
		delete(s.values, name)
		if value, hasDefault := s.tree.Root.Values[name]; hasDefault {
			alone.Values[name] = value
		}
	}
	merged, err := coalesce(alone, given, helm)
	maps.Copy(s.values, merged)
	return s, asRefusal(s.tree, err)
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

// coalesce merges the user's values with the defaults of a chart whose dependencies are processed.
func coalesce(root *chart.Chart, given map[string]any, helm Helm) (map[string]any, error) {
	if helm == Helm4 {
		root, _ = withoutNullDefaults(root, given)
	}
	return chartutil.CoalesceValues(root, given)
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
