package accept

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Base is a chart at the base of a comparison. For a chart that was not there, it has no findings.
type Base struct {
	// Findings holds them all. Those without ignores were shown.
	Findings []model.Ignored
	Gaps     model.Gaps
	// Filter is what the base's own settings hide. It is nil for a saved report, which has applied them.
	Filter *Filter
}

// Comparable reports whether a finding that the base lacks is known to be new, given today's gaps.
func (b *Base) Comparable(today model.Gaps) bool {
	return !slices.ContainsFunc(b.Gaps, func(gap model.Gap) bool { return !today.Has(gap.Cause) })
}

// Covers reports whether the base has all of the findings, with all their impacts.
func (b *Base) Covers(findings []model.Ignored) bool {
	return !slices.ContainsFunc(b.compare(findingsOf(findings), nil), func(c *comparison) bool { return len(c.added) > 0 })
}

// Verdict is a chart's findings, parted by who has accepted them.
type Verdict struct {
	// Shown holds the findings with their configured severities, the most severe first.
	Shown   []model.Shown
	Ignored []model.Ignored
	// Fixed holds what the base showed, and the chart has no longer.
	Fixed []model.Finding
}

// Judge applies the filter and the base, which may be nil. The findings come with the annotations that hide them.
func (f Filter) Judge(all []model.Ignored, gaps model.Gaps, base *Base) Verdict {
	findings := findingsOf(all)
	entries := entriesFor(findings, f.Baseline)
	comparisons := base.compare(findings, gaps)
	var verdict Verdict
	for i, finding := range all {
		if f.Rules.LeavesOut(finding.Rule) {
			continue
		}
		j := judgement{Filter: f, finding: findings[i], base: comparisons[i], open: findings[i].Impacts}
		j.applyIgnores(finding.Ignores)
		j.applyBaseline(entries[i])
		if len(j.open) == 0 {
			verdict.Ignored = append(verdict.Ignored, model.Ignored{Finding: j.finding, Ignores: j.ignores})
		} else {
			verdict.Shown = append(verdict.Shown, j.shown())
		}
	}
	slices.SortStableFunc(verdict.Shown, func(a, b model.Shown) int { return rank(b.Severity) - rank(a.Severity) })
	if base != nil {
		verdict.Fixed = f.fixed(findings, gaps, base)
	}
	return verdict
}

func findingsOf(all []model.Ignored) []model.Finding {
	findings := make([]model.Finding, len(all))
	for i, finding := range all {
		findings[i] = withImpacts(finding.Finding)
	}
	return findings
}

// withImpacts gives a finding from an older report something to accept. With no impact, it would count as accepted.
func withImpacts(finding model.Finding) model.Finding {
	if size(finding.Impacts) == 0 {
		finding.Impacts = []model.Impact{{Actions: model.Actions(), Severity: finding.Severity}}
	}
	return finding
}

func (b *Base) entries() []config.Entry {
	entries := make([]config.Entry, len(b.Findings))
	for i, old := range b.Findings {
		entries[i] = config.EntryOf("", old.Finding)
	}
	return entries
}

// comparison is what a base knows of one finding. It is nil without a base.
type comparison struct {
	// earlier is the same finding at the base, or nil.
	earlier *model.Ignored
	// added holds the impacts that the base lacks, and certain says that it would have shown them.
	added   []model.Impact
	certain bool
	// filter is the base's own, or nil, and entry what that one's baseline has on the finding.
	filter *Filter
	entry  *config.Entry
}

func (b *Base) compare(findings []model.Finding, gaps model.Gaps) []*comparison {
	comparisons := make([]*comparison, len(findings))
	if b == nil {
		return comparisons
	}
	var baseline []config.Entry
	if b.Filter != nil {
		baseline = b.Filter.Baseline
	}
	earlier := b.entries()
	accepted := entriesFor(findings, baseline)
	for i, at := range Pair(findings, earlier) {
		c := &comparison{added: findings[i].Impacts, certain: b.Comparable(gaps), filter: b.Filter, entry: accepted[i]}
		if at != NoEntry {
			c.earlier = &b.Findings[at]
			c.added = leftBy(&earlier[at], findings[i])
		}
		comparisons[i] = c
	}
	return comparisons
}

// blocked reports whether the fault hit the impact's object at the base too.
func (c *comparison) blocked(impact model.Impact) bool {
	return slices.ContainsFunc(c.earlier.Impacts, func(old model.Impact) bool { return identity(old) == identity(impact) })
}

// lacks reports whether the base has no such ignore. Its settings say so through had, and else its own finding does.
func (c *comparison) lacks(ignore model.Ignore, had func(Filter) bool) bool {
	switch {
	case c == nil:
		return false
	case c.filter != nil && ignore.By != model.ByAnnotation:
		return !had(*c.filter)
	case c.earlier == nil:
		return true
	}
	return !slices.ContainsFunc(c.earlier.Ignores, func(old model.Ignore) bool {
		return old.By == ignore.By && (len(c.added) == 0 || old.Object == ignore.Object && old.Reason == ignore.Reason)
	})
}

// judgement narrows one finding down to the impacts that nobody has accepted.
type judgement struct {
	Filter
	finding model.Finding
	base    *comparison
	open    []model.Impact
	ignores []model.Ignore
}

func (j *judgement) note(ignore model.Ignore, had func(Filter) bool) model.Ignore {
	ignore.Added = j.base.lacks(ignore, had)
	j.ignores = append(j.ignores, ignore)
	return ignore
}

// applyIgnores takes those that came with the finding: annotations, or all that a saved report names.
func (j *judgement) applyIgnores(applied []model.Ignore) {
	if j.switchesOff(j.finding.Rule) {
		off := model.Ignore{By: model.ByConfiguration, Reason: "the rule is off"}
		j.note(off, func(old Filter) bool { return old.switchesOff(j.finding.Rule) })
		j.open = nil
		return
	}
	for _, ignore := range applied {
		ignore = j.note(ignore, nil)
		if ignore.By == model.ByAnnotation {
			j.applyToObjects(ignore, func(object string) bool { return object == ignore.Object })
		} else {
			j.open = nil
		}
	}
	for _, entry := range j.Ignores {
		if !j.Matches(entry, j.finding) {
			continue
		}
		ignore := model.Ignore{By: model.ByConfiguration, Object: entry.Object, Reason: entry.Reason}
		ignore = j.note(ignore, func(old Filter) bool { return slices.Contains(old.Ignores, entry) })
		switch {
		case entry.Object != "":
			j.applyToObjects(ignore, entry.NamesObject)
		case entry.Fingerprint != "":
			j.open = j.grown(ignore)
		default:
			j.open = nil
		}
	}
}

func (j *judgement) applyToObjects(ignore model.Ignore, isNamed func(object string) bool) {
	left := j.finding.ImpactsBesides(isNamed)
	for _, impact := range j.grown(ignore) {
		// A pattern that matches a new object was written for such objects.
		if !isNamed(impact.Object) || j.base.blocked(impact) {
			left = append(left, impact)
		}
	}
	j.open = common(j.open, left)
}

// grown returns the open impacts that a fault has gained since the base, where the ignore was already there.
// An ignore does not say which impacts it was written for, so only the base can tell. Rewording it accepts them anew.
func (j *judgement) grown(ignore model.Ignore) []model.Impact {
	if j.base == nil || j.base.earlier == nil || !j.base.certain || ignore.Added {
		return nil
	}
	return common(j.open, j.base.added)
}

func (j *judgement) applyBaseline(entry *config.Entry) {
	if entry == nil || len(j.open) == 0 {
		return
	}
	left := leftBy(entry, j.finding)
	if len(left) == 0 && entry.AcceptsAnyImpact() && j.base != nil && j.base.certain {
		left = j.base.added
	}
	j.open = common(j.open, left)
	ignore := model.Ignore{By: model.ByBaseline, Reason: "it is in the baseline"}
	j.note(ignore, func(Filter) bool { return len(leftBy(j.base.entry, j.finding)) == 0 })
}

func (j *judgement) shown() model.Shown {
	shown := model.Shown{Finding: j.finding}
	open := j.open
	if j.base != nil {
		added := common(open, j.base.added)
		shown.Existing = len(added) == 0
		if !shown.Existing {
			open = added
		}
	}
	if size(open) < size(j.finding.Impacts) {
		shown.Finding = widened(j.finding, open)
	}
	shown.Finding = j.Graded(shown.Finding)
	return shown
}

// fixed lists nothing where today's check has a gap of its own, since what was not checked is not known to be fixed.
func (f Filter) fixed(findings []model.Finding, gaps model.Gaps, base *Base) []model.Finding {
	if slices.ContainsFunc(gaps, func(gap model.Gap) bool { return !slices.Contains(base.Gaps, gap) }) {
		return nil
	}
	remaining := Pair(findings, base.entries())
	var fixed []model.Finding
	for i, old := range base.Findings {
		// The base's upgrade to itself is simulated only to tell what is new.
		onlyToItself := len(old.Scenarios) > 0 && old.Scenarios[0].From != ""
		if !onlyToItself && len(old.Ignores) == 0 && !slices.Contains(remaining, i) && !f.Hides(old.Finding) {
			fixed = append(fixed, f.Graded(old.Finding))
		}
	}
	return fixed
}
