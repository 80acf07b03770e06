package fetch

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/helmpath"
	"helm.sh/helm/v3/pkg/registry"
)

// cache is a folder of archives. It has a folder for each chart of each repository, so that two repositories never
// answer for each other. In that, each archive has its digest in a file beside it.
type cache string

// A repository that is not trusted has a cache of its own, so that it cannot get what credentials once downloaded.
const (
	trustedCache cache = "waitlint"
	publicCache  cache = "waitlint/public"
)

const (
	digestSuffix = ".sha256"
	gzipMagic    = "\x1f\x8b"
)

func (r repository) cache() cache {
	if r.untrusted {
		return publicCache
	}
	return trustedCache
}

func fromAnyCache(chart Chart) (string, error) {
	for _, c := range []cache{trustedCache, publicCache} {
		if archive, found := c.find(chart); found {
			return archive, nil
		}
	}
	return "", ErrNotCached
}

func digestOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (c cache) folderOf(chart Chart) string {
	key := strings.TrimSuffix(chart.Repository, "/") + "\x00" + chart.Name
	return helmpath.CachePath(string(c), digestOf([]byte(key))[:32])
}

// fileOf names the archive of one version. The name comes from strangers, so it is kept to one element.
func (c cache) fileOf(chart Chart) string {
	name := chart.Name + "-" + strings.Replace(chart.Version, ":", "-", 1)
	if chart.Name == "" {
		name = strings.TrimSuffix(path.Base(Public(chart.Repository)), ".tgz")
	}
	return filepath.Join(c.folderOf(chart), url.PathEscape(name)+".tgz")
}

// find returns the intact archive of a chart's version, tag or digest, or else the best fit for a constraint.
func (c cache) find(chart Chart) (string, bool) {
	if file := c.fileOf(chart); isIntact(file) {
		return file, true
	}
	entries, _ := os.ReadDir(c.folderOf(chart)) // An unreadable cache is an empty one.
	var versions []string
	for _, entry := range entries {
		if name, isArchive := strings.CutSuffix(entry.Name(), ".tgz"); isArchive {
			versions = append(versions, strings.TrimPrefix(name, url.PathEscape(chart.Name)+"-"))
		}
	}
	best, err := bestVersion(versions, chart.Version)
	if err != nil {
		return "", false
	}
	chart.Version = best
	file := c.fileOf(chart)
	return file, isIntact(file)
}

func isIntact(file string) bool {
	data, dataErr := os.ReadFile(file)
	digest, digestErr := os.ReadFile(file + digestSuffix)
	return cmp.Or(dataErr, digestErr) == nil && string(digest) == digestOf(data)
}

// bestVersion returns the wanted version, or the highest that fits it as a constraint.
func bestVersion(versions []string, wanted string) (string, error) {
	var sorted semver.Collection
	for _, version := range versions {
		if parsed, err := semver.NewVersion(version); err == nil {
			sorted = append(sorted, parsed)
		}
	}
	if len(sorted) == 0 {
		return "", errors.New("the repository has no chart of that name")
	}
	slices.SortFunc(sorted, func(a, b *semver.Version) int { return b.Compare(a) })
	highestFirst := make([]string, len(sorted))
	for i, version := range sorted {
		highestFirst[i] = version.Original()
	}
	best, err := registry.GetTagMatchingVersionOrConstraint(highestFirst, wanted)
	if err != nil {
		return "", fmt.Errorf("the repository has no such version; its newest is %.60s", highestFirst[0])
	}
	return best, nil
}

// store keeps the archive of one version. Until both of its files are whole, the cache does not offer it.
func (c cache) store(chart Chart, data []byte) (string, error) {
	if !bytes.HasPrefix(data, []byte(gzipMagic)) {
		return "", errors.New("the download is not a chart archive; for a chart repository, use --repo URL NAME")
	}
	file := c.fileOf(chart)
	err := cmp.Or(
		os.MkdirAll(filepath.Dir(file), 0o700),
		replace(file, data),
		replace(file+digestSuffix, []byte(digestOf(data))),
	)
	if err != nil {
		return "", fmt.Errorf("the cache cannot be written; set HELM_CACHE_HOME to a writable folder: %w", err)
	}
	return file, nil
}

// replace writes a file in one step, as another run may be reading it.
func replace(file string, data []byte) error {
	scratch, err := os.CreateTemp(filepath.Dir(file), ".partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(scratch.Name()) }()
	_, err = scratch.Write(data)
	if err = cmp.Or(err, scratch.Close()); err != nil {
		return err
	}
	return os.Rename(scratch.Name(), file)
}
