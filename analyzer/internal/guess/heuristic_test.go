package guess_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
)

func TestTheManualGivesEachHeuristicItsLevel(t *testing.T) {
	code, err := os.ReadFile("heuristic.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../../docs/contributing/heuristics.md")
	if err != nil {
		t.Fatal(err)
	}
	names := regexp.MustCompile(`Heuristic = "(.*)"`).FindAllStringSubmatch(string(code), -1)
	if len(names) == 0 {
		t.Fatal("found no heuristic")
	}
	for _, name := range names {
		evidence := guess.Heuristic(name[1]).Evidence()
		if row := "| `" + name[1] + "` | " + evidence.String() + " |"; evidence.Certain() || !strings.Contains(string(page), row) {
			t.Errorf("%s is %s; want a guess, with the row %q in the manual", name[1], evidence, row)
		}
	}
}
