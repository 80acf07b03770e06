package render

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/model"
)

// maxGaps bounds the gaps of one render, since a range can print the same mistake many times.
const maxGaps = 5

// Gaps returns what the release holds that could not be read.
func (r *Release) Gaps() model.Gaps {
	return slices.Concat(r.renderer.gaps, r.renderer.crdGaps(), r.gaps)
}

// noteUnread records a gap if a document was not read as its author meant it.
func (r *Release) noteUnread(output *Output, item decoded) {
	problem := unreadPart(item)
	if problem == "" || len(r.gaps) == maxGaps {
		return
	}
	gap := model.UnreadPart.Gap("%s: %s", output.Template.File.Path, oneLine(problem))
	if !slices.Contains(r.gaps, gap) {
		r.gaps = append(r.gaps, gap)
	}
}

func unreadPart(item decoded) string {
	if item.object == nil {
		return "a document has no kind, so it was not checked"
	}
	template, templatePath := item.object.Pod()
	_, isService := item.object.API.(*corev1.Service)
	var lost []string
	for _, path := range item.lost {
		if isService && path[0] == "spec" || template != nil && bearsOnWaits(path, templatePath.Key("spec")) {
			lost = append(lost, strings.Join(path, "."))
		}
	}
	if len(lost) > 0 {
		return slices.Min(lost) + " of " + item.object.String() +
			" does not have the type that Kubernetes expects, so it was not checked"
	}
	if template != nil && len(template.Spec.Containers) == 0 {
		return item.object.String() + " has no containers, so it was not checked"
	}
	return ""
}

var (
	podFieldsWithWaits          = []string{"containers", "initContainers", "volumes"}
	containerFieldsWithoutWaits = []string{"resources", "securityContext"}
)

// bearsOnWaits reports whether a field of a workload may hold a wait, or what a wait names.
func bearsOnWaits(field, podSpec model.Path) bool {
	shared := min(len(field), len(podSpec))
	if !slices.Equal(field[:shared], podSpec[:shared]) {
		return false
	}
	below := field[shared:]
	if len(below) == 0 {
		return true
	}
	const containerField = 2 // as in containers.0.resources
	if len(below) > containerField && slices.Contains(containerFieldsWithoutWaits, below[containerField]) {
		return false
	}
	return slices.Contains(podFieldsWithWaits, below[0])
}
