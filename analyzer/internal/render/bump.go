package render

import (
	"regexp"
	"strconv"

	"helm.sh/helm/v3/pkg/chart"
)

// metadata returns the root chart's metadata at a revision.
func (r *Renderer) metadata(revision Revision) *chart.Metadata {
	metadata := copyMetadata(r.tree.Root.Metadata)
	if revision.Bump == 0 {
		return metadata
	}
	metadata.Version = bump(metadata.Version, revision.Bump)
	bumps := revision.Bump
	if revision.KeepsApplication {
		bumps--
	}
	if bumps == 0 {
		return metadata
	}
	// An offset that no chart version is likely to have tells which of the two a rendered value came from.
	const apart = 100
	metadata.AppVersion = bump(metadata.AppVersion, apart+bumps)
	if metadata.AppVersion == metadata.Version {
		metadata.AppVersion = bump(metadata.AppVersion, apart)
	}
	return metadata
}

// lastNumber splits a version before and after its patch number, or else after its only number.
var lastNumber = regexp.MustCompile(`^(\D*\d+(?:\.\d+)?\.|\D*)(\d{1,9})(.*)$`)

// bump raises the patch number, so that version checks in templates keep their outcome.
// A version that has no number gets a suffix, and an empty one stays empty.
func bump(version string, by int) string {
	match := lastNumber.FindStringSubmatch(version)
	switch {
	case version == "":
		return ""
	case match == nil:
		return version + "-" + strconv.Itoa(by)
	}
	number, _ := strconv.Atoi(match[2])
	return match[1] + strconv.Itoa(number+by) + match[3]
}
