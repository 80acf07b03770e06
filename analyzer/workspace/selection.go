package workspace

import (
	"context"
	"os"

	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/model"
)

// ValidatePatterns checks the patterns of Options.Exclude.
func ValidatePatterns(patterns []string) error { return config.ValidatePatterns(patterns...) }

// PatternOf returns the pattern of Options.Exclude that stands for one path.
func PatternOf(path string) string { return config.PatternOf(path) }

// IsKnownPath reports whether a word names a file or a folder, or one that git has had.
func IsKnownPath(ctx context.Context, word string) bool {
	_, err := os.Lstat(word)
	return err == nil || wasCommitted(ctx, word)
}

// usersExclusion returns why waitlint's configuration or the command line leaves a chart out, or nil.
func (w *Workspace) usersExclusion(chart repo.Chart) error {
	if w.stored.config.Excludes(w.stored.configKey(chart)) {
		return model.Excluded.Excuse("excluded in waitlint's configuration")
	}
	var patterns []string
	for _, pattern := range w.options.Exclude {
		patterns = append(patterns, w.shown(repo.Real(pattern)))
	}
	if config.AnyCovers(patterns, keyFrom(w.cwd, chart)) {
		return model.Excluded.Excuse("excluded with --exclude")
	}
	return nil
}
