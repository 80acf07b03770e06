package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

// refusedUpgrade reads no run, since the upgrade stops before there is anything to simulate.
func refusedUpgrade() model.Rule {
	return model.Rule{
		Name:         "refused-upgrade",
		Summary:      "the chart installs, but its own fail or required stops the upgrade",
		CheckRefusal: explainRefusal,
	}
}

func explainRefusal(refusal model.Refusal) model.Finding {
	upgrade := "the upgrade"
	if base := refusal.Scenarios[0].From; base != "" {
		upgrade += " from " + base
	}
	return model.Finding{
		Severity: model.Warning,
		Message:  fmt.Sprintf("the chart refuses %s: %s", upgrade, refusal.Message),
		Steps: []model.Step{
			{Message: "the chart renders on install, but stops here on upgrade", Location: refusal.At},
		},
		Symptom: "the upgrade fails at once with that message, and changes nothing in the cluster",
		Fixes: []model.Fix{
			{Title: "let an existing release upgrade with the values that it has, or ignore this finding if the break is intended"},
		},
	}
}
