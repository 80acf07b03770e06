package cli

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/check"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/config"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
)

func (s *session) readValues() error {
	files, err := s.readValuesFiles("values")
	if err != nil {
		return err
	}
	values := analyzer.Values{
		Files:      files,
		Set:        s.flags.StringSlice("set"),
		SetString:  s.flags.StringSlice("set-string"),
		SetFile:    s.flags.StringSlice("set-file"),
		SetJSON:    s.flags.StringSlice("set-json"),
		SetLiteral: s.flags.StringSlice("set-literal"),
	}
	if slices.ContainsFunc(values.SetFile, regexp.MustCompile(`=(-|/dev/stdin|/dev/fd/0)(,|$)`).MatchString) {
		return errors.New("--set-file cannot read standard input, since each render reads the file anew; save it first")
	}
	sources := commaList[string](s.flags, "values")
	if len(slices.Concat(values.Set, values.SetString, values.SetFile, values.SetJSON, values.SetLiteral)) > 0 {
		sources = append(sources, "--set")
	}
	if values.Name = strings.Join(sources, ", "); values.Name != "" {
		s.values = &values
	}

	if files, err = s.readValuesFiles("from-values"); len(files) > 0 {
		s.fromValues = &analyzer.Values{Name: files[0].Name, Files: files}
	}
	return err
}

func (s *session) readValuesFiles(flag string) ([]analyzer.ValuesFile, error) {
	var files []analyzer.ValuesFile
	for _, name := range commaList[string](s.flags, flag) {
		data, err := s.readValuesFile(name)
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", flag, err)
		}
		files = append(files, analyzer.ValuesFile{Name: filepath.ToSlash(name), Data: data})
	}
	return files, nil
}

func (s *session) readValuesFile(name string) ([]byte, error) {
	switch {
	case name == check.Stdin:
		return s.readStdin()
	case strings.Contains(name, "://"):
		return nil, errors.New("waitlint never uses the network; download the file first")
	}
	return repo.ReadAny(name)
}

// valuesFor returns the sets of values to check a chart with: the command line's, else the
// configuration's, else the defaults and chart-testing's.
func (s *session) valuesFor(chart repo.Chart) ([]analyzer.Values, error) {
	if s.values != nil {
		return []analyzer.Values{*s.values}, nil
	}
	if sets := s.settingsOf(chart).Values; len(sets) > 0 {
		return s.configuredValues(sets)
	}
	return ciValues(chart)
}

func (s *session) configuredValues(sets []config.Values) ([]analyzer.Values, error) {
	var all []analyzer.Values
	for _, set := range sets {
		values := analyzer.Values{Name: set.Label(), Set: set.Set}
		for _, name := range set.Files {
			file := s.configured(name)
			data, err := file.read()
			if err != nil {
				return nil, fmt.Errorf("the configured values: %w", err)
			}
			values.Files = append(values.Files, analyzer.ValuesFile{Name: file.path, Data: data})
		}
		all = append(all, values)
	}
	return all, nil
}

func ciValues(chart repo.Chart) ([]analyzer.Values, error) {
	names := chart.CIValues()
	// Where there are such files chart-testing never installs the defaults, so those may not render.
	all := []analyzer.Values{{Optional: len(names) > 0}}
	for _, name := range names {
		file := path.Join(filepath.ToSlash(chart.Path), name)
		data, err := repo.ReadFile(chart.Boundary(), file)
		if err != nil {
			return nil, err
		}
		all = append(all, analyzer.Values{Name: name, Files: []analyzer.ValuesFile{{Name: file, Data: data}}})
	}
	return all, nil
}

func (s *session) settingsOf(chart repo.Chart) config.Chart {
	return s.stored.config.For(s.stored.configKey(chart))
}
