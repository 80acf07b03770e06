package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
)

func (c *Config) validate() error {
	return cmp.Or(
		c.Release.Validate(),
		under("failOn", c.FailOn.Validate()),
		under("thirdPartyFailOn", c.ThirdPartyFailOn.Validate()),
		under("severities", validateSeverities(c.Severities)),
		under("exclude", validatePatterns(c.Exclude...)),
		validateEach("charts", c.Charts, Chart.validate),
		validateEach("ignore", c.Ignore, Ignore.validate),
	)
}

// Validate checks the names in r.
func (r Release) Validate() error {
	for _, object := range r.Existing {
		if kind, name, _ := strings.Cut(object, "/"); kind == "" || name == "" {
			return fmt.Errorf("the existing object %.60q is not of the form Kind/name", object)
		}
	}
	return cmp.Or(EachOf("deployer", r.Deployers, analyzer.Deployers()), EachOf("action", r.Actions, model.Actions()))
}

// Validate accepts a known threshold, or none.
func (t Threshold) Validate() error {
	if t == "" {
		return nil
	}
	return OneOf("threshold", t, Thresholds())
}

func validateSeverities(severities map[string]Level) error {
	for _, rule := range slices.Sorted(maps.Keys(severities)) {
		err := cmp.Or(OneOf("rule", rule, RuleNames()), OneOf("severity", severities[rule], severitiesAnd(disabled)))
		if err != nil {
			return err
		}
	}
	return nil
}

func (c Chart) validate() error {
	if c.Path == "" {
		return errors.New("needs a path")
	}
	labels := map[string]bool{}
	for _, values := range c.Values {
		if labels[values.Label()] {
			return fmt.Errorf("has two sets of values called %.60q; give each a name", values.Label())
		}
		labels[values.Label()] = true
	}
	return cmp.Or(validatePatterns(c.Path), c.Release.Validate())
}

// Label names the set in reports. It is empty for the chart's defaults.
func (v Values) Label() string {
	if v.Name == "" && len(v.Files) == 0 && len(v.Set) > 0 {
		return "set in the configuration"
	}
	return cmp.Or(v.Name, strings.Join(v.Files, ", "))
}

func (i Ignore) validate() error {
	if i.String() == "" {
		return errors.New("would hide every finding; give a rule, chart, subchart, object or fingerprint")
	}
	if i.Rule != "" {
		if err := OneOf("rule", i.Rule, RuleNames()); err != nil {
			return err
		}
	}
	if strings.TrimSpace(i.Reason) == "" {
		return errors.New("needs a reason")
	}
	if i.Object != "" && !strings.Contains(i.Object, "/") {
		return fmt.Errorf("the object %.60q is not of the form Kind/name", i.Object)
	}
	return validatePatterns(i.Chart, i.Subchart, i.Object)
}

func validatePatterns(patterns ...string) error {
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

func under(key string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}
