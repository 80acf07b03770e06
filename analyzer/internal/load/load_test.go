package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/load/loadtest"
	"github.com/waitlint/waitlint/analyzer/model"
)

type files = loadtest.Files

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got the error %v, want one with %q", err, want)
	}
}

func file(t *testing.T, chart *load.Chart, path string) load.File {
	t.Helper()
	found, ok := chart.File(path)
	if !ok {
		t.Fatalf("the chart has no file %s", path)
	}
	return found
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("this system has no links:", err)
	}
}

func TestOwnership(t *testing.T) {
	t.Parallel()
	chart := loadtest.Open(t, files{
		"Chart.yaml": loadtest.Metadata("shop", `dependencies:
- {name: local, version: 1.0.0, repository: "file://../local"}
- {name: remote, version: 1.0.0, repository: "oci://registry.example/charts"}
- {name: packed, version: 1.0.0}
`),
		"charts/local/Chart.yaml":               loadtest.Metadata("local", ""),
		"charts/unlisted/Chart.yaml":            loadtest.Metadata("unlisted", ""),
		"charts/renamed/Chart.yaml":             loadtest.Metadata("remote", ""),
		"charts/renamed/charts/deep/Chart.yaml": loadtest.Metadata("deep", ""),
		"charts/packed-1.0.0.tgz":               loadtest.Archive(t, files{"packed/Chart.yaml": loadtest.Metadata("packed", "")}),
	})
	for dir, thirdParty := range map[string]bool{
		"shop": false, "shop/charts/local": false, "shop/charts/unlisted": false,
		"shop/charts/renamed": true, "shop/charts/renamed/charts/deep": true, "shop/charts/packed-1.0.0.tgz/packed": true,
	} {
		if got := file(t, chart, dir+"/Chart.yaml"); got.ThirdParty != thirdParty || got.Editable == thirdParty {
			t.Errorf("%s: ThirdParty is %v and Editable %v", dir, got.ThirdParty, got.Editable)
		}
	}
	got := file(t, chart, "shop/charts/packed-1.0.0.tgz/packed/Chart.yaml").Location(2)
	if want := (model.Location{File: "shop/Chart.yaml", Line: 7, Packaged: "packed/Chart.yaml:2"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestPackagedChart(t *testing.T) {
	t.Parallel()
	dir := loadtest.Write(t, files{"shop.tgz": loadtest.Archive(t,
		files{"shop/Chart.yaml": loadtest.Metadata("shop", "type: library")})})
	chart, err := load.Open(filepath.Join(dir, "shop.tgz"), load.Options{Name: "shop.tgz"})
	if err != nil {
		t.Fatal(err)
	}
	got := file(t, chart, "shop.tgz/shop/Chart.yaml")
	if got.Editable || got.ThirdParty || !chart.IsLibrary() || got.Location(2).File != "shop.tgz" {
		t.Errorf("got %+v, library: %v", got, chart.IsLibrary())
	}
}

func TestIgnoredFiles(t *testing.T) {
	t.Parallel()
	chart := loadtest.Open(t, files{
		".helmignore": "\ufeffnotes/\r\n*.bak\r\n", "notes/a.txt": "", "templates/a.bak": "", "templates/.swap": "",
		".git/config": "", "charts/_old/Chart.yaml": "broken", "templates/größe 1.yaml": "\ufeffa: b\r\n",
	})
	for _, name := range []string{".git/config", "notes/a.txt", "templates/a.bak", "templates/.swap", "charts/_old/Chart.yaml"} {
		if _, ok := chart.File("shop/" + name); ok {
			t.Errorf("%s was loaded", name)
		}
	}
	if got := file(t, chart, "shop/templates/größe 1.yaml"); string(got.Data) != "\ufeffa: b\r\n" ||
		string(got.Text()) != "a: b\r\n" {
		t.Errorf("got the data %q and the text %q", got.Data, got.Text())
	}
}

func TestRefusedCharts(t *testing.T) {
	t.Parallel()
	metadata := loadtest.Metadata("shop", "")
	for want, content := range map[string]files{
		"shop: not a chart": {"values.yaml": ""},
		"shop/Chart.yaml: Helm refuses it: chart.metadata": {"Chart.yaml": "name: shop"},
		"shop/Chart.yaml:2: invalid YAML":                  {"Chart.yaml": "name: shop\nversion: a: b"},
		"shop/values.yaml:3: invalid YAML":                 {"Chart.yaml": metadata, "values.yaml": "a: 1\nb: 2\nc: d: e\n"},
		"values.yaml: invalid YAML: the top level must":    {"Chart.yaml": metadata, "values.yaml": "- a"},
		"quote values that start with *":                   {"Chart.yaml": metadata, "values.yaml": "password: *hunter2"},
		"shop/.helmignore: double-star":                    {"Chart.yaml": metadata, ".helmignore": "**/a"},
		"its .helmignore leaves Chart.yaml out":            {"Chart.yaml": metadata, ".helmignore": "*.md\n!README.md"},
		"shop/charts/db: not a chart":                      {"Chart.yaml": metadata, "charts/db/values.yaml": ""},
		"shop/charts/db.tgz: not a chart folder or": {"Chart.yaml": metadata,
			"charts/db.tgz": "a pointer to a large file"},
		"shop/big: the file is over Helm's limit": {"Chart.yaml": metadata, "big": strings.Repeat("x", 5<<20+1)},
		"lies outside the chart's folder": {"Chart.yaml": metadata,
			"charts/db.tgz": loadtest.Archive(t, files{"db/../../x": ""})},
		"the archive is damaged": {"Chart.yaml": metadata,
			"charts/db.tgz": loadtest.Archive(t, files{"db/a": metadata})[:40]},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			_, err := load.Open(loadtest.Write(t, content), load.Options{Name: "shop"})
			wantError(t, err, want)
		})
	}
}

func TestNestedArchivesShareOneBudget(t *testing.T) {
	t.Parallel()
	large := loadtest.Archive(t, files{"a/Chart.yaml": loadtest.Metadata("a", ""), "a/zeros": strings.Repeat("0", 4<<20)})
	content := files{"Chart.yaml": loadtest.Metadata("shop", "")}
	for i := range 26 {
		content[fmt.Sprintf("charts/%d.tgz", i)] = large
	}
	_, err := load.Open(loadtest.Write(t, content), load.Options{})
	wantError(t, err, "more than the limit of 100 MiB")
}

func TestSubchartLimit(t *testing.T) {
	t.Parallel()
	content := files{"Chart.yaml": loadtest.Metadata("shop", "")}
	for i := range 1000 {
		content[fmt.Sprintf("charts/c%d/Chart.yaml", i)] = loadtest.Metadata(fmt.Sprint("c", i), "")
	}
	if _, err := load.Open(loadtest.Write(t, content), load.Options{}); err != nil {
		t.Fatal(err)
	}
	content["charts/last/Chart.yaml"] = loadtest.Metadata("last", "")
	_, err := load.Open(loadtest.Write(t, content), load.Options{})
	wantError(t, err, "more than the limit of 1000 subcharts")
}

func TestNestingLimit(t *testing.T) {
	t.Parallel()
	content := files{}
	for depth := range 18 {
		content[strings.Repeat("charts/a/", depth)+"Chart.yaml"] = loadtest.Metadata("a", "")
	}
	_, err := load.Open(loadtest.Write(t, content), load.Options{})
	wantError(t, err, "nested deeper than the limit")
}

func TestLinks(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ link, target, root, want string }{
		"inside the repository": {"a.yaml", "../shared/a.yaml", "repo", ""},
		"without a repository":  {"a.yaml", "../shared/a.yaml", "repo/shop", "shop/a.yaml: the link leads outside"},
		"to a file outside":     {"a.yaml", "../../canary", "repo", "shop/a.yaml: the link leads outside"},
		"to a folder outside":   {"files", "../..", "repo", "shop/files: the link leads outside"},
		"as the ignore file":    {".helmignore", "../../canary", "repo", "shop/.helmignore: the link leads outside"},
		"to the git folder":     {"a.yaml", "../.git/config", "repo", "shop/a.yaml: the link leads outside"},
		"to its own folder":     {"loop", ".", "repo", "shop/loop: the link leads to a folder that holds it"},
		"to nothing":            {"a.yaml", "absent", "repo", "shop/a.yaml: "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := loadtest.Write(t, files{
				"canary": "canary", "repo/.git/config": "canary",
				"repo/shared/a.yaml": "shared", "repo/shop/Chart.yaml": loadtest.Metadata("shop", ""),
			})
			link(t, test.target, filepath.Join(dir, "repo", "shop", test.link))
			chart, err := load.Open(filepath.Join(dir, "repo", "shop"),
				load.Options{Name: "shop", Root: filepath.Join(dir, test.root)})
			if test.want != "" {
				wantError(t, err, test.want)
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := file(t, chart, "shared/a.yaml"); string(got.Data) != "shared" {
				t.Errorf("got %q", got.Data)
			}
		})
	}
}

func TestWith(t *testing.T) {
	t.Parallel()
	before := loadtest.Open(t, files{"values.yaml": "a: old", "charts/db/Chart.yaml": loadtest.Metadata("db", "")})
	after, err := before.With(map[string][]byte{"shop/values.yaml": []byte("a: new"), "shop/charts/db/templates/job.yaml": nil})
	if err != nil {
		t.Fatal(err)
	}
	if old := before.Tree().Root; old.Values["a"] != "old" || len(old.Dependencies()[0].Templates) != 0 {
		t.Error("the original chart changed")
	}
	if root := after.Tree().Root; root.Values["a"] != "new" || root.Dependencies()[0].Templates[0].Name != "templates/job.yaml" {
		t.Error("the copy lacks a change")
	}
	if !file(t, after, "shop/charts/db/templates/job.yaml").Editable {
		t.Error("the new file is not editable")
	}
	_, err = before.With(map[string][]byte{"elsewhere/a.yaml": nil})
	wantError(t, err, "not a path inside the chart")
	_, err = before.With(map[string][]byte{"shop/values.yaml": []byte("a: b: c")})
	wantError(t, err, "invalid YAML")
}

func TestAnArchiveMayListAFileTwice(t *testing.T) {
	t.Parallel()
	// The reader cleans these two names into one.
	chart := loadtest.Open(t, files{"charts/db-1.0.0.tgz": loadtest.Archive(t, files{
		"db/Chart.yaml": loadtest.Metadata("db", ""), "db/charts/lib/Chart.yaml": loadtest.Metadata("lib", ""),
		"db/./charts/lib/templates/_a.tpl": "first", "db/charts/lib/templates/_a.tpl": "last",
	})})
	if templates := chart.Tree().Root.Dependencies()[0].Dependencies()[0].Templates; len(templates) != 1 ||
		string(templates[0].Data) != "last" {
		t.Errorf("got %v", templates)
	}
}
