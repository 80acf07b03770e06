package conformance

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

// recordsFile has a record on each line. Only TestRecord writes it.
const recordsFile = "testdata/verdicts.jsonl"

// record is a real deployer's verdict on one trial.
type record struct {
	Trial   string        `json:"trial"`
	Digest  string        `json:"digest"`
	Version string        `json:"version"`
	Verdict trial.Verdict `json:"verdict"`
}

// readRecords returns the records by the digest of their trials.
func readRecords(t *testing.T) map[string]record {
	t.Helper()
	data, err := os.ReadFile(recordsFile)
	if err != nil {
		t.Fatal(err)
	}
	records := map[string]record{}
	for line := range bytes.Lines(data) {
		var r record
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatalf("%s: %v in %s", recordsFile, err, line)
		}
		records[r.Digest] = r
	}
	return records
}
