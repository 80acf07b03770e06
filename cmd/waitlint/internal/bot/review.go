package bot

import (
	"context"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// maxSuggestions keeps one review below GitHub's limit on creating content.
const maxSuggestions = 30

// suggestionMarker is how each suggestion's own marker starts.
const suggestionMarker = "<!-- waitlint suggestion "

// suggest posts the fixes that lie in the diff and were not posted before. It reports whether there were any.
func (o Options) suggest(ctx context.Context, host forge, candidates []candidate) (bool, error) {
	files := map[string]bool{}
	for _, c := range candidates {
		for _, edit := range c.fix.Edits {
			files[edit.File] = true
		}
	}
	on, err := host.surface(ctx, files)
	if err != nil {
		return false, err
	}
	earlier, err := host.ownSuggestions(ctx)
	if err != nil {
		return false, err
	}
	chosen := choose(candidates, on, byMarker(earlier))
	if len(chosen) == 0 {
		return false, nil
	}
	if err := host.suggest(ctx, chosen); err != nil {
		return true, err
	}
	o.tell("inline suggestions added: %d", len(chosen))
	return true, o.removeTwins(ctx, host, earlier)
}

// byMarker groups the suggestions that can still be applied by their fixes, oldest first.
func byMarker(suggestions []comment) map[string][]comment {
	groups := map[string][]comment{}
	for _, c := range slices.SortedFunc(slices.Values(suggestions), oldestFirst) {
		if firstLine, _, _ := strings.Cut(c.body, "\n"); !c.outdated {
			marker := strings.TrimSpace(firstLine)
			groups[marker] = append(groups[marker], c)
		}
	}
	return groups
}

// suggested returns where the fixes are that are posted with all their parts. The comment is worth more than these
// links, so a failure only leaves them out.
func suggested(ctx context.Context, host forge, candidates []candidate) map[string]report.Suggested {
	if len(candidates) == 0 {
		return nil
	}
	own, _ := host.ownSuggestions(ctx)
	posted := byMarker(own)
	links := map[string]report.Suggested{}
	for _, c := range candidates {
		if parts := posted[c.marker]; len(parts) > 0 && c.isWhole(parts) {
			links[c.fix.Diff] = report.Suggested{Address: parts[0].url, Parts: len(parts)}
		}
	}
	return links
}

// isWhole reports whether the comments are all the parts of the fix.
func (c candidate) isWhole(parts []comment) bool {
	for i := range parts {
		isPart := func(posted comment) bool { return strings.HasPrefix(posted.body, c.opening(i, len(parts))) }
		if !slices.ContainsFunc(parts, isPart) {
			return false
		}
	}
	return true
}

// removeTwins deletes the later of two equal suggestions, which two runs at once have posted. Those from before
// this run stay, as they may have replies.
func (o Options) removeTwins(ctx context.Context, host forge, earlier []comment) error {
	posted, err := host.ownSuggestions(ctx)
	if err != nil {
		return err
	}
	isOld := map[int64]bool{}
	for _, c := range earlier {
		isOld[c.id] = true
	}
	slices.SortFunc(posted, oldestFirst)
	seen := map[comment]bool{}
	for _, c := range posted {
		content := comment{author: c.author, body: c.body, at: c.at}
		if seen[content] && !isOld[c.id] && strings.HasPrefix(c.body, suggestionMarker) {
			o.removeDuplicate(ctx, host, c)
		}
		seen[content] = true
	}
	return nil
}

// choose returns the suggestions that are not posted yet. GitLab gets the parts of a fix one by one, so a run may have
// stopped between them. Parts that were cut in another way are never made up with these.
func choose(candidates []candidate, on surface, posted map[string][]comment) []suggestion {
	var chosen []suggestion
	taken := map[string]bool{}
	for _, c := range candidates {
		if len(chosen) == maxSuggestions {
			break
		}
		placed := on.place(c)
		earlier := posted[c.marker]
		missing := slices.DeleteFunc(slices.Clone(placed), func(s suggestion) bool {
			body := strings.TrimSpace(s.body(on.forge))
			return slices.ContainsFunc(earlier, func(part comment) bool { return strings.TrimSpace(part.body) == body })
		})
		completes := len(earlier)+len(missing) == len(placed)
		if completes && !taken[c.marker] && len(chosen)+len(missing) <= maxSuggestions {
			chosen = append(chosen, missing...)
			taken[c.marker] = len(placed) > 0
		}
	}
	return chosen
}
