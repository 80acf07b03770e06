package report

import (
	"slices"
	"strings"
)

// hint says where the things are that the short report leaves out. Its command works as it is printed.
func (r Report) hint(options Options) string {
	const rest = "--verbose shows the rest"
	hint := ""
	var safe, unsafe []string
	for chart, finding := range r.Findings(options.Notes) {
		hint = rest
		fix, verified := finding.VerifiedFix()
		switch {
		case !verified || chart.Release != nil && !fix.OfRelease:
		case fix.Safe:
			safe = appendNew(safe, chart.Path)
		default:
			unsafe = appendNew(unsafe, chart.Path)
		}
	}
	switch {
	case len(safe) > 0:
		return r.patchHint(safe, options) + "; " + rest
	case len(unsafe) > 0:
		options.FixFlags = append(slices.Clip(options.FixFlags), "--unsafe")
		return r.patchHint(unsafe, options) + "; " + rest
	}
	return hint
}

func (r Report) patchHint(charts []string, options Options) string {
	words := []string{"waitlint", "fix"}
	// The flags name the folders in which releases are declared.
	if !r.OfReleases {
		for _, path := range charts {
			words = append(words, when(strings.HasPrefix(path, "-"), "./")+path)
		}
	}
	command := "`" + ShellCommand(append(words, options.FixFlags...)) + "`"
	return command + " prints the patch" + when(options.SetsValues, " if you add the same --set flags")
}
