package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer/model"
)

func TestGraphFormats(t *testing.T) {
	for _, format := range GraphFormats() {
		got := drawn(t, format, sampleGraph(), GraphOptions{})
		golden(t, "graph-"+format, got)
		all := drawn(t, format, sampleGraph(), GraphOptions{All: true})
		if strings.Contains(got, "ConfigMap/settings") || !strings.Contains(all, "ConfigMap/settings") {
			t.Errorf("%s: an object without waits must show with All, and only then", format)
		}
	}
}

// fan has so many Deployments that wait for a database, and for one of so many Jobs in a later phase.
func fan(deployments, jobs int) *model.Graph {
	graph := &model.Graph{Phases: []model.Phase{{Name: "regular objects"}, {Name: "hooks"}}}
	add := func(phase int, object string) {
		graph.Phases[phase].Nodes = append(graph.Phases[phase].Nodes, model.Node{ID: object, Object: object, Involved: true})
	}
	add(0, "StatefulSet/db")
	for i := range jobs {
		add(1, fmt.Sprint("Job/j", i))
	}
	for i := range deployments {
		name := fmt.Sprint("Deployment/d", i)
		add(0, name)
		graph.Edges = append(graph.Edges,
			model.Edge{From: name, To: "StatefulSet/db", Label: "connects to Service/sql, which HOST names"},
			model.Edge{From: name, To: fmt.Sprint("Job/j", i%jobs), Label: "needs Secret/key, which is late", Stalled: true},
		)
	}
	return graph
}

func TestObjectsThatWaitAlikeShareABox(t *testing.T) {
	for format, mark := range map[string]string{"dot": "dir=forward", "mermaid": " -->", "text": " → "} {
		got := drawn(t, format, fan(30, 2), GraphOptions{})
		if waits := strings.Count(got, mark); waits != 4 {
			t.Errorf("%s draws %d waits, want 4:\n%s", format, waits, got)
		}
		for i := range 30 {
			if name := fmt.Sprint("Deployment/d", i); !strings.Contains(got, name) {
				t.Errorf("%s loses %s", format, name)
			}
		}
	}
}

func TestOnlyAWideDiagramRunsFromLeftToRight(t *testing.T) {
	for jobs, want := range map[int]string{1: "TB", 4: "TB", 5: "LR", 30: "LR"} {
		graph := fan(30, jobs)
		got := drawn(t, "dot", graph, GraphOptions{}) + drawn(t, "mermaid", graph, GraphOptions{})
		if !strings.Contains(got, "rankdir="+want) || !strings.Contains(got, "flowchart "+want) {
			t.Errorf("%d kinds of Deployment: want %s:\n%s", jobs, want, got)
		}
	}
}

func TestACrowdedDiagramKeepsTheWholeLabelsOfTheStall(t *testing.T) {
	for deployments, wantsReason := range map[int]bool{2: true, 9: false} {
		got := drawn(t, "mermaid", fan(deployments, 2), GraphOptions{})
		if !strings.Contains(got, "needs Secret/key, which is late") || strings.Contains(got, "HOST") != wantsReason {
			t.Errorf("%d Deployments:\n%s", deployments, got)
		}
	}
}

func TestTheTimelineKeepsToTheWidth(t *testing.T) {
	const width = 50
	for line := range strings.Lines(drawn(t, "text", fan(9, 2), GraphOptions{Width: width})) {
		if columns(strings.TrimSuffix(line, "\n")) > width {
			t.Errorf("%q", line)
		}
	}
}
