package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Ignored is a hidden finding in brief, with what hides it.
type Ignored struct {
	Rule        string         `json:"rule"`
	Severity    model.Severity `json:"severity"`
	Message     string         `json:"message"`
	Fingerprint string         `json:"fingerprint"`
	Location    model.Location `json:"location"`
	Objects     []string       `json:"objects"`
	Impacts     []model.Impact `json:"impacts,omitempty"`
	Spared      model.Spared   `json:"spared,omitzero"`
	Ignores     []model.Ignore `json:"ignores"`
}

// IgnoredOf keeps of a hidden finding what a reader and a later comparison need.
func IgnoredOf(f model.Ignored) Ignored {
	return Ignored{f.Rule, f.Severity, f.Message, f.Fingerprint, f.Location, list(f.Objects), f.Impacts, f.Spared, list(f.Ignores)}
}

// Whole undoes IgnoredOf, as far as that can be done.
func (i Ignored) Whole() model.Ignored {
	finding := model.Finding{
		Rule: i.Rule, Severity: i.Severity, Message: i.Message, Fingerprint: i.Fingerprint,
		Location: i.Location, Objects: i.Objects, Impacts: i.Impacts, Spared: i.Spared,
	}
	return model.Ignored{Finding: finding, Ignores: i.Ignores}
}

// isAdded reports whether the change under review is what hides the finding.
func (i Ignored) isAdded() bool {
	return slices.ContainsFunc(i.Ignores, func(ignore model.Ignore) bool { return ignore.Added })
}

func (i Ignored) why() string {
	reasons := make([]string, len(i.Ignores))
	for n, ignore := range i.Ignores {
		switch ignore.By {
		case model.ByAnnotation:
			reasons[n] = fmt.Sprintf("the annotation of %s says %q", ignore.Object, ignore.Reason)
		case model.ByConfiguration:
			reasons[n] = fmt.Sprintf("the configuration says %q", ignore.Reason)
		default:
			reasons[n] = ignore.Reason
		}
		reasons[n] += when(ignore.Added, " (added by this change)")
	}
	return strings.Join(reasons, "; ")
}

// hidden is an ignored finding with its chart.
type hidden struct {
	chart Chart
	Ignored
}

// hiddenFindings parts the ignored findings that the change has accepted from the others.
func (r Report) hiddenFindings(notes bool) (added, others []hidden) {
	for _, chart := range r.Charts {
		for _, ignored := range chart.IgnoredFindings {
			switch {
			case ignored.Severity == model.Note && !notes:
			case ignored.isAdded():
				added = append(added, hidden{chart, ignored})
			default:
				others = append(others, hidden{chart, ignored})
			}
		}
	}
	return added, others
}

// AcceptsMore reports whether the change under review hides a finding, or alters the settings.
func (r Report) AcceptsMore(notes bool) bool {
	added, _ := r.hiddenFindings(notes)
	return len(added) > 0 || len(r.ChangedSettings) > 0
}

func (r Report) settingsRemarks() []string {
	if len(r.ChangedSettings) == 0 {
		return nil
	}
	return []string{"this change alters these settings of waitlint: " + strings.Join(r.ChangedSettings, ", ")}
}

// ignored lists what the change has accepted, and the first few of the rest.
func (t *terminal) ignored(report Report, options Options) {
	const few = 5
	added, others := report.hiddenFindings(options.Notes)
	left := 0
	if !options.Verbose && len(others) > few {
		left = len(others) - few
	}
	for _, h := range slices.Concat(added, others[:len(others)-left]) {
		subject := strings.Join(h.Objects[:min(len(h.Objects), 1)], "")
		if options.Verbose || h.isAdded() {
			subject = h.Message
		}
		text := h.chart.label() + ": " + subject + ": " + h.why()
		t.paragraph(paragraph{hanging: 2, label: oneLine("ignored[" + h.Rule + "]:"), text: text, paintLabel: t.faint})
	}
	if left > 0 {
		t.paragraph(paragraph{hanging: 2, text: Count(left, "more ignored finding") + "; --verbose lists all", paintText: t.faint})
	}
}
