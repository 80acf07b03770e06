package analysis

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/redact"
	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/rules"
)

// redact takes the credentials out of all but Patch, which has to apply. It comes last, since
// fixes are found on the real text. The analysis is nil where the chart did not render.
func (r *result) redact(sets []model.Values, analysis *pipeline.Analysis) {
	var waits []model.SeenWait
	var provisions []model.SeenProvision
	if r.Inventory != nil {
		waits = r.Inventory.WaitList
		provisions = r.Inventory.ProvisionList
	}
	// Most charts have nothing to quote, and learning their secrets takes a while.
	quotes := len(r.Findings) + len(r.Ignored) + len(waits) + len(provisions)
	if quotes == 0 && r.Graph == nil && !slices.ContainsFunc(sets, isPrivate) {
		return
	}
	secrets := redact.New()
	if analysis != nil {
		analysis.AddSecrets(secrets)
	}
	for _, set := range sets {
		flagsOf(set).AddSecrets(secrets)
	}

	r.Notices = secrets.Sentences(r.Notices)
	for i, finding := range r.Findings {
		r.Findings[i] = redactFinding(secrets, finding)
	}
	for i, ignored := range r.Ignored {
		r.Ignored[i].Finding = redactFinding(secrets, ignored.Finding)
		for j, ignore := range ignored.Ignores {
			ignored.Ignores[j].Reason = secrets.Sentence(ignore.Reason)
		}
	}
	for i, wait := range waits {
		waits[i].Message = secrets.Sentence(wait.Message)
	}
	for i, provision := range provisions {
		provisions[i].Message = secrets.Sentence(provision.Message)
	}
	if r.Inventory != nil {
		r.Inventory.Assumed = secrets.Sentences(r.Inventory.Assumed)
	}
	if r.Graph != nil {
		for i, edge := range r.Graph.Edges {
			r.Graph.Edges[i].Label = secrets.Sentence(edge.Label)
		}
	}
}

func redactFinding(secrets *redact.Secrets, finding model.Finding) model.Finding {
	isBuiltIn := slices.ContainsFunc(rules.All(), func(rule model.Rule) bool { return rule.Name == finding.Rule })
	if isBuiltIn {
		return secrets.Finding(finding)
	}
	return secrets.ForeignFinding(finding)
}

func isPrivate(set model.Values) bool {
	return set.Private && len(slices.Concat(set.Set, set.SetString, set.SetFile, set.SetJSON, set.SetLiteral)) > 0
}
