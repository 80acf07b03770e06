package analyzer_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
)

// The zero Options check a chart's defaults under Helm 3 and 4.
func Example() {
	chart, err := analyzer.Load("../fixtures/hook-after-wait/failing", analyzer.LoadOptions{Name: "shop"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := analyzer.Analyze(context.Background(), chart, analyzer.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range result.Findings {
		fmt.Printf("%s:%d: %s %s\n", finding.Location.File, finding.Location.Line, finding.Severity, finding.Rule)
	}
	// Output: shop/templates/migrate.yaml:6: error hook-after-wait
}

// Each set of values is checked on its own, and a finding says which of them show it.
func ExampleAnalyze_values() {
	chart, err := analyzer.Load("../docs/examples/optional-migration", analyzer.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := analyzer.Analyze(context.Background(), chart, analyzer.Options{
		Values:    []analyzer.Values{{Name: "staging"}, {Name: "production", Set: []string{"migrate=true"}}},
		Deployers: []string{"flux", "argocd"},
		Actions:   []model.Action{model.Install},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, scenario := range result.Findings[0].Scenarios {
		fmt.Println(scenario.Deployer, scenario.Action, scenario.Values)
	}
	// Output:
	// flux install production
	// argocd install production
}

// A verified fix was applied to a copy of the chart, and simulated again.
func ExampleAnalyze_fixes() {
	chart, err := analyzer.Load("../fixtures/hook-conflict/failing", analyzer.LoadOptions{Name: "shop"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := analyzer.Analyze(context.Background(), chart, analyzer.Options{VerifyFixes: true})
	if err != nil {
		log.Fatal(err)
	}
	best := result.Findings[0].Fixes[0]
	fmt.Println(best.Verified, best.Edits[0].File)
	// Output: true shop/templates/migrate.yaml
}

// Two revisions of rendered manifests are enough to simulate an upgrade.
func ExampleReadManifests() {
	revision := func(name, image string) *analyzer.Chart {
		job := `{apiVersion: batch/v1, kind: Job, metadata: {name: migrate},
                 spec: {template: {spec: {containers: [{name: migrate, image: "` + image + `"}]}}}}`
		chart, err := analyzer.ReadManifests(name, strings.NewReader(job))
		if err != nil {
			log.Fatal(err)
		}
		return chart
	}
	result, err := analyzer.Analyze(context.Background(), revision("new.yaml", "shop:2"), analyzer.Options{From: revision("old.yaml", "shop:1")})
	if err != nil {
		log.Fatal(err)
	}
	finding := result.Findings[0]
	fmt.Println(finding.Rule, finding.Objects, "-", finding.Symptom)
	// Output: immutable-job [Job/migrate] - Helm says "field is immutable"
}

// The inventory tells a chart that was understood from one in which nothing was seen.
func ExampleResult_inventory() {
	chart, err := analyzer.Load("../fixtures/unresolved-wait/failing", analyzer.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := analyzer.Analyze(context.Background(), chart, analyzer.Options{ReleaseName: "shop"})
	if err != nil {
		log.Fatal(err)
	}
	for _, wait := range result.Inventory.WaitList {
		fmt.Println(wait.Object, "understood:", wait.Understood)
	}
	// Output: Deployment/shop-web understood: false
}
