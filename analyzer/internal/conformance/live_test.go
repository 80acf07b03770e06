//go:build conformance

package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/live"
	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

var (
	rerun  = flag.String("rerun", "", "TestRecord also runs the trials whose names match this `regexp`") //nolint:gochecknoglobals // Test flags must be.
	atOnce = flag.Int("at-once", 10, "how many trials run at the same time")                             //nolint:gochecknoglobals // Test flags must be.
)

const (
	// attemptTimeout is far more than a trial takes on a busy machine.
	attemptTimeout = 5 * time.Minute

	sampleSize    = 40
	sampleMinimum = 10
	sampleTimeout = 4 * time.Minute
)

// TestSample checks waitlint against live runs of an even spread of trials. It writes nothing.
// A slow machine gets through fewer of them.
func TestSample(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), sampleTimeout)
	defer cancel()
	trials := allTrials(t)
	slices.SortFunc(trials, func(a, b trial.Trial) int { return strings.Compare(a.Digest(), b.Digest()) })

	done := 0
	runLive(ctx, t, trials[:sampleSize], func(record) { done++ })
	t.Logf("%d of %d trials ran", done, sampleSize)
	if done < sampleMinimum {
		t.Errorf("fewer than %d trials ran in %s", sampleMinimum, sampleTimeout)
	}
}

// TestRecord runs the trials whose records are missing, stale or at odds with waitlint,
// saves each verdict as it comes, and drops the records of trials that are gone.
func TestRecord(t *testing.T) {
	forced, err := regexp.Compile(*rerun)
	if err != nil {
		t.Fatal(err)
	}
	trials, records := allTrials(t), readRecords(t)
	var due []trial.Trial
	for _, tr := range trials {
		r, recorded := records[tr.Digest()]
		isDue := !recorded || *rerun != "" && forced.MatchString(tr.Name()) || len(disagreements(t, tr, r.Verdict)) > 0
		if isDue && !slices.ContainsFunc(due, func(other trial.Trial) bool { return sameInput(tr, other) }) {
			due = append(due, tr)
		}
	}
	t.Logf("%d of %d trials are due", len(due), len(trials))

	save := newSaver(t, trials)
	save(records)
	runLive(t.Context(), t, due, func(r record) {
		records[r.Digest] = r
		save(records)
	})
}

func sameInput(a, b trial.Trial) bool {
	return a.Helm == b.Helm && a.Mode == b.Mode && maps.Equal(a.Chart, b.Chart) && a.Digest() == b.Digest()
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

// runLive runs trials until the context ends, and fails the test for each that waitlint gets
// wrong. It hands their records to keep, one at a time.
func runLive(ctx context.Context, t *testing.T, trials []trial.Trial, keep func(record)) {
	if len(trials) == 0 {
		return
	}
	lab := openLab(t)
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
				if verdict := settleVerdict(ctx, t, lab, tr); verdict != nil {
					keeping.Lock()
					keep(record{Digest: tr.Digest(), Version: lab.Versions[tr.Helm], Verdict: verdict})
					keeping.Unlock()
				}
			}
		})
	}
	workers.Wait()
}

// openLab tries twice, as another program may take a port between its choice and its use.
func openLab(t *testing.T) *live.Lab {
	lab, err := live.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Log(err)
		if lab, err = live.Open(t.Context(), t.TempDir()); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(lab.Close)
	return lab
}

// settleVerdict runs a trial. If the result is unclear or at odds with waitlint, it runs it once
// more, with more patience, and that result stands. It returns nil if there is no verdict.
func settleVerdict(ctx context.Context, t *testing.T, lab *live.Lab, tr trial.Trial) trial.Verdict {
	verdict, problem := attempt(ctx, t, lab, tr, 1)
	if problem != "" && ctx.Err() == nil {
		t.Logf("%s runs again: %s", tr.Name(), problem)
		verdict, problem = attempt(ctx, t, lab, tr, 3)
	}
	if problem != "" && (verdict != nil || ctx.Err() == nil) {
		t.Errorf("%s: %s", tr.Name(), problem)
	}
	return verdict
}

func attempt(ctx context.Context, t *testing.T, lab *live.Lab, tr trial.Trial, patience int) (verdict trial.Verdict, problem string) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	verdict, err := lab.Run(ctx, tr, patience)
	if err != nil {
		return nil, fmt.Sprint(err)
	}
	return verdict, strings.Join(disagreements(t, tr, verdict), "; ")
}
