//go:build conformance

package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/live"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

//nolint:gochecknoglobals // Test flags must be.
var (
	rerun     = flag.String("rerun", "", "TestRecord also runs the trials whose names match this `regexp`")
	firstSeed = flag.Int("first-seed", 0, "the first seed of TestMeasure")
	releases  = flag.Int("releases", 0, "how many releases TestMeasure runs")
	atOnce    = flag.Int("at-once", 10, "how many trials run at the same time")
)

const (
	// attemptTimeout is far more than a trial takes, even on a busy machine.
	attemptTimeout = 20 * time.Minute
	// morePatience is that of a second attempt.
	morePatience = 3

	sampleSize    = 40
	sampleMinimum = 10
	sampleTimeout = 4 * time.Minute
)

// TestSample checks that an even spread of the records can be reproduced. It writes nothing.
// A slow machine gets through fewer of them.
func TestSample(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), sampleTimeout)
	defer cancel()
	records := readRecords(t)
	// Argo CD's engine takes minutes to compile, and the call to a webhook can time out on a busy machine.
	// TestVerdicts reports the records that are missing.
	trials := slices.DeleteFunc(allTrials(t), func(tr trial.Trial) bool {
		return tr.Deployer == trial.ArgoCD || tr.Chart.Mention("WebhookConfiguration") || records[tr.Digest()].Verdict == nil
	})
	slices.SortFunc(trials, func(a, b trial.Trial) int { return strings.Compare(a.Digest(), b.Digest()) })
	trials = trials[:sampleSize]

	reproduces := func(tr trial.Trial, verdict trial.Verdict) error {
		if recorded := records[tr.Digest()].Verdict; !slices.EqualFunc(verdict, recorded, endAlike) {
			return fmt.Errorf("got %v, but the record has %v", verdict, recorded)
		}
		return nil
	}
	done := 0
	runLive(ctx, t, trials, reproduces, func(trial.Trial, record) { done++ })
	t.Logf("%d of %d trials ran", done, sampleSize)
	if done < sampleMinimum {
		t.Errorf("fewer than %d trials ran in %s", sampleMinimum, sampleTimeout)
	}
}

// endAlike leaves out the objects, as a deployer names any one of several that it waits for.
func endAlike(a, b trial.Outcome) bool {
	return a.Passed == b.Passed && (a.Failure == nil || a.Failure.How == b.Failure.How)
}

func anyVerdict(trial.Trial, trial.Verdict) error { return nil }

// TestRecord runs the trials whose records are missing or stale, saves each verdict as it comes,
// and drops the records of trials that are gone.
func TestRecord(t *testing.T) {
	forced, err := regexp.Compile(*rerun)
	if err != nil {
		t.Fatal(err)
	}
	trials, records := allTrials(t), readRecords(t)
	var due []trial.Trial
	queued := map[string]bool{}
	for _, tr := range trials {
		digest := tr.Digest()
		if _, recorded := records[digest]; !queued[digest] && (!recorded || *rerun != "" && forced.MatchString(tr.Name())) {
			due, queued[digest] = append(due, tr), true
		}
	}
	t.Logf("%d of %d trials are due", len(due), len(trials))

	save := newSaver(t, trials)
	save(records)
	measure(t, due, func(r record) {
		records[r.Digest] = r
		save(records)
	})
}

// TestMeasure runs releases from seeds of your choice. It writes nothing.
func TestMeasure(t *testing.T) {
	measure(t, actorTrials(t, *firstSeed, *releases), func(r record) { t.Logf("%s: %v", r.Trial, r.Verdict) })
}

// measure runs trials, and then says how often waitlint agrees with each deployer. No run
// depends on what waitlint says.
func measure(t *testing.T, trials []trial.Trial, keep func(record)) {
	ran, agreed := map[string]int{}, map[string]int{}
	runLive(t.Context(), t, trials, anyVerdict, func(tr trial.Trial, r record) {
		keep(r)
		ran[tr.Deployer]++
		if problems := disagreements(t, tr, r.Verdict); len(problems) > 0 {
			t.Errorf("%s: %s", tr.Name(), strings.Join(problems, "; "))
		} else {
			agreed[tr.Deployer]++
		}
	})
	for _, deployer := range slices.Sorted(maps.Keys(ran)) {
		t.Logf("%s: waitlint agrees on %d of %d trials", deployer, agreed[deployer], ran[deployer])
	}
}

// newSaver returns a function that replaces the file of records with those of the trials.
func newSaver(t *testing.T, trials []trial.Trial) func(map[string]record) {
	digests := make([]string, len(trials))
	for i, tr := range trials {
		digests[i] = tr.Digest()
	}
	return func(records map[string]record) {
		var lines bytes.Buffer
		for i, digest := range digests {
			if r, recorded := records[digest]; recorded {
				r.Trial = trials[i].Name()
				_ = json.NewEncoder(&lines).Encode(r) // A record always encodes.
			}
		}
		draft := recordsFile + ".new"
		if err := os.WriteFile(draft, lines.Bytes(), 0o600); err != nil {
			t.Error(err)
		} else if err := os.Rename(draft, recordsFile); err != nil {
			t.Error(err)
		}
	}
}

// runLive runs trials until the context ends, and hands their records to keep, one at a time.
// A trial that ends without a verdict, or with one that check refuses, gets a second attempt.
func runLive(ctx context.Context, t *testing.T, trials []trial.Trial, check func(trial.Trial, trial.Verdict) error, keep func(trial.Trial, record)) {
	if len(trials) == 0 {
		return
	}
	// Dying of a signal would leave the programs behind that a deployer has started.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	lab := openLab(t, trials)
	queue := make(chan trial.Trial, len(trials))
	for _, tr := range trials {
		queue <- tr
	}
	close(queue)

	var workers sync.WaitGroup
	var keeping sync.Mutex
	for range *atOnce {
		workers.Go(func() {
			for tr := range queue {
				verdict, err := attempt(ctx, lab, tr, 1, check)
				if err != nil && ctx.Err() == nil {
					t.Logf("%s runs again: %v", tr.Name(), err)
					verdict, err = attempt(ctx, lab, tr, morePatience, check)
				}
				if err == nil {
					keeping.Lock()
					keep(tr, record{Trial: tr.Name(), Digest: tr.Digest(), Version: lab.Version(tr.Deployer), Verdict: verdict})
					keeping.Unlock()
				} else if ctx.Err() == nil {
					t.Errorf("%s: %v", tr.Name(), err)
				}
			}
		})
	}
	workers.Wait()
	if ctx.Err() != nil && !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		t.Error(context.Cause(ctx))
	}
}

// openLab tries twice, as another program may take a port between its choice and its use.
func openLab(t *testing.T, trials []trial.Trial) *live.Lab {
	deployers := slices.DeleteFunc(trial.Deployers(), func(deployer string) bool {
		return !slices.ContainsFunc(trials, func(tr trial.Trial) bool { return tr.Deployer == deployer })
	})
	lab, err := live.Open(t.Context(), t.TempDir(), deployers)
	if err != nil {
		t.Log(err)
		if lab, err = live.Open(t.Context(), t.TempDir(), deployers); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(lab.Close)
	return lab
}

func attempt(ctx context.Context, lab *live.Lab, tr trial.Trial, patience int, check func(trial.Trial, trial.Verdict) error) (trial.Verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	verdict, err := lab.Run(ctx, tr, patience)
	if err != nil {
		return nil, err
	}
	return verdict, check(tr, verdict)
}
