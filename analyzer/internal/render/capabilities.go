package render

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chartutil"
)

// capabilities is what templates see as .Capabilities. It prints as Helm's own type does, which some charts rely on.
type capabilities struct {
	KubeVersion chartutil.KubeVersion
	APIVersions chartutil.VersionSet
	// HelmVersion has another type in each major version of Helm.
	HelmVersion any
}

// helm4BuildInfo has the fields of BuildInfo in Helm 4's internal/version.
type helm4BuildInfo struct {
	Version           string `json:"version,omitempty"`
	GitCommit         string `json:"git_commit,omitempty"`
	GitTreeState      string `json:"git_tree_state,omitempty"`
	GoVersion         string `json:"go_version,omitempty"`
	KubeClientVersion string `json:"kube_client_version"`
}

var helm4Version = helm4BuildInfo{Version: "v4.3.3", GoVersion: runtime.Version(), KubeClientVersion: "v1.37"}

// capabilitiesAt returns the capabilities of one render.
func (r *Renderer) capabilitiesAt(revision Revision) *capabilities {
	seen := &capabilities{KubeVersion: r.kubeVersion, HelmVersion: chartutil.DefaultCapabilities.HelmVersion}
	if r.config.Helm == Helm4 {
		seen.HelmVersion = helm4Version
	}
	if revision.Discovery == AsksCluster && r.config.KubeVersion != "" {
		// A cluster reports its version with a suffix such as -gke.1, which `helm template` and Argo CD drop.
		seen.KubeVersion.Version = "v" + strings.TrimPrefix(strings.TrimSpace(r.config.KubeVersion), "v")
	}
	if revision.Discovery != AsksCluster {
		seen.APIVersions = append(seen.APIVersions, chartutil.DefaultVersionSet...)
	}
	if revision.Discovery != Offline {
		minor, _ := strconv.Atoi(r.kubeVersion.Minor)
		seen.APIVersions = append(seen.APIVersions, ServedAPIs(minor)...)
	}
	seen.APIVersions = slices.Concat(seen.APIVersions, r.config.APIVersions, definedAPIs(revision.Served))
	return seen
}

// checkKubeVersion settles the cluster's version, and refuses one that the chart does not allow.
func (r *Renderer) checkKubeVersion() error {
	wanted := r.tree.Root.Metadata.KubeVersion
	chosen := r.config.KubeVersion
	if chosen == "" {
		chosen = newestKubeVersion(wanted)
		if chosen != DefaultKubeVersion {
			r.fittedKubeVersion = chosen
		}
	}
	version, err := chartutil.ParseKubeVersion(chosen)
	if err != nil {
		return fmt.Errorf("the Kubernetes version %.80q is invalid: give one such as %s", chosen, DefaultKubeVersion)
	}
	if wanted != "" && !chartutil.IsCompatibleRange(wanted, version.Version) {
		return fmt.Errorf("%s: the chart requires Kubernetes %.80q, not %s; set --kube-version",
			r.tree.File(r.tree.Root, "Chart.yaml").Path, wanted, version)
	}
	r.kubeVersion = *version
	return nil
}

// FittedKubeVersion returns the version that was chosen because the chart does not allow the default, if one was.
func (r *Renderer) FittedKubeVersion() string { return r.fittedKubeVersion }

// newestKubeVersion returns the newest version that a chart's constraint allows, or else the default.
// Versions that do not exist yet are tried last, the nearest first.
func newestKubeVersion(constraint string) string {
	const minorsAhead = 10
	const mostPatches = 30
	allowed, err := semver.NewConstraint(constraint)
	newest := semver.MustParse(DefaultKubeVersion)
	if err != nil || allowed.Check(newest) {
		return DefaultKubeVersion
	}
	for step := range newest.Minor() + minorsAhead {
		minor := step
		if step <= newest.Minor() {
			minor = newest.Minor() - step
		}
		for patch := range uint64(mostPatches) {
			if version := semver.New(1, minor, patch, "", ""); allowed.Check(version) {
				return version.String()
			}
		}
	}
	return DefaultKubeVersion
}
