package flux

import (
	"path"
	"regexp"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
)

var (
	helm3Gate = regexp.MustCompile(`(?m)^[^#\n]*UseHelm3Defaults=true`)
	retryGate = regexp.MustCompile(`(?m)^[^#\n]*DefaultToRetryOnFailure=true`)
)

// gate is a feature gate of helm-controller. For each file that opens it, it holds that file's ClusterFolder.
type gate []string

func (g *gate) add(f *files.File, opens *regexp.Regexp) {
	if opens.Match(f.Data) {
		*g = append(*g, files.ClusterFolder(path.Dir(f.Name)))
	}
}

// isOpen reports whether a file opens the gate, other than those that belong to another cluster.
func (g gate) isOpen(ownFolders func() []string) bool {
	return slices.ContainsFunc(g, func(folder string) bool {
		return folder == "" || len(ownFolders()) == 0 || slices.Contains(ownFolders(), folder)
	})
}

// findOwnFolders returns the folders below clusters/ that this cluster reads from.
func (r *reader) findOwnFolders() []string {
	var folders []string
	for name := range r.Reached {
		if folder := files.ClusterFolder(path.Dir(name)); folder != "" {
			folders = lists.AppendNew(folders, folder)
		}
	}
	return folders
}
