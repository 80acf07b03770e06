package render

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/strvals"
	"sigs.k8s.io/yaml"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/model"
)

const valuesFile = "values.yaml"

// Values holds what Helm's flags of the same names give. SetFile reads the files that it names.
type Values struct {
	Files                                        []model.ValuesFile
	Set, SetString, SetFile, SetJSON, SetLiteral []string
	// Private holds texts that no message may repeat.
	Private []string
	// Lenient passes over required and fail, as `helm lint` does.
	Lenient bool
}

// Given returns what a set of values that has rendered says, without the chart's defaults.
func (v Values) Given() map[string]any {
	given, _ := v.merge()
	return given
}

// SetsNothing reports whether a set of values that has rendered is empty.
func (v Values) SetsNothing() bool { return len(v.Given()) == 0 }

// merge is for callers that serve both Helms. It prefers Helm 4's reading, which leaves nothing out.
func (v Values) merge() (map[string]any, error) {
	if merged, err := v.mergeAs(Helm4); err == nil {
		return merged, nil
	}
	return v.mergeAs(Helm3)
}

// mergeAs follows MergeValues in Helm's pkg/cli/values, which cannot be imported without its network code.
func (v Values) mergeAs(helm Helm) (map[string]any, error) {
	merged := map[string]any{}
	for _, file := range v.Files {
		values, err := readValuesFile(file, helm)
		if err != nil {
			return nil, err
		}
		merged = overlay(merged, values)
	}
	for _, arg := range v.SetJSON {
		if err := parseJSON(arg, merged, helm); err != nil {
			return nil, err
		}
	}
	for _, flag := range []struct {
		name  string
		args  []string
		parse func(string, map[string]any) error
	}{
		{"--set", v.Set, strvals.ParseInto},
		{"--set-string", v.SetString, strvals.ParseIntoString},
		{"--set-file", v.SetFile, parseFile},
		{"--set-literal", v.SetLiteral, strvals.ParseLiteralInto},
	} {
		for _, arg := range flag.args {
			if err := flag.parse(arg, merged); err != nil {
				return nil, flagError(flag.name, arg, err)
			}
		}
	}
	return merged, nil
}

func readValuesFile(f model.ValuesFile, helm Helm) (map[string]any, error) {
	if helm == Helm4 && hasLaterDocument(f.Data) {
		return mergeDocuments(f.Name, f.Data)
	}
	var values map[string]any
	if err := yaml.Unmarshal(f.Data, &values); err != nil {
		return nil, load.YAMLError(f.Name, err)
	}
	return values, nil
}

// parseJSON reads one --set-json. Its errors quote no part of an object, which may hold a password.
func parseJSON(arg string, into map[string]any, helm Helm) error {
	switch {
	case !isJSONObject(arg):
		if err := strvals.ParseJSON(arg, into); err != nil {
			return flagError("--set-json", arg, err)
		}
	case helm == Helm3:
		return errors.New("--set-json: only Helm 4 takes a whole object; write key=JSON")
	case parseJSONObject(arg, into) != nil:
		return errors.New("--set-json: the object is not valid JSON")
	}
	return nil
}

func parseFile(arg string, into map[string]any) error {
	return strvals.ParseIntoFile(arg, into, func(name []rune) (any, error) {
		data, err := os.ReadFile(string(name))
		return string(data), err
	})
}

// flagError names only the first key, since Helm's message can quote part of a password.
func flagError(flag, arg string, err error) error {
	key, _, hasValue := strings.Cut(arg, "=")
	if !hasValue {
		return fmt.Errorf("an argument of %s has no =; write key=value", flag)
	}
	if _, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("%s %.200s: %w", flag, key, err)
	}
	advice := `write key=value, escape a comma in a value as \, and give a key one shape only`
	if flag == "--set-json" {
		advice = "write key=JSON"
	}
	return fmt.Errorf("%s %.200s: Helm cannot read this; %s", flag, key, advice)
}

func overlay(base, top map[string]any) map[string]any {
	merged := maps.Clone(base)
	for key, value := range top {
		over, isMap := value.(map[string]any)
		if under, wasMap := merged[key].(map[string]any); isMap && wasMap {
			value = overlay(under, over)
		}
		merged[key] = value
	}
	return merged
}

// prepareValues enables the subcharts, and merges the user's values with the defaults.
func (r *Renderer) prepareValues(selectCharts selector) error {
	given, err := r.config.Values.mergeAs(r.config.Helm)
	if err != nil {
		return err
	}
	r.selection, err = selectCharts(r.chart, given, r.config.functions())
	return err
}

// copier copies values, which templates may change. A map that Helm shares
// between charts, as it does with globals, stays shared in the copy.
type copier map[uintptr]map[string]any

func (c copier) copy(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return c.copyMap(value)
	case []any:
		list := slices.Clone(value)
		for i, item := range list {
			list[i] = c.copy(item)
		}
		return list
	}
	return value
}

func (c copier) copyMap(values map[string]any) map[string]any {
	identity := reflect.ValueOf(values).Pointer()
	if known, ok := c[identity]; ok {
		return known
	}
	copied := maps.Clone(values)
	c[identity] = copied
	for key, value := range values {
		switch value.(type) {
		case map[string]any, []any:
			copied[key] = c.copy(value)
		}
	}
	return copied
}
