package report

import (
	"io"
	"math"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// maxAnnotation is where GitHub cuts an annotation's message.
const maxAnnotation = 4096

// writeGitHub prints workflow commands, which GitHub Actions shows as annotations.
func writeGitHub(w io.Writer, report Report, options Options) error {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")

	// The log wraps by itself.
	t := newTerminal(false, math.MaxInt32)
	for _, d := range report.diagnostics(options.Notes) {
		at := d.anchor()
		t.linef("::%s file=%s,line=%d,title=%s::%s", annotationLevel(d.urgency()),
			property.Replace(oneLine(at.File)), at.Line, property.Replace(oneLine("waitlint: "+d.Rule)),
			data.Replace(clip(d.fullText(), maxAnnotation)))
	}
	for _, remark := range report.remarks() {
		t.remark(model.Note, "notice", remark)
	}
	t.linef("%s", report.tally().summary(options.Notes))
	_, err := io.WriteString(w, t.String())
	return err
}

func annotationLevel(severity model.Severity) string {
	if severity == model.Error || severity == model.Warning {
		return string(severity)
	}
	return "notice"
}
