// Package config reads what users store: .waitlint.yaml, and baselines.
package config

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// version is the newest version of .waitlint.yaml that this program reads.
const version = 1

// FileNames lists the names under which the file is looked for, the usual one first.
func FileNames() []string { return []string{".waitlint.yaml", ".waitlint.yml"} }

// Config is a .waitlint.yaml. Its paths are slash-separated and start at the file's folder.
type Config struct {
	Version int     `yaml:"version"`
	Release Release `yaml:",inline"`

	FailOn           Threshold `yaml:"failOn"`
	ThirdPartyFailOn Threshold `yaml:"thirdPartyFailOn"`
	// Rules, unless it is empty, switches all other rules off.
	Rules []string `yaml:"rules"`
	// Severities replaces the severity of a rule's findings.
	Severities map[string]Level `yaml:"severities"`

	AllowMissingDeps bool     `yaml:"allowMissingDeps"`
	Baseline         string   `yaml:"baseline"`
	Knowledge        []string `yaml:"knowledge"`
	Exclude          []string `yaml:"exclude"`
	Charts           []Chart  `yaml:"charts"`
	Ignore           []Ignore `yaml:"ignore"`
}

// Release says how a chart is deployed. An empty field leaves the choice to the layer below.
type Release struct {
	Name        string         `yaml:"releaseName"`
	Namespace   string         `yaml:"namespace"`
	KubeVersion string         `yaml:"kubeVersion"`
	APIVersions []string       `yaml:"apiVersions"`
	Deployers   []string       `yaml:"deployers"`
	Actions     []model.Action `yaml:"actions"`
	Wait        Switch         `yaml:"wait"`
	WaitForJobs Switch         `yaml:"waitForJobs"`
	Existing    []string       `yaml:"existing"`

	// LegacyWait is Helm 4's --wait=legacy. The others are Helm's flags of the same names.
	LegacyWait           Switch `yaml:"legacyWait"`
	ServerSide           Switch `yaml:"serverSide"`
	SkipSchemaValidation Switch `yaml:"skipSchemaValidation"`
}

// Chart holds the settings of the charts that match Path.
type Chart struct {
	Path    string   `yaml:"path"`
	Release Release  `yaml:",inline"`
	Values  []Values `yaml:"values"`
}

// Values is one set of values to check.
type Values struct {
	Name  string   `yaml:"name"`
	Files []string `yaml:"files"`
	Set   []string `yaml:"set"`
}

// For joins the settings that apply to a chart. Later entries win.
func (c *Config) For(chart string) Chart {
	joined := Chart{Path: chart, Release: c.Release}
	for _, entry := range c.Charts {
		if covers(entry.Path, chart) {
			joined.Release = entry.Release.Over(joined.Release)
			joined.Values = firstList(entry.Values, joined.Values)
		}
	}
	return joined
}

// Excludes reports whether searches leave a chart out.
func (c *Config) Excludes(chart string) bool { return AnyCovers(c.Exclude, chart) }

// AnyCovers reports whether one of the patterns matches a chart's path, or a folder above it.
func AnyCovers(patterns []string, chart string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return covers(pattern, chart) })
}

var patternSyntax = regexp.MustCompile(`[*?[\\]`)

// PatternOf returns the pattern that stands for one path.
func PatternOf(path string) string { return patternSyntax.ReplaceAllString(path, `\$0`) }

// Over fills the gaps in r from base. The objects that exist add up.
func (r Release) Over(base Release) Release {
	return Release{
		Name:        cmp.Or(r.Name, base.Name),
		Namespace:   cmp.Or(r.Namespace, base.Namespace),
		KubeVersion: cmp.Or(r.KubeVersion, base.KubeVersion),
		APIVersions: firstList(r.APIVersions, base.APIVersions),
		Deployers:   firstList(r.Deployers, base.Deployers),
		Actions:     firstList(r.Actions, base.Actions),
		Wait:        cmp.Or(r.Wait, base.Wait),
		WaitForJobs: cmp.Or(r.WaitForJobs, base.WaitForJobs),
		Existing:    slices.Concat(base.Existing, r.Existing),

		LegacyWait:           cmp.Or(r.LegacyWait, base.LegacyWait),
		ServerSide:           cmp.Or(r.ServerSide, base.ServerSide),
		SkipSchemaValidation: cmp.Or(r.SkipSchemaValidation, base.SkipSchemaValidation),
	}
}

func firstList[T any](list, fallback []T) []T {
	if len(list) > 0 {
		return list
	}
	return fallback
}

// covers reports whether a pattern matches a chart's path, or a folder above it.
func covers(pattern, chart string) bool {
	pattern = path.Clean(pattern)
	if pattern == "." {
		return true
	}
	parts := strings.Split(chart, "/")
	depth := min(len(parts), strings.Count(pattern, "/")+1)
	return matches(pattern, path.Join(parts[:depth]...))
}

// matches is path.Match for patterns that Parse has checked.
func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched
}
