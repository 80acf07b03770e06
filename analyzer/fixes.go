package analyzer

import (
	"context"
	"fmt"

	"github.com/waitlint/waitlint/analyzer/internal/fix"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// addFixes tries remedies for the problems, which are those of the result's first findings.
func (r *Result) addFixes(ctx context.Context, chart *Chart, options *Options, config pipeline.Config, analysis *pipeline.Analysis, problems []*pipeline.Problem) error {
	var targets []fix.Target
	for i, problem := range problems {
		if options.wantsFix(r.Findings[i]) {
			targets = append(targets, fix.Target{Problem: problem, Finding: &r.Findings[i]})
		}
	}
	if len(targets) == 0 || chart.loaded.IsRendered() {
		return nil
	}
	fixer := fix.New(ctx, chart.loaded, config, analysis)
	if untried := fixer.Suggest(ctx, targets); untried > 0 {
		r.Notices = append(r.Notices, fmt.Sprintf("no remedies were tried for the last %d of the findings, to bound the time; fix the others and run again", untried))
	}
	if options.Patch {
		var complete bool
		if r.Patch, complete = fixer.Patch(ctx, targets); !complete {
			r.Notices = append(r.Notices, "the patch may not hold every fix, to bound the time; apply it and run again")
		}
	}
	return ctx.Err()
}

func (o *Options) wantsFix(finding model.Finding) bool {
	return (o.VerifyFixes || o.Patch) && (o.FixNotes || finding.Severity != model.Note) && (o.Skip == nil || !o.Skip(finding))
}
