package conformance

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

// TestVerdicts checks waitlint against every recorded verdict of a real deployer.
func TestVerdicts(t *testing.T) {
	records := readRecords(t)
	unused := maps.Clone(records)
	for _, tr := range allTrials(t) {
		r, recorded := records[tr.Digest()]
		delete(unused, r.Digest)
		t.Run(tr.Name(), func(t *testing.T) {
			t.Parallel()
			if !recorded {
				t.Fatal("no real deployer has seen this input: run .ci/conformance record")
			}
			for _, disagreement := range disagreements(t, tr, r.Verdict) {
				t.Error(disagreement)
			}
		})
	}
	for _, r := range unused {
		t.Errorf("%s has changed or is gone: run .ci/conformance record", r.Trial)
	}
}

// disagreements says in what waitlint is wrong about a trial.
func disagreements(t *testing.T, tr trial.Trial, verdict trial.Verdict) []string {
	if failure := verdict[0].Failure; tr.MustPass && failure != nil {
		return []string{fmt.Sprintf("%v, though waitlint verified the patch", failure)}
	}
	predicted, err := predict(t, tr)
	if err != nil {
		return []string{"waitlint cannot check the chart: " + err.Error()}
	}
	return compare(tr.Histories, verdict, predicted)
}

// compare holds each history up to its first failure against a prediction. What follows
// a failure is not compared, as waitlint goes on there as if the action had passed.
func compare(histories []trial.History, verdict trial.Verdict, predicted prediction) []string {
	var problems []string
	passed := map[trial.Action]bool{}
	for i, history := range histories {
		var outcome trial.Outcome
		if i < len(verdict) {
			outcome = verdict[i]
		}
		for step, action := range history {
			soFar, seen := passed[action]
			passed[action] = step < outcome.Passed && (soFar || !seen)
		}
		if outcome.Failure != nil {
			problems = append(problems, compareFailure(outcome.Failure, predicted)...)
		}
	}
	for _, action := range slices.Sorted(maps.Keys(predicted)) {
		if passed[action] {
			problems = append(problems, fmt.Sprintf("%s passed, but waitlint blames %v", action, predicted[action]))
		}
	}
	return slices.Compact(problems)
}

func compareFailure(failure *trial.Failure, predicted prediction) []string {
	blamed, fails := predicted[failure.Action]
	if !fails {
		return []string{fmt.Sprintf("%v, but waitlint expects it to pass", failure)}
	}
	if slices.ContainsFunc(failure.Objects, func(object string) bool { return !slices.Contains(blamed, object) }) {
		return []string{fmt.Sprintf("%v, but waitlint blames %v", failure, blamed)}
	}
	return nil
}

func TestCompare(t *testing.T) {
	healthy := trial.Verdict{{Passed: 5}, {Passed: 3}}
	secondUpgrade := trial.Verdict{
		{Passed: 2, Failure: &trial.Failure{Action: trial.Upgrade, How: trial.Stuck, Objects: []string{"Job/a", "Job/b"}}},
		{Passed: 3},
	}
	both := []string{"Job/a", "Job/b", "Secret/c"}
	for name, test := range map[string]struct {
		verdict   trial.Verdict
		predicted prediction
		agree     bool
	}{
		"both healthy":                 {healthy, prediction{}, true},
		"false alarm":                  {healthy, prediction{trial.Rollback: both}, false},
		"miss":                         {secondUpgrade, prediction{}, false},
		"same failure":                 {secondUpgrade, prediction{trial.Upgrade: both}, true},
		"an object short":              {secondUpgrade, prediction{trial.Upgrade: {"Job/a"}}, false},
		"too early":                    {secondUpgrade, prediction{trial.Install: both, trial.Upgrade: both}, false},
		"too late":                     {secondUpgrade, prediction{trial.Rollback: both}, false},
		"more after the failure":       {secondUpgrade, prediction{trial.Upgrade: both, trial.Restart: both}, true},
		"more in the history that ran": {secondUpgrade, prediction{trial.Upgrade: both, trial.Uninstall: both}, false},
	} {
		if problems := compare(trial.Lifecycle(trial.Helm3), test.verdict, test.predicted); (len(problems) == 0) != test.agree {
			t.Errorf("%s: got %q, want agreement: %t", name, problems, test.agree)
		}
	}
}
