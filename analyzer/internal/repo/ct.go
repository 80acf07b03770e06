package repo

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v2"

	"github.com/waitlint/waitlint/analyzer/internal/boundary"
)

// ChartTesting is the part of chart-testing's ct.yaml that selects charts.
type ChartTesting struct {
	ChartDirs         names `yaml:"chart-dirs"`
	Charts            names `yaml:"charts"`
	ExcludedCharts    names `yaml:"excluded-charts"`
	ExcludeDeprecated bool  `yaml:"exclude-deprecated"`
}

// names is a list, which chart-testing also takes as one comma-separated string.
type names []string

// UnmarshalYAML reads either form.
func (n *names) UnmarshalYAML(decode func(any) error) error {
	var joined string
	if decode(&joined) == nil {
		*n = strings.FieldsFunc(joined, func(r rune) bool { return r == ',' || r == ' ' })
		return nil
	}
	return decode((*[]string)(n))
}

// ChartTestingFiles lists where repositories keep ct.yaml, from the folder that ct runs in.
func ChartTestingFiles() []string {
	var files []string
	for _, dir := range []string{".", ".ct", ".github", ".github/linters", ".github/configs"} {
		for _, name := range []string{"ct.yaml", "ct.yml", "ct.json"} {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

// ParseChartTesting reads a ct.yaml. Keys that do not select charts are passed over.
func ParseChartTesting(data []byte) (ChartTesting, error) {
	var settings ChartTesting
	if len(data) > maxYAMLSize {
		return settings, fmt.Errorf("is larger than the limit of %d KiB", maxYAMLSize>>10)
	}
	err := yaml.Unmarshal(data, &settings)
	if max(len(settings.Charts), len(settings.ChartDirs)) > maxListed {
		return settings, fmt.Errorf("lists more than the limit of %d folders", maxListed)
	}
	if problems, ok := errors.AsType[*yaml.TypeError](err); ok {
		line, _, _ := strings.Cut(problems.Errors[0], ":")
		return settings, fmt.Errorf("%s: this value does not have the type that chart-testing expects", line)
	}
	return settings, err
}

// ListsFolders reports whether the settings say where the charts are.
func (ct ChartTesting) ListsFolders() bool { return len(ct.Charts)+len(ct.ChartDirs) > 0 }

// Folders lists where the charts are, from dir, the folder that ct runs in.
func (ct ChartTesting) Folders(dir string) ([]string, error) {
	listed := ct.Charts
	if len(listed) == 0 {
		listed = ct.ChartDirs
	}
	if len(listed) == 0 {
		return []string{dir}, nil
	}
	var folders []string
	for _, name := range listed {
		folder := filepath.Join(dir, name)
		if !boundary.Dir(Real(dir)).Holds(Real(folder)) {
			return nil, fmt.Errorf("ct.yaml lists %.200q, which is outside %s", name, dir)
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// Excludes reports whether chart-testing leaves a chart out.
func (ct ChartTesting) Excludes(chart Chart) bool {
	named := len(ct.Charts) == 0 && slices.Contains(ct.ExcludedCharts, filepath.Base(chart.Path))
	return named || ct.ExcludeDeprecated && chart.Deprecated()
}
