package main

import (
	"errors"
	"html"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// projectRoot is where the manual's commands run.
const projectRoot = "../.."

// TestSamplesAreReal runs each "$ command" of the manual's console blocks, and compares what it
// prints with the lines below it. UPDATE_GOLDEN=1 rewrites those lines.
func TestSamplesAreReal(t *testing.T) {
	block := regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	output := regexp.MustCompile(`(?m)^(error|warning|note|fixed)\[[a-z-]+\]: |^coverage: |\d charts? checked$|^✗ marks|^@@ -\d`)
	for _, page := range manualPages(t) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		updated := block.ReplaceAllStringFunc(string(text), func(fenced string) string {
			parts := block.FindStringSubmatch(fenced)
			if parts[1] == "console" {
				return "```console\n" + replay(t, parts[2]) + "```"
			}
			if line := output.FindString(parts[2]); line != "" {
				t.Errorf("%s shows output (%q) outside a console block, where nothing keeps it true", page, line)
			}
			return fenced
		})
		switch {
		case updated == string(text):
		case os.Getenv("UPDATE_GOLDEN") == "":
			t.Errorf("run the test with UPDATE_GOLDEN=1 to update the sample:\n%s", udiff.Unified(page, "real", string(text), updated))
		default:
			if err := os.WriteFile(page, []byte(updated), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// Graphviz draws the manual's picture, so only its words can be compared.
func TestThePictureIsReal(t *testing.T) {
	const command = "waitlint graph fixtures/hook-after-wait/job-wait --release-name shop --format dot"
	lineEnds := strings.NewReplacer(`\n`, " ", `\l`, " ")
	words := func(text, label string) []string {
		var all []string
		for _, match := range regexp.MustCompile(label).FindAllStringSubmatch(text, -1) {
			all = append(all, strings.Fields(lineEnds.Replace(html.UnescapeString(match[1])))...)
		}
		return slices.Sorted(slices.Values(all))
	}
	picture, err := os.ReadFile(filepath.Join(projectRoot, "docs", "graph.svg"))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := words(string(picture), `>([^<>]*)</text>`), words(replay(t, "$ "+command+"\n"), `label="([^"]*)"`); !slices.Equal(got, want) {
		t.Errorf("the picture says %q, want %q; run: %s | dot -Tsvg > docs/graph.svg", got, want, command)
	}
}

func TestInitPrintsTheRecipesOfTheManual(t *testing.T) {
	command := exec.CommandContext(t.Context(), "waitlint", "init")
	command.Dir = t.TempDir()
	if err := os.CopyFS(command.Dir, os.DirFS("testdata/charts/blog")); err != nil {
		t.Fatal(err)
	}
	advice, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, advice)
	}
	recipe := regexp.MustCompile("(?ms)^```yaml\n(.*?)^```$")
	for _, heading := range []string{"GitHub Actions", "GitLab CI"} {
		want := recipe.FindStringSubmatch(section(t, "docs/ci.md", heading))[1]
		// An empty line, or the end, bounds a recipe in the advice.
		if !strings.Contains(string(advice)+"\n", "\n\n"+want+"\n") {
			t.Errorf("init does not print the recipe for %s:\n%s\nIt prints:\n%s", heading, want, advice)
		}
	}
}

func TestEveryLinkLeadsSomewhereAndEveryPageIsLinked(t *testing.T) {
	code := regexp.MustCompile("(?ms)^```.*?^```$")
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading := regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	pages := manualPages(t)
	prose := map[string]string{}
	anchors := map[string][]string{}
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		prose[page] = code.ReplaceAllString(string(text), "")
		for _, match := range heading.FindAllStringSubmatch(prose[page], -1) {
			anchors[page] = append(anchors[page], strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(match[1], "")), " ", "-"))
		}
	}
	reached := []string{pages[0]}
	for i := 0; i < len(reached); i++ {
		for _, match := range link.FindAllStringSubmatch(prose[reached[i]], -1) {
			target := reached[i]
			anchor := match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(target), match[1])
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors[target], anchor) {
				t.Errorf("%s has the dead link %s", reached[i], match[0][1:])
			} else if !slices.Contains(reached, target) {
				reached = append(reached, target)
			}
		}
	}
	for _, page := range pages {
		if !slices.Contains(reached, page) {
			t.Errorf("no links lead from the README to %s", page)
		}
	}
}

func manualPages(t *testing.T) []string {
	pages := []string{filepath.Join(projectRoot, "README.md")}
	err := filepath.WalkDir(filepath.Join(projectRoot, "docs"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// replay returns the commands of a session, each followed by what it prints now.
func replay(t *testing.T, session string) string {
	var out strings.Builder
	for line := range strings.Lines(session) {
		script, isCommand := strings.CutPrefix(line, "$ ")
		if !isCommand {
			continue
		}
		command := exec.CommandContext(t.Context(), "sh", "-c", script)
		command.Dir = projectRoot
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
		printed, err := command.CombinedOutput()
		// The codes up to 2 are waitlint's own.
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() > 2) {
			t.Errorf("%s: %v\n%s", script, err, printed)
		}
		out.WriteString(line + string(printed))
	}
	return out.String()
}
