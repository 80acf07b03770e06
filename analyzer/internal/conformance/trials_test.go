package conformance

import (
	"slices"
	"testing"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/generate"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

const generatedReleases = 300

// allTrials lists every trial that must have a record.
func allTrials(t *testing.T) []trial.Trial {
	t.Helper()
	fixtures := eligibleFixtures(t)
	return slices.Concat(generatedTrials(t), fixtureTrials(fixtures), patchedTrials(t, fixtures))
}

func generatedTrials(t *testing.T) []trial.Trial {
	t.Helper()
	var trials []trial.Trial
	for seed := range generatedReleases {
		release, err := generate.Release(seed)
		if err != nil {
			t.Fatal(err)
		}
		trials = append(trials, underEachHelm(release, release.Mode)...)
	}
	return trials
}

func underEachHelm(base trial.Trial, modes ...trial.Mode) []trial.Trial {
	var trials []trial.Trial
	for _, base.Mode = range modes {
		for _, base.Helm = range trial.Helms() {
			trials = append(trials, base)
		}
	}
	return trials
}
