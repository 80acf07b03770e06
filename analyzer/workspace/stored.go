package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
)

// stored is what the user keeps in files. Each folder is the real one at which that file's paths start.
type stored struct {
	config     *config.Config
	configFile string
	configDir  string
	// rules is the command line's, and holds at a base too.
	rules config.RuleSelection
	ct    repo.ChartTesting
	ctDir string

	baseline                  config.Baseline
	baselineDir, baselineFile string

	knowledge []check.KnowledgeFile
	// files holds the real paths of all these files, and of those that would count if they existed.
	files []string
	// otherFiles names chart-testing's settings and the knowledge files, which can hide a finding too.
	otherFiles []string
}

// changedBy reports whether a change touches the settings, which bear on every chart.
func (s stored) changedBy(changed []string) bool {
	return slices.ContainsFunc(changed, func(path string) bool { return slices.Contains(s.files, path) })
}

func (w *Workspace) readStored() error {
	homes := w.homes()
	if err := w.readConfig(homes); err != nil {
		return err
	}
	w.stored.rules = w.options.Rules
	w.notices = append(w.notices, w.stored.rules.Notices()...)
	if err := w.stored.config.CheckSelection(w.stored.rules); err != nil {
		return err
	}
	return cmp.Or(w.readChartTesting(homes), w.readBaseline(), w.readKnowledge())
}

// homes lists the folders in which settings are looked for: from the working folder up to the
// top of the repository, or only that top when the user stands outside it.
func (w *Workspace) homes() []string {
	first := repo.Real(w.options.paths()[0])
	root := repo.Root(first)
	switch {
	case root == "" && repo.IsDir(first):
		return []string{w.cwd, first}
	case root == "":
		return []string{w.cwd}
	case !repo.Inside(root, w.cwd):
		return []string{root}
	}
	return slices.DeleteFunc(repo.Upwards(w.cwd), func(dir string) bool { return !repo.Inside(root, dir) })
}

func (w *Workspace) readConfig(homes []string) (err error) {
	w.stored.config = &config.Config{}
	w.stored.configDir = homes[len(homes)-1]
	file := settingsFile{path: w.options.Config}
	if file.path == "" {
		file = w.lookFor(homes, config.FileNames())
		if file.path == "" {
			return nil
		}
	}
	w.stored.configDir = repo.Real(filepath.Dir(file.path))
	w.stored.configFile = file.path
	w.remember(file.path)
	w.stored.config, err = parseFile(file, config.Parse)
	return err
}

func (w *Workspace) readChartTesting(homes []string) (err error) {
	file := settingsFile{path: w.options.ChartTesting}
	if dir := os.Getenv("CT_CONFIG_DIR"); file.path == "" && dir != "" {
		file.path = w.lookFor([]string{repo.Real(dir)}, repo.ChartTestingFiles()).path
	}
	if file.path == "" {
		file = w.lookFor(homes, repo.ChartTestingFiles())
		if file.path == "" {
			return nil
		}
	}
	w.stored.ctDir = cmp.Or(file.home, homes[len(homes)-1])
	w.remember(file.path)
	w.stored.otherFiles = append(w.stored.otherFiles, file.path)
	w.stored.ct, err = parseFile(file, repo.ParseChartTesting)
	return err
}

// noBaseline switches the configured baseline off, unless a file has that name.
const noBaseline = "none"

func (w *Workspace) readBaseline() (err error) {
	written := w.options.WriteBaseline
	if _, err := os.Lstat(noBaseline); w.options.Baseline == noBaseline && written == "" && err != nil {
		return nil
	}
	if written != "" {
		if err := repo.CheckWritable(written); err != nil {
			return err
		}
	}
	file := settingsFile{path: cmp.Or(written, w.options.Baseline)}
	if name := w.stored.config.Baseline; file.path == "" && name != "" {
		file = w.configured(name)
	}
	w.stored.baselineDir = repo.Real(filepath.Dir(file.path))
	if info, err := os.Stat(file.path); file.path == "" || written != "" && (err != nil || info.Size() == 0) {
		return nil
	}
	w.stored.baselineFile = file.path
	w.remember(file.path)
	w.stored.baseline, err = parseFile(file, config.ParseBaseline)
	return err
}

func (w *Workspace) remember(path string) {
	w.stored.files = append(w.stored.files, repo.Real(path))
	w.stored.files = append(w.stored.files, places([]string{path})...)
}

// settingsFile is a file that the user named, or else one that was found or named in the
// folder home. Anyone may have written the latter, so it must stay in the repository.
type settingsFile struct {
	path, home string
}

func (w *Workspace) lookFor(homes, names []string) settingsFile {
	for _, home := range homes {
		for _, name := range names {
			path := filepath.Join(home, name)
			w.stored.files = append(w.stored.files, path)
			if _, err := os.Lstat(path); err == nil {
				return settingsFile{w.shown(path), home}
			}
		}
	}
	return settingsFile{}
}

// configured returns a file that the configuration names.
func (w *Workspace) configured(name string) settingsFile {
	if !filepath.IsAbs(name) {
		name = w.shown(filepath.Join(w.stored.configDir, name))
	}
	return settingsFile{name, w.stored.configDir}
}

func (f settingsFile) read() ([]byte, error) {
	if f.home == "" {
		return repo.ReadAny(f.path)
	}
	return repo.ReadFile(cmp.Or(repo.Root(f.home), f.home), f.path)
}

func parseFile[T any](file settingsFile, parse func([]byte) (T, error)) (parsed T, err error) {
	data, err := file.read()
	if err != nil {
		return parsed, err
	}
	parsed, err = parse(data)
	if err != nil {
		return parsed, fmt.Errorf("%s: %w", file.path, err)
	}
	return parsed, nil
}

// configKey is how the configuration spells a chart's path.
func (s stored) configKey(chart repo.Chart) string { return keyFrom(s.configDir, chart) }

// baselineKey is how a baseline spells it, wherever in or outside the repository that is kept.
func (s stored) baselineKey(t target) string {
	if t.Declared != nil {
		return t.Declared.Key
	}
	return keyFrom(cmp.Or(t.Repo, s.baselineDir), t.Chart)
}

func keyFrom(dir string, chart repo.Chart) string {
	if chart.Real == "" {
		return chart.Path
	}
	return repo.Relative(dir, chart.Real)
}
