package simulate

import (
	"path"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// hasAnyway reports whether Existing names an object.
func (c Config) hasAnyway(ref model.Ref) bool {
	if len(c.Existing) == 0 {
		return false
	}
	name := ref.String()
	return slices.ContainsFunc(c.Existing, func(pattern string) bool { return Names(pattern, name) })
}

// Names reports whether an entry of Config.Existing names a Kind/name. It may have wildcards, as in Secret/tls-*.
func Names(pattern, object string) bool {
	matches, _ := path.Match(pattern, object) // a malformed pattern matches only itself
	return matches || pattern == object
}
