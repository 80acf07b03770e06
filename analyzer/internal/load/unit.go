package load

import (
	"fmt"
	"iter"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"sigs.k8s.io/yaml"

	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	chartFile        = "Chart.yaml"
	requirementsFile = "requirements.yaml"
	valuesFile       = "values.yaml"
)

// place says where a chart lies and how it came to be loaded.
type place struct {
	// dir is the spelled path of the chart, and disk its folder, unless it is packaged.
	dir, disk string
	// entry is the dependency entry that names the chart, if it is packaged.
	entry      model.Location
	depth      int
	thirdParty bool
	// required says that the chart must have its dependencies. Helm does not ask that of one in charts/.
	required bool
}

// unit is one chart of the tree.
type unit struct {
	place
	files []File
	// named holds the index of each file by its path within the chart.
	named map[string]int
	// helm is what Helm makes of files. It has no subcharts.
	helm     *chart.Chart
	children []*unit
	// standIn says where the chart was found, if that was not charts/ or a path that the entry gives.
	standIn string
	// downloaded says that the chart comes from its repository.
	downloaded bool
	// unresolved says, by name, why a dependency could not be loaded.
	unresolved map[string]error
}

// assemble makes a chart of files, which include those of its charts/ folder.
func (l *loading) assemble(files []File, at place) (*unit, error) {
	if err := l.budget.admit(at.dir, 1, at.depth); err != nil {
		return nil, err
	}
	u := &unit{place: at, unresolved: map[string]error{}}
	subcharts := map[string][]File{}
	for _, file := range files {
		rest, isSubchart := strings.CutPrefix(file.name, "charts/")
		if !isSubchart || path.Ext(rest) == ".prov" {
			u.files = append(u.files, file)
			continue
		}
		var folder string
		folder, file.name, _ = strings.Cut(rest, "/")
		subcharts[folder] = append(subcharts[folder], file)
	}
	u.own(at.thirdParty)
	if err := u.parse(l.cache); err != nil {
		return nil, err
	}
	for _, folder := range slices.Sorted(maps.Keys(subcharts)) {
		if err := l.addSubchart(u, folder, subcharts[folder]); err != nil {
			return nil, err
		}
	}
	l.resolveDependencies(u)
	return u, nil
}

func (u *unit) own(thirdParty bool) {
	u.thirdParty = thirdParty
	for i := range u.files {
		u.files[i].ThirdParty = thirdParty
		u.files[i].Editable = !thirdParty && u.files[i].packaged == ""
	}
}

func (l *loading) addSubchart(parent *unit, folder string, files []File) error {
	if strings.IndexAny(folder, "_.") == 0 {
		return nil
	}
	at := place{dir: path.Join(parent.dir, "charts", folder), depth: parent.depth + 1, thirdParty: parent.thirdParty}
	var child *unit
	var err error
	if path.Ext(folder) == ".tgz" && files[0].name == "" {
		at.thirdParty = true
		at.entry = parent.entryOfArchive(folder)
		child, err = l.openArchive(files[0], at)
	} else {
		if parent.disk != "" {
			// The folder may be a link, whose target the walk has accepted.
			at.disk, _ = filepath.EvalSymlinks(filepath.Join(parent.disk, "charts", folder))
			at.dir = l.spell(at.disk)
		}
		at.thirdParty = at.thirdParty || parent.fetches(files)
		child, err = l.assemble(files, at)
	}
	parent.children = append(parent.children, child)
	return err
}

// parse fills u.helm from u.files.
func (u *unit) parse(cache *Cache) error {
	u.named = make(map[string]int, len(u.files))
	for i, file := range u.files {
		u.named[file.name] = i
	}
	if _, ok := u.file(chartFile); !ok {
		return noChartFile(u.dir)
	}
	var buffered []*loader.BufferedFile
	for _, file := range u.files {
		if file.name != valuesFile {
			buffered = append(buffered, &loader.BufferedFile{Name: file.name, Data: file.Text()})
		}
	}
	helm, err := loader.LoadFiles(buffered)
	if err != nil {
		return u.loaderError(err)
	}
	if file, ok := u.file(valuesFile); ok {
		helm.Values, err = cache.parseValues(file.Text())
		if err != nil {
			return YAMLError(file.Path, err)
		}
	}
	u.helm = helm
	return nil
}

// parseValues parses each text once, since that is the slowest step of loading. Nobody may change the result.
func (c *Cache) parseValues(text []byte) (map[string]any, error) {
	type valuesText string
	return RememberOrFail(c, valuesText(text), func() (map[string]any, error) {
		values := map[string]any{}
		err := yaml.Unmarshal(text, &values)
		return values, err
	})
}

// file returns a file by its path within the chart.
func (u *unit) file(name string) (File, bool) {
	if i, ok := u.named[name]; ok {
		return u.files[i], true
	}
	return File{}, false
}

func (u *unit) index(filePath string) int {
	return slices.IndexFunc(u.files, func(file File) bool { return file.Path == filePath })
}

// all yields the chart and every chart below it, parents first.
func (u *unit) all() iter.Seq[*unit] {
	return func(yield func(*unit) bool) {
		for queue := []*unit{u}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].children...)
		}
	}
}

func (u *unit) has(dependency string) bool {
	return slices.ContainsFunc(u.children, func(child *unit) bool { return child.helm.Name() == dependency })
}

func noChartFile(dir string) error {
	return fmt.Errorf("%s: not a chart, since it has no %s", dir, chartFile)
}
