// Package archivename reads the file names that helm package gives to archives.
package archivename

import (
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Version returns the version in a file's name, or nil if that is not the name of an archive of the chart.
func Version(file, chart string) *semver.Version {
	rest, isNamed := strings.CutPrefix(file, chart+"-")
	rest, isArchive := strings.CutSuffix(rest, ".tgz")
	version, err := semver.NewVersion(rest)
	if !isNamed || !isArchive || err != nil {
		return nil
	}
	return version
}
