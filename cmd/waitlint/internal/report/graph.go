package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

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
	// All also shows the objects that take part in no wait.
	All bool
}

// GraphFormats lists the names that WriteGraph takes, the default first.
func GraphFormats() []string { return []string{"text", "mermaid", "dot"} }

// WriteGraph draws a graph in one of GraphFormats.
func WriteGraph(w io.Writer, format string, graph *model.Graph, options GraphOptions) error {
	p := newPicture(graph, options.All)
	var drawn string
	switch format {
	case "text":
		drawn = p.timeline(palette(options.Color))
	case "mermaid":
		drawn = p.mermaid()
	case "dot":
		drawn = p.dot()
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
	id, name, title string
	stalled         bool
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
	unreached := false
	for _, phase := range graph.Phases {
		if len(phase.Nodes) == 0 && !phase.Stalled {
			continue
		}
		index := len(p.phases)
		drawn := picturePhase{id: fmt.Sprint("p", index), name: phase.Name, title: fmt.Sprintf("%d. %s", index+1, phase.Name), stalled: phase.Stalled, unreached: unreached}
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
	for _, edge := range graph.Edges {
		if from, to := nodes[edge.From], nodes[edge.To]; from != nil && to != nil {
			drawn := pictureEdge{from, to, cmp.Or(edge.Label, "waits"), edge.Stalled}
			p.edges, from.waits = append(p.edges, drawn), append(from.waits, drawn)
		}
	}
	return p
}

func scenarioTitle(s model.Scenario) string {
	title := s.Deployer + " " + string(s.Action)
	if s.Values != "" {
		title += " with " + s.Values
	}
	return title
}

// fate says what becomes of a phase. It is empty for one that finishes.
func (p picturePhase) fate() string {
	switch {
	case p.unreached:
		return "never starts"
	case p.stalled:
		return "never finishes"
	}
	return ""
}

func (p picturePhase) caption() string {
	if fate := p.fate(); fate != "" {
		return p.title + ": " + fate
	}
	return p.title
}

func (p picturePhase) hiddenNote() string { return count(p.hidden, "object") + " in no wait" }

// shortLabel leaves out the name that the arrow points at.
func (e pictureEdge) shortLabel() string {
	words := strings.Fields(e.label)
	for i, word := range words {
		if word == e.to.object {
			words[i] = "it"
		}
	}
	return strings.Join(words, " ")
}

func lineColour(stalled bool) string {
	if stalled {
		return stallLine
	}
	return "#6e7781"
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
