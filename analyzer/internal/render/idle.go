package render

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/template"
)

// IdleTemplates names the root chart's templates that the values switch off, as in "templates/job.yaml".
func (r *Release) IdleTemplates() []string {
	withObjects := map[*Output]bool{}
	for _, source := range r.sources {
		withObjects[source.Output] = true
	}
	var idle []string
	for _, output := range r.outputs {
		if t := output.Template; !withObjects[output] && t.scanned != nil && t.owner.IsRoot() && t.hasSwitch() {
			idle = append(idle, t.inChart)
		}
	}
	return idle
}

// hasSwitch reports whether other values could make a template print. One that defines helpers need never do so.
func (t *Template) hasSwitch() bool {
	actions := t.scanned.Source().Actions
	defines := func(action template.Action) bool {
		word, _ := action.Head()
		return word == "define"
	}
	return slices.ContainsFunc(actions, template.Action.Opens) && !slices.ContainsFunc(actions, defines)
}
