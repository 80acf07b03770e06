package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/yamlfile"
	"github.com/waitlint/waitlint/analyzer/model"
)

// baselineVersion is the version that this program writes. Version 1 differs only in that its entries have no impacts.
const baselineVersion = 2

// Baseline lists findings that are accepted for now.
type Baseline struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Entry is one accepted finding.
type Entry struct {
	Chart       string         `json:"chart"`
	Rule        string         `json:"rule"`
	Object      string         `json:"object,omitempty"`
	Severity    model.Severity `json:"severity"`
	Fingerprint string         `json:"fingerprint"`
	Impacts     []model.Impact `json:"impacts,omitempty"`
	Spared      model.Spared   `json:"spared,omitzero"`
}

// EntryOf returns the entry that accepts a chart's finding.
func EntryOf(chart string, finding model.Finding) Entry {
	entry := Entry{
		Chart: chart, Rule: finding.Rule, Severity: finding.Severity, Fingerprint: finding.Fingerprint,
		Impacts: finding.Impacts, Spared: finding.Spared,
	}
	if len(finding.Objects) > 0 {
		entry.Object = finding.Objects[0]
	}
	return entry
}

// AcceptsAnyImpact reports whether the entry is from version 1, and so does not say which objects and actions it accepts.
func (e Entry) AcceptsAnyImpact() bool { return len(e.Impacts) == 0 }

// ParseBaseline reads and checks a baseline.
func ParseBaseline(data []byte) (Baseline, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return Baseline{}, notBaseline(err)
	}
	if err := yamlfile.CheckVersion(header.Version, baselineVersion); err != nil {
		return Baseline{}, err
	}
	var baseline Baseline
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&baseline); err != nil {
		return Baseline{}, notBaseline(err)
	}
	return baseline, validateEach("findings", baseline.Findings, Entry.validate)
}

func notBaseline(err error) error {
	return fmt.Errorf("is not a baseline from --write-baseline: %w", err)
}

func (e Entry) validate() error {
	if e.Chart == "" || e.Fingerprint == "" {
		return errors.New("needs a chart and a fingerprint")
	}
	for _, impact := range e.Impacts {
		err := cmp.Or(OneOf("severity", impact.Severity, model.Severities()), EachOf("action", impact.Actions, model.Actions()))
		if err != nil {
			return err
		}
	}
	return OneOf("severity", e.Severity, model.Severities())
}

// Of returns a chart's entries.
func (b Baseline) Of(chart string) []Entry {
	return slices.DeleteFunc(slices.Clone(b.Findings), func(entry Entry) bool { return entry.Chart != chart })
}

// EncodeBaseline returns the file that holds the entries, in a stable order.
func EncodeBaseline(entries []Entry) ([]byte, error) {
	sorted := append([]Entry{}, entries...)
	slices.SortStableFunc(sorted, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Chart, b.Chart), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	data, err := json.MarshalIndent(Baseline{Version: baselineVersion, Findings: slices.CompactFunc(sorted, sameFinding)}, "", "  ")
	return append(data, '\n'), err
}

func sameFinding(a, b Entry) bool {
	return a.Chart == b.Chart && a.Fingerprint == b.Fingerprint && a.Object == b.Object
}
