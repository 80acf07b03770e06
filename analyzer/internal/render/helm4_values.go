package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/waitlint/waitlint/analyzer/internal/load"
)

// This file holds the ways in which Helm 4 reads and merges values differently.

// hasLaterDocument reports whether a values file may go on after its first document, where Helm 3 stops reading.
func hasLaterDocument(data []byte) bool {
	hasBegun := false
	hasEnded := false
	for line := range bytes.Lines(data) {
		content := bytes.TrimSpace(line)
		switch {
		case len(content) == 0 || content[0] == '#':
		case bytes.HasPrefix(line, []byte("---")):
			hasEnded = hasBegun
			hasBegun = true
		case hasEnded:
			return true
		default:
			hasBegun = true
		}
	}
	return false
}

// mergeDocuments reads every document of a values file, and a later one wins: LoadValues in pkg/chart/v2/loader.
func mergeDocuments(name string, data []byte) (map[string]any, error) {
	merged := map[string]any{}
	// The reader can lose a last line that has no line end.
	reader := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(string(data) + "\n")))
	for number := 1; ; number++ {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return merged, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: invalid YAML: only a comment may follow --- on its line", name)
		}
		var values map[string]any
		if err := yaml.Unmarshal(document, &values); err != nil {
			_, problem := load.YAMLProblem(err)
			return nil, fmt.Errorf("%s: invalid YAML in document %d: %s", name, number, problem)
		}
		merged = overlay(merged, values)
	}
}

// readLaterDocuments completes the defaults of each chart, of which the loader has read only the first document.
func readLaterDocuments(tree *load.Tree) error {
	for _, c := range charts(tree.Root) {
		file := tree.File(c, valuesFile)
		if !hasLaterDocument(file.Text()) {
			continue
		}
		values, err := mergeDocuments(file.Path, file.Text())
		if err != nil {
			return err
		}
		c.Values = values
	}
	return nil
}

// isJSONObject reports whether the argument of --set-json is a whole object, which only Helm 4 takes.
func isJSONObject(arg string) bool { return strings.HasPrefix(strings.TrimSpace(arg), "{") }

func parseJSONObject(arg string, into map[string]any) error {
	var object map[string]any
	if err := json.Unmarshal([]byte(strings.TrimSpace(arg)), &object); err != nil {
		return err
	}
	maps.Copy(into, overlay(into, object))
	return nil
}

// withoutNullDefaults returns a copy of a chart that Helm 3 coalesces as Helm 4.2 does the original, which leaves
// out the nulls of a chart's own values: coalesceValues in pkg/chart/common/util. Given holds the values that
// override those of the chart. The result says too whether any null was left out.
func withoutNullDefaults(original *chart.Chart, given map[string]any) (copied *chart.Chart, dropped bool) {
	copied = new(*original)
	copied.Values = map[string]any{}
	for key, value := range original.Values {
		override, isGiven := given[key]
		if value == nil && !isGiven {
			dropped = true
			continue
		}
		// A subchart's section keeps its nulls if something overrides that section too. They then remove its defaults.
		_, overrideIsMap := override.(map[string]any)
		isSubchart := func(subchart *chart.Chart) bool { return subchart.Name() == key }
		keepsNulls := overrideIsMap && slices.ContainsFunc(original.Dependencies(), isSubchart)
		if table, isMap := value.(map[string]any); isMap && !keepsNulls && holdsNull(table) {
			value = withoutNulls(table)
			dropped = true
		}
		copied.Values[key] = value
	}
	merged := overlay(copied.Values, given)
	var subcharts []*chart.Chart
	for _, subchart := range original.Dependencies() {
		section, _ := merged[subchart.Name()].(map[string]any)
		own, droppedBelow := withoutNullDefaults(subchart, section)
		subcharts = append(subcharts, own)
		dropped = dropped || droppedBelow
	}
	copied.SetDependencies(subcharts...)
	return copied, dropped
}

// holdsNull looks into maps, and like Helm not into lists.
func holdsNull(table map[string]any) bool {
	for _, value := range table {
		if inner, isMap := value.(map[string]any); value == nil || isMap && holdsNull(inner) {
			return true
		}
	}
	return false
}

func withoutNulls(table map[string]any) map[string]any {
	kept := make(map[string]any, len(table))
	for key, value := range table {
		if inner, isMap := value.(map[string]any); isMap {
			kept[key] = withoutNulls(inner)
		} else if value != nil {
			kept[key] = value
		}
	}
	return kept
}

// processDependenciesAsHelm4 enables the subcharts and imports their values. Helm 4 leaves out the nulls in the
// sections of subcharts when it asks which are enabled, which is earlier than withoutNullDefaults can act.
func processDependenciesAsHelm4(root *chart.Chart, given map[string]any) error {
	root.Values = maps.Clone(root.Values)
	nullSections := map[string]bool{}
	for _, subchart := range root.Dependencies() {
		name := subchart.Name()
		section, hasSection := root.Values[name]
		if _, isGiven := given[name]; isGiven || !hasSection {
			continue
		}
		switch section := section.(type) {
		case nil:
			nullSections[name] = true
			delete(root.Values, name)
		case map[string]any:
			root.Values[name] = withoutNulls(section)
		}
	}
	if err := chartutil.ProcessDependenciesWithMerge(root, given); err != nil {
		return err
	}
	// Its import of values keeps nulls, and so still fails on such a section if any entry is enabled.
	for _, subchart := range root.Dependencies() {
		if nullSections[subchart.Name()] && len(root.Metadata.Dependencies) > 0 {
			return fmt.Errorf("type mismatch on %s", subchart.Name())
		}
	}
	return nil
}
