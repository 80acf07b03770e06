package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// TestReleases checks each small repository in testdata/releases against the lines of its header:
//
//	want: SEVERITY RULE Kind/name   a finding of just that severity names the object
//	want: quiet, want: no-error     there is no error and no warning; there is no error
//	releases: NAMESPACE/NAME...     these are the releases
//	findings: COUNT                 there are just so many, notes aside
//	advises: TEXT                   a fix of some finding starts with this text
//	mends: yes                      after `fix --releases --write` it is quiet
//	mends: unsafely                 that takes --unsafe
//
// A file "base" in the header names another case, whose files come first.
func TestReleases(t *testing.T) {
	t.Parallel()
	cases, _ := filepath.Glob("testdata/releases/*.txtar")
	for _, name := range cases {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			header := unpackCase(t, name, dir)
			whole := releasesOf(t, dir)
			var names []string
			for _, chart := range whole.Charts {
				names = append(names, chart.Release.Namespace+"/"+chart.Release.Name)
				if chart.Status != model.Checked {
					t.Errorf("%s is %s: %s", chart.Release.ID, chart.Status, chart.Error)
				}
			}
			slices.Sort(names)
			if header["releases"] != nil && strings.Join(names, " ") != header["releases"][0] {
				t.Errorf("the releases are %v, want %s", names, header["releases"][0])
			}
			for _, want := range header["want"] {
				checkWant(t, whole, want)
			}
			count := 0
			var titles []string
			for _, finding := range whole.Findings(false) {
				count++
				for _, fix := range finding.Fixes {
					titles = append(titles, fix.Title)
				}
			}
			for _, want := range header["advises"] {
				if !slices.ContainsFunc(titles, func(title string) bool { return strings.HasPrefix(title, want) }) {
					t.Errorf("the fixes are %q, want %s", titles, want)
				}
			}
			if header["findings"] != nil && strconv.Itoa(count) != header["findings"][0] {
				t.Errorf("there are %d findings, want %s", count, header["findings"][0])
			}
			if header["mends"] != nil {
				runIn(t, dir, "fix", "--releases", "--write")
				if header["mends"][0] == "unsafely" {
					checkWant(t, releasesOf(t, dir), header["want"][0])
					runIn(t, dir, "fix", "--releases", "--write", "--unsafe")
				}
				checkWant(t, releasesOf(t, dir), "quiet")
			}
		})
	}
}

func unpackCase(t *testing.T, name, dir string) map[string][]string {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	header := map[string][]string{}
	for _, line := range regexp.MustCompile(`(?m)^(\w+): *(.*)$`).FindAllStringSubmatch(string(archive.Comment), -1) {
		header[line[1]] = append(header[line[1]], line[2])
	}
	for _, base := range header["base"] {
		unpackCase(t, filepath.Join(filepath.Dir(name), base+".txtar"), dir)
	}
	for _, file := range archive.Files {
		writeFile(t, filepath.Join(dir, file.Name), string(file.Data))
	}
	return header
}

func writeFile(tb testing.TB, name, text string) {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
}

func runIn(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "waitlint", args...)
	command.Dir = dir
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil && command.ProcessState.ExitCode() != 1 {
		t.Fatalf("waitlint %v: %v\n%s", args, err, &stderr)
	}
	return output
}

func releasesOf(t *testing.T, dir string) report.Report {
	t.Helper()
	whole, err := report.Read(bytes.NewReader(runIn(t, dir, "releases", "--format", "json")))
	if err != nil {
		t.Fatal(err)
	}
	return whole
}

func checkWant(t *testing.T, whole report.Report, want string) {
	t.Helper()
	var got []string
	worst := model.Note
	found := false
	for _, finding := range whole.Findings(true) {
		got = append(got, string(finding.Severity)+" "+finding.Rule+": "+finding.Message)
		if finding.Severity.AtLeast(worst) {
			worst = finding.Severity
		}
		found = found || slices.ContainsFunc(finding.Objects, func(object string) bool {
			return want == string(finding.Severity)+" "+finding.Rule+" "+object
		})
	}
	if !found && (want != "quiet" || worst != model.Note) && (want != "no-error" || worst == model.Error) {
		t.Errorf("want %s, got\n%s", want, strings.Join(got, "\n"))
	}
}
