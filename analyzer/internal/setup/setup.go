// Package setup writes the configuration and the baseline with which a repository passes today.
package setup

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

const baselineFile = ".waitlint-baseline.json"

//go:embed *.tmpl
var texts embed.FS

// Plan is what a repository needs in order to pass. Its exported fields and methods feed the templates.
type Plan struct {
	root      string
	Deployers []Deployer
	// Checked, Partial and Skipped count the charts with that status, but for libraries and for WithoutDefaults.
	Checked, Partial, Skipped int
	// WithoutDefaults counts the charts that refuse their default values, and were checked with those in ci/.
	WithoutDefaults int
	// Incomplete counts the charts that lack dependencies.
	Incomplete int
	// Fetched says that the run had leave to download.
	Fetched  bool
	Excluded []Exclusion
	Accepted []config.Entry
}

// Exclusion is a chart that cannot be checked, and why.
type Exclusion struct {
	Chart, Reason string
}

// New starts the plan for the repository at root. It refuses one that has a configuration.
func New(root string) (*Plan, error) {
	for _, name := range config.FileNames() {
		if err := refuseExisting(filepath.Join(root, name)); err != nil {
			return nil, fmt.Errorf("%w; to accept today's findings, run `waitlint --fetch --write-baseline %s`, "+
				"and name that file as `baseline` in the configuration", err, baselineFile)
		}
	}
	return &Plan{root: root, Deployers: Deployers(root)}, nil
}

func refuseExisting(path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s exists already, and init overwrites nothing", filepath.Base(path))
	}
	return nil
}

// DeployerNames lists Helm, with which any chart may be installed, and those that the repository shows.
func (p *Plan) DeployerNames() []string {
	names := []string{"helm3", "helm4"}
	for _, deployer := range p.Deployers {
		names = append(names, deployer.Name)
	}
	return names
}

// Add takes in what a run without a configuration made of a chart, with missing dependencies allowed.
// The chart's path starts at the top of the repository.
func (p *Plan) Add(chart string, gaps model.Gaps, result model.Result) {
	switch status := gaps.Status(); {
	case status == model.Failed:
		p.Excluded = append(p.Excluded, Exclusion{chart, strings.TrimPrefix(gaps.Reason(), chart+"/")})
		return
	case status == model.Checked && lacksDefaults(result.Inventory):
		p.WithoutDefaults++
	case status == model.Checked:
		p.Checked++
	case status == model.Partial:
		p.Partial++
	case !gaps.Has(model.NotInstallable):
		p.Skipped++
	}
	if gaps.Has(model.MissingDependency, model.NotFetched) {
		p.Incomplete++
	}
	for _, finding := range result.Findings {
		if finding.Severity != model.Note {
			p.Accepted = append(p.Accepted, config.EntryOf(chart, finding))
		}
	}
}

// lacksDefaults relies on the default values being the set without a name.
func lacksDefaults(seen *model.Inventory) bool {
	return seen != nil && !slices.Contains(seen.Values, "")
}

// Unchecked counts the charts that got no verdict.
func (p *Plan) Unchecked() int { return p.Skipped + len(p.Excluded) }

// Total counts the charts that can be installed.
func (p *Plan) Total() int { return p.Checked + p.WithoutDefaults + p.Partial + p.Unchecked() }

// Write creates the files, and tells what it did and what to do next.
func (p *Plan) Write(out io.Writer) error {
	var settings bytes.Buffer
	if err := p.execute(&settings, "config.tmpl"); err != nil {
		return err
	}
	if _, err := config.Parse(settings.Bytes()); err != nil {
		return fmt.Errorf("nothing was written, since the configuration would not be valid: %w", err)
	}
	if len(p.Accepted) > 0 {
		baseline, err := config.EncodeBaseline(p.Accepted)
		if err == nil {
			err = create(filepath.Join(p.root, baselineFile), baseline)
		}
		if err != nil {
			return err
		}
	}
	if err := create(filepath.Join(p.root, config.FileNames()[0]), settings.Bytes()); err != nil {
		return err
	}
	return p.execute(out, "advice.tmpl")
}

func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cmp.Or(refuseExisting(path), repo.Plain(err))
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Close())
}

func (p *Plan) execute(out io.Writer, name string) error {
	parsed, err := template.New("").Funcs(template.FuncMap{
		"join": strings.Join, "count": config.Count, "line": line, "pattern": pattern,
		"baseline": func() string { return baselineFile },
		"has":      func(name string) bool { return refuseExisting(filepath.Join(p.root, name)) != nil },
	}).ParseFS(texts, "*.tmpl")
	if err != nil {
		return err
	}
	return parsed.ExecuteTemplate(out, name, p)
}

// line makes a chart's text fit for a comment, or for a terminal.
func line(text string) string {
	const longest = 240
	runes := []rune(strings.Join(strings.Fields(text), " "))
	runes = slices.DeleteFunc(runes, func(r rune) bool { return !unicode.IsPrint(r) })
	if len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return string(runes)
}

// pattern returns the YAML for a pattern that matches one path. YAML has all of Go's escapes, but no bytes outside UTF-8.
func pattern(path string) string {
	escaped := []rune(config.PatternOf(path))
	return strconv.Quote(strings.ReplaceAll(string(escaped), string(unicode.ReplacementChar), "?"))
}
