package cli

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/config"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/patch"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
)

// writeBaseline accepts the findings. It keeps the entries that this run could not have seen.
func (s *session) writeBaseline(file string, analyses []*analysis) error {
	entries, accepted := s.stored.baseline.Findings, 0
	for _, a := range analyses {
		key, filter := s.stored.baselineKey(a.Chart), &a.request.Filter
		if s.sawAll(a) {
			entries = slices.DeleteFunc(entries, func(entry config.Entry) bool { return entry.Chart == key })
		}
		filter.Baseline = nil
		for _, finding := range a.result.Findings {
			if !filter.Silences(finding) {
				filter.Baseline = append(filter.Baseline, config.EntryOf(key, finding))
			}
		}
		entries, accepted = append(entries, filter.Baseline...), accepted+len(filter.Baseline)
	}
	data, err := config.EncodeBaseline(entries)
	if err != nil {
		return err
	}
	s.notices = append(s.notices, fmt.Sprintf("wrote %s, which accepts %s of this run", file, count(accepted, "finding")))
	return patch.WriteFile(file, data)
}

// sawAll reports whether a chart was checked as the repository sets it up. Only then does the
// absence of a finding say that its ignore is of no use.
func (s *session) sawAll(a *analysis) bool {
	narrowed := s.values != nil || len(s.release.Deployers) > 0 || len(s.release.Actions) > 0
	return !narrowed && a.pending() && a.result.Status == analyzer.Checked
}

func (s *session) noticeUnused(analyses []*analysis) {
	for i, ignore := range s.stored.config.Ignore {
		if s.unused(ignore, analyses) {
			s.notices = append(s.notices, fmt.Sprintf("unused ignore: entry %d (%s) matches no finding; remove it", i+1, ignore))
		}
	}
	for _, a := range analyses {
		stale := slices.DeleteFunc(slices.Clone(a.request.Filter.Baseline), func(entry config.Entry) bool {
			return slices.ContainsFunc(a.result.Findings, entry.Matches)
		})
		if len(stale) > 0 && s.sawAll(a) {
			a.notices = append(a.notices,
				fmt.Sprintf("the baseline lists %s that the chart no longer has; renew it with --write-baseline", count(len(stale), "finding")))
		}
	}
}

// unused reports whether an ignore matched nothing, though every chart that it covers was checked.
func (s *session) unused(ignore config.Ignore, analyses []*analysis) bool {
	settled := map[string]bool{}
	for _, a := range analyses {
		matches := func(finding model.Finding) bool { return a.request.Filter.Matches(ignore, finding) }
		if ignore.Covers(s.stored.configKey(a.Chart)) && slices.ContainsFunc(a.result.Findings, matches) {
			return false
		}
		settled[a.Real] = s.sawAll(a) || a.result.Status == analyzer.Skipped && a.IsLibrary()
	}
	if !slices.ContainsFunc(analyses, func(a *analysis) bool { return s.sawAll(a) && repo.Inside(s.stored.configDir, a.Real) }) {
		return false
	}
	return !slices.ContainsFunc(s.search(s.stored.configDir), func(t target) bool {
		return t.excluded == "" && ignore.Covers(s.stored.configKey(t.Chart)) && !settled[t.Real]
	})
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
