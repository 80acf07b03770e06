package workspace

import (
	"fmt"
	"path"
	"path/filepath"

	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// valuesFor returns the sets of values to check a target with: the declared ones, else the command line's,
// else the configuration's, else the defaults and chart-testing's.
func (w *Workspace) valuesFor(t target) ([]model.Values, error) {
	if t.Declared != nil {
		return []model.Values{t.Declared.values()}, nil
	}
	if w.options.Values != nil {
		return []model.Values{*w.options.Values}, nil
	}
	if sets := w.stored.of(t.Chart).Values; len(sets) > 0 {
		return w.configuredValues(sets, settingsFile.read)
	}
	if t.Remote != nil {
		return []model.Values{{Placeholders: true}}, nil
	}
	return ciValues(t.Chart)
}

func (w *Workspace) configuredValues(sets []config.Values, read func(settingsFile) ([]byte, error)) ([]model.Values, error) {
	var all []model.Values
	for _, set := range sets {
		values := model.Values{Name: set.Label(), Set: set.Set}
		for _, name := range set.Files {
			file := w.configured(name)
			data, err := read(file)
			if err != nil {
				return nil, fmt.Errorf("the configured values: %w", err)
			}
			values.Files = append(values.Files, model.ValuesFile{Name: file.path, Data: data})
		}
		all = append(all, values)
	}
	return all, nil
}

func ciValues(chart repo.Chart) ([]model.Values, error) {
	names := chart.CIValues()
	// Where there are such files chart-testing never installs the defaults, so those may not render.
	all := []model.Values{{Optional: len(names) > 0, Placeholders: true}}
	for _, name := range names {
		file := path.Join(filepath.ToSlash(chart.Path), name)
		data, err := repo.ReadFile(chart.Boundary(), file)
		if err != nil {
			return nil, err
		}
		all = append(all, model.Values{Name: name, Placeholders: true, Files: []model.ValuesFile{{Name: file, Data: data}}})
	}
	return all, nil
}

func (s stored) of(chart repo.Chart) config.Chart { return s.config.For(s.configKey(chart)) }
