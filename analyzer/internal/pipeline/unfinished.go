package pipeline

import (
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

const mayBePlaceholders = "this may come from a value that waitlint made up"

// discountUnfinished makes a note of a defect that the values of a real release are likely to mend.
func (c *Case) discountUnfinished(o *Occurrence) {
	if o.Defect == nil {
		return
	}
	if reason := c.whyUnfinished(o.Defect); reason != "" {
		o.Severity = model.Note
		o.isUnfinished = true
		o.Message += " (" + reason + ")"
	}
}

func (c *Case) whyUnfinished(defect *model.Defect) string {
	isChart := !c.chart.IsRendered()
	usesMadeUpName := isChart && c.config.Render.ReleaseName == "" && strings.Contains(defect.Found, render.DefaultReleaseName)
	switch {
	case defect.Origin == model.ToBeReplaced:
		return "it looks like a placeholder that users are meant to replace"
	case c.Values.Placeholders != nil:
		return mayBePlaceholders
	case defect.Origin == model.TooLong && usesMadeUpName:
		return "a shorter release name may fit"
	case defect.Origin != model.LeftBlank || !isChart:
		return ""
	case len(c.renderer.Missing()) > 0:
		return "a missing dependency may set that"
	case c.renderer.OnlyDefaults():
		return "with the default values, which users may be expected to override"
	}
	return ""
}
