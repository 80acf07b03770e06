package render

import "github.com/Masterminds/semver/v3"

// kubeVersion returns the version that was asked for, or else the newest that the chart allows.
func (r *Renderer) kubeVersion() string {
	if r.config.KubeVersion != "" {
		return r.config.KubeVersion
	}
	wanted := r.tree.Root.Metadata.KubeVersion
	allowed, err := semver.NewConstraint(wanted)
	newest := semver.MustParse(DefaultKubeVersion)
	if err != nil || allowed.Check(newest) {
		return DefaultKubeVersion
	}
	// Versions that do not exist yet come last, the nearest first.
	const minorsAhead, mostPatches = 10, 30
	for step := range newest.Minor() + minorsAhead {
		minor := step
		if step <= newest.Minor() {
			minor = newest.Minor() - step
		}
		for patch := range uint64(mostPatches) {
			if version := semver.New(1, minor, patch, "", ""); allowed.Check(version) {
				r.notice("the chart requires Kubernetes %.80q, so it was checked with %s", wanted, version)
				return version.String()
			}
		}
	}
	return DefaultKubeVersion
}
