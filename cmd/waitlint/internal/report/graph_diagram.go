package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxLabelled is how many arrows a diagram can have before only those of the stall keep their whole label.
	maxLabelled = 6
	// maxAbreast is how many boxes can stand side by side on a page.
	maxAbreast = 4
)

var (
	objectName = regexp.MustCompile(`\b([A-Z]\w*)/\S+`)
	podName    = regexp.MustCompile(`\bpod \S+ of\b`)
)

// diagram is a picture as boxes and arrows, for the formats that a layout engine draws.
type diagram struct {
	title  string
	phases []diagramPhase
	arrows []arrow
}

type diagramPhase struct {
	picturePhase
	boxes []*box
}

// box holds the objects of a phase that wait alike, and are waited for alike.
type box struct {
	id      string
	objects []string
	stalled bool
	phase   int
}

type arrow struct {
	from, to *box
	// label is empty where an earlier arrow to the same box has it already.
	label   string
	stalled bool
}

func (p picture) diagram() diagram {
	labels := make([]string, len(p.edges))
	ties := map[*pictureNode][]string{}
	for i, edge := range p.edges {
		labels[i] = edge.caption(len(p.edges) > maxLabelled)
		ties[edge.from] = append(ties[edge.from], fmt.Sprintln("to", edge.to.id, edge.stalled, labels[i]))
		ties[edge.to] = append(ties[edge.to], fmt.Sprintln("from", edge.from.id, edge.stalled, labels[i]))
	}
	d := diagram{title: p.title}
	boxes := map[*pictureNode]*box{}
	for _, phase := range p.phases {
		drawn := diagramPhase{picturePhase: phase}
		alike := map[string]*box{}
		for _, node := range phase.nodes {
			key := fmt.Sprintf("%t %q", node.stalled, slices.Compact(slices.Sorted(slices.Values(ties[node]))))
			if alike[key] == nil {
				alike[key] = &box{id: node.id, stalled: node.stalled, phase: node.phase}
				drawn.boxes = append(drawn.boxes, alike[key])
			}
			alike[key].objects = append(alike[key].objects, node.object)
			boxes[node] = alike[key]
		}
		d.phases = append(d.phases, drawn)
	}
	isDrawn := map[arrow]bool{}
	for i, edge := range p.edges {
		if next := (arrow{boxes[edge.from], boxes[edge.to], labels[i], edge.stalled}); !isDrawn[next] {
			isDrawn[next] = true
			d.arrows = append(d.arrows, next)
		}
	}
	dropRepeatedLabels(d.arrows)
	return d
}

// dropRepeatedLabels labels only the first of the arrows to a box, where all of them say the same.
func dropRepeatedLabels(arrows []arrow) {
	first := map[*box]int{}
	differ := map[*box]bool{}
	for i, a := range arrows {
		if earlier, seen := first[a.to]; !seen {
			first[a.to] = i
		} else if arrows[earlier].label != a.label {
			differ[a.to] = true
		}
	}
	for i, a := range arrows {
		if i != first[a.to] && !differ[a.to] {
			arrows[i].label = ""
		}
	}
}

// caption is an edge's label without the name that stands at the arrow's end. In a crowded diagram, a wait that is no
// part of the stall also loses its other names and its reason, which the text format has.
func (e pictureEdge) caption(crowded bool) string {
	words := strings.Fields(e.label)
	for i, word := range words {
		if name := strings.TrimSuffix(word, ","); name == e.to.object {
			kind, _, _ := strings.Cut(name, "/")
			words[i] = "the " + kind + word[len(name):]
		}
	}
	label := strings.Join(words, " ")
	if !crowded || e.stalled {
		return label
	}
	label, _, _ = strings.Cut(label, ", ")
	label = podName.ReplaceAllString(label, "a pod of")
	return objectName.ReplaceAllString(label, "the $1")
}

// ends returns the boxes of an arrow as they are laid out. An arrow to an earlier phase is laid out against its
// direction, since an engine would otherwise shuffle the phases.
func (a arrow) ends() (first, second *box) {
	if a.to.phase < a.from.phase {
		return a.to, a.from
	}
	return a.from, a.to
}

// isWide reports whether a phase would be a long row of boxes. Such a diagram runs from left to right, where the row
// is a column, and boxes are much less high than they are wide.
func (d diagram) isWide() bool {
	// From left to right, each phase is as wide as two boxes.
	longestRow := max(maxAbreast, 2*len(d.phases))
	waits := map[*box]bool{}
	awaited := map[*box]bool{}
	for _, a := range d.arrows {
		if a.from.phase == a.to.phase && a.from != a.to {
			waits[a.from] = true
			awaited[a.to] = true
		}
	}
	return slices.ContainsFunc(d.phases, func(phase diagramPhase) bool {
		return max(countWithout(phase.boxes, awaited), countWithout(phase.boxes, waits)) > longestRow
	})
}

func countWithout(boxes []*box, these map[*box]bool) int {
	return len(slices.DeleteFunc(slices.Clone(boxes), func(b *box) bool { return these[b] }))
}

// direction is in the words that Graphviz and Mermaid share.
func (d diagram) direction() string {
	if d.isWide() {
		return "LR"
	}
	return "TB"
}

func lineColour(stalled bool) string {
	if stalled {
		return stallLine
	}
	return "#6e7781"
}
