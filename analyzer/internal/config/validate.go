package config

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/yamlfile"
	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/docs"
)

// Parse reads and checks a .waitlint.yaml.
func Parse(data []byte) (*Config, error) {
	var config Config
	format := yamlfile.Format{Version: version, Schema: docs.ConfigSchema(), Choices: choices()}
	if err := yamlfile.Decode(format, data, &config); err != nil {
		return nil, err
	}
	// The rest is what a schema cannot say.
	return &config, cmp.Or(
		ValidatePatterns(config.Exclude...),
		validateEach("charts", config.Charts, Chart.validate),
		validateEach("ignore", config.Ignore, Ignore.validate),
	)
}

// choices holds the lists that the code owns, so that a new rule or deployer is valid at once.
// The schema's file has a copy for editors, which a test writes.
func choices() map[string][]string {
	return map[string][]string{
		"rule": RuleNames(), "deployer": DeployerNames(), "action": Names(model.Actions()), "threshold": Names(Thresholds()),
	}
}

// Validate checks the names that a command line gives.
func (r Release) Validate() error {
	return cmp.Or(EachOf("deployer", r.Deployers, DeployerNames()), EachOf("action", r.Actions, model.Actions()))
}

// Validate accepts a known threshold, or none.
func (t Threshold) Validate() error {
	if t == "" {
		return nil
	}
	return OneOf("threshold", t, Thresholds())
}

func (c Chart) validate() error {
	labels := map[string]bool{}
	for _, values := range c.Values {
		if labels[values.Label()] {
			return fmt.Errorf("has two sets of values called %.60q; give each a name", values.Label())
		}
		labels[values.Label()] = true
	}
	return ValidatePatterns(c.Path)
}

// Label names the set in reports. It is empty for the chart's defaults.
func (v Values) Label() string {
	if v.Name == "" && len(v.Files) == 0 && len(v.Set) > 0 {
		return "set in the configuration"
	}
	return cmp.Or(v.Name, strings.Join(v.Files, ", "))
}

func (i Ignore) validate() error {
	return ValidatePatterns(i.Chart, i.Subchart, i.Object)
}

// ValidatePatterns checks the syntax of patterns.
func ValidatePatterns(patterns ...string) error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%.60q is not a valid pattern", pattern)
		}
	}
	return nil
}

func validateEach[T any](key string, entries []T, validate func(T) error) error {
	for i, entry := range entries {
		if err := validate(entry); err != nil {
			return fmt.Errorf("%s, entry %d: %w", key, i+1, err)
		}
	}
	return nil
}
