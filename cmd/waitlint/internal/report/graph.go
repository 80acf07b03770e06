package report

import (
	"cmp"
	"fmt"
	"io"

	"github.com/waitlint/waitlint/analyzer/model"
)

// The colours of a stall in pictures.
const (
	stallLine = "#cf222e"
	stallFill = "#ffebe9"
)

// GraphOptions adjusts what WriteGraph draws.
type GraphOptions struct {
	// Color turns on the colours of the text format.
	Color bool
	// All also shows the objects that neither wait nor are waited for.
	All bool
	// Width is as in Options.
	Width int
	// Findings are the chart's. The text format names those that the picture does not show.
	Findings []model.Finding
	// Title replaces the name of the graph's scenario.
	Title string
}

// GraphFormats lists the names that WriteGraph takes, the default first.
func GraphFormats() []string { return []string{"text", "mermaid", "dot"} }

// WriteGraph draws a graph in one of GraphFormats.
func WriteGraph(w io.Writer, format string, graph *model.Graph, options GraphOptions) error {
	p := newPicture(graph, options.All)
	p.title = cmp.Or(options.Title, p.title)
	var drawn string
	switch format {
	case "text":
		drawn = p.timeline(graph.Scenario, options)
	case "mermaid":
		drawn = p.diagram().mermaid()
	case "dot":
		drawn = p.diagram().dot()
	default:
		return unknownFormat(format, GraphFormats())
	}
	_, err := io.WriteString(w, drawn)
	return err
}

// picture is the part of a graph that is drawn. Its IDs are its own, so none is a keyword.
type picture struct {
	title  string
	phases []picturePhase
	edges  []pictureEdge
}

type picturePhase struct {
	id, name string
	// number counts the deployer's own phases from 1. It is 0 for objects that the run does not apply.
	number  int
	stalled bool
	// unreached says that an earlier phase stalls.
	unreached bool
	nodes     []*pictureNode
	hidden    int
}

type pictureNode struct {
	id, object string
	stalled    bool
	// phase indexes picture.phases.
	phase int
	waits []pictureEdge
}

type pictureEdge struct {
	from, to *pictureNode
	label    string
	stalled  bool
}

func newPicture(graph *model.Graph, all bool) picture {
	p := picture{title: scenarioTitle(graph.Scenario)}
	nodes := map[string]*pictureNode{}
	numbered := 0
	unreached := false
	for _, phase := range graph.Phases {
		if len(phase.Nodes) == 0 && !phase.Stalled {
			continue
		}
		index := len(p.phases)
		drawn := picturePhase{id: fmt.Sprint("p", index), name: phase.Name, stalled: phase.Stalled, unreached: unreached}
		if !phase.Outside {
			numbered++
			drawn.number = numbered
		}
		for _, node := range phase.Nodes {
			if !all && !node.Involved && !node.Stalled {
				drawn.hidden++
				continue
			}
			nodes[node.ID] = &pictureNode{id: fmt.Sprint("n", len(nodes)), object: node.Object, stalled: node.Stalled, phase: index}
			drawn.nodes = append(drawn.nodes, nodes[node.ID])
		}
		p.phases = append(p.phases, drawn)
		unreached = unreached || phase.Stalled
	}
	p.connect(nodes, graph.Edges)
	return p
}

func (p *picture) connect(nodes map[string]*pictureNode, edges []model.Edge) {
	for _, edge := range edges {
		from := nodes[edge.From]
		to := nodes[edge.To]
		if from == nil || to == nil {
			continue
		}
		drawn := pictureEdge{from, to, cmp.Or(edge.Label, "waits"), edge.Stalled}
		p.edges = append(p.edges, drawn)
		from.waits = append(from.waits, drawn)
	}
}

func scenarioTitle(s model.Scenario) string {
	title := s.Deployer + " " + string(s.Action)
	if s.Values != "" {
		title += " with " + s.Values
	}
	return title
}

func (p picturePhase) caption() string {
	numbered := fmt.Sprintf("%d. %s", p.number, p.name)
	switch {
	case p.number == 0:
		return p.name
	case p.unreached:
		return numbered + ": never starts"
	case p.stalled:
		return numbered + ": never finishes"
	}
	return numbered
}

// follows says that the deployer goes from before to this phase.
func (p picturePhase) follows(before picturePhase) bool { return p.number > 0 && before.number > 0 }

func (p picturePhase) hiddenNote() string {
	return Count(p.hidden, when(len(p.nodes) > 0, "other ")+"object")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
