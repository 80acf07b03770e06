package analyzer

import (
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/redact"
	"github.com/waitlint/waitlint/analyzer/model"
)

// redact takes the credentials out of all but Patch, which has to apply. It comes last, since
// fixes are found on the real text. The analysis is nil where the chart did not render.
func (r *Result) redact(sets []Values, analysis *pipeline.Analysis) {
	var waits []model.SeenWait
	if r.Inventory != nil {
		waits = r.Inventory.WaitList
	}
	// Most charts have nothing to quote, and learning their secrets takes a while.
	if len(r.Findings)+len(r.Ignored)+len(waits) == 0 && r.Graph == nil {
		return
	}
	secrets := redact.New()
	if analysis != nil {
		analysis.AddSecrets(secrets)
	}
	for _, set := range sets {
		set.flags().AddSecrets(secrets)
	}

	r.Notices = secrets.Texts(r.Notices)
	for _, findings := range [][]model.Finding{r.Findings, r.Ignored} {
		for i, finding := range findings {
			findings[i] = secrets.Finding(finding)
		}
	}
	for i, wait := range waits {
		waits[i].Message = secrets.Text(wait.Message)
	}
	if r.Graph != nil {
		for i, edge := range r.Graph.Edges {
			r.Graph.Edges[i].Label = secrets.Text(edge.Label)
		}
	}
	for _, set := range sets {
		r.RedactedValues = append(r.RedactedValues, set.redacted(secrets))
	}
}

func (v *Values) redacted(secrets *redact.Secrets) Values {
	safe := Values{
		Name: v.Name, Optional: v.Optional, SetFile: v.SetFile,
		Set: each(v.Set, secrets.Set), SetString: each(v.SetString, secrets.Set),
		SetJSON: each(v.SetJSON, secrets.SetJSON), SetLiteral: each(v.SetLiteral, secrets.SetLiteral),
	}
	for _, file := range v.Files {
		safe.Files = append(safe.Files, ValuesFile{Name: file.Name})
	}
	return safe
}
