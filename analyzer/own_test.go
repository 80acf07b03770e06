package analyzer_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

const ownImageChart = "../docs/examples/own-image"

// An entry of your own makes certain what waitlint could only guess.
func ExampleOptions_knowledge() {
	entries, err := knowledge.Parse("knowledge.yaml", []byte(`
version: 1
tools:
  - {images: acme/migrate, host: $DB_URL, provides: schema}`))
	if err != nil {
		log.Fatal(err)
	}
	chart, err := analyzer.Load(ownImageChart, analyzer.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, options := range []analyzer.Options{{}, {Knowledge: []*knowledge.File{entries}}} {
		result, err := analyzer.Analyze(context.Background(), chart, options)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Findings[0].Severity, result.Findings[0].Rule)
	}
	// Output:
	// warning hook-before-dependency
	// error hook-before-dependency
}

// A rule of your own reads each simulated run, as the built-in ones do.
func ExampleOptions_rules() {
	noHooks := model.Rule{Name: "no-hooks", Summary: "The chart has a hook", Check: func(run *model.Run) (faults []model.Fault) {
		for _, event := range run.Timeline {
			if event.Kind == model.Created && event.Hook {
				faults = append(faults, model.Fault{Severity: model.Warning, Message: event.Object.Name + " is " + event.Role, At: event.At})
			}
		}
		return faults
	}}
	chart, err := analyzer.Load("../fixtures/hook-conflict/failing", analyzer.LoadOptions{Name: "shop"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := analyzer.Analyze(context.Background(), chart, analyzer.Options{ReleaseName: "shop", Rules: []model.Rule{noHooks}})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range result.Findings {
		if finding.Rule == noHooks.Name {
			fmt.Printf("%s: %s\n", finding.Location.File, finding.Message)
		}
	}
	// Output: shop/templates/migrate.yaml: shop-migrate is a pre-install hook
}

func analyzeOwn(t *testing.T, options analyzer.Options) (*analyzer.Result, error) {
	t.Helper()
	chart, err := analyzer.Load(ownImageChart, analyzer.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return analyzer.Analyze(t.Context(), chart, options)
}

func TestBadOwnRulesAndKnowledgeAreRefused(t *testing.T) {
	check := func(*model.Run) []model.Fault { return nil }
	for want, options := range map[string]analyzer.Options{
		"has no name":                   {Rules: []model.Rule{{Check: check}}},
		`"wait-cycle" in Options.Rules`: {Rules: []model.Rule{{Name: "wait-cycle", Check: check}}},
		"the name of another rule":      {Rules: []model.Rule{{Name: "own", Check: check}, {Name: "own", Check: check}}},
		"has no Check":                  {Rules: []model.Rule{{Name: "own"}}},
		"Options.Knowledge holds nil":   {Knowledge: []*knowledge.File{nil}},
	} {
		if _, err := analyzeOwn(t, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFaultWithOnlyAMessageIsOneNote(t *testing.T) {
	bare := model.Rule{Name: "own", Check: func(*model.Run) []model.Fault { return []model.Fault{{Message: "look"}} }}
	result, err := analyzeOwn(t, analyzer.Options{Rules: []model.Rule{bare}, Patch: true, FixNotes: true, Graph: true, ExploreBudget: 2})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, finding := range result.Findings {
		if finding.Rule == bare.Name {
			got = append(got, fmt.Sprint(finding.Severity, " ", finding.Message, " ", finding.ThirdParty))
		}
	}
	if len(got) != 1 || got[0] != "note look false" {
		t.Errorf("got %q", got)
	}
}
