package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/waitlint/waitlint/analyzer/internal/fix"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/model"
)

// addFixes tries remedies for the problems, which are those of the result's first findings.
func (r *result) addFixes(
	ctx context.Context, chart *load.Chart, options *Options, config pipeline.Config,
	analysis *pipeline.Analysis, problems []*pipeline.Problem,
) error {
	var targets []fix.Target
	for i, problem := range problems {
		if options.wantsFix(r.Findings[i]) {
			targets = append(targets, fix.Target{Problem: problem, Finding: &r.Findings[i]})
		}
	}
	if len(targets) == 0 || chart.IsRendered() {
		return nil
	}
	// A patch is all or nothing, so that the clock never decides what is in it. Findings stand without their fixes.
	if !options.Patch && !options.FixesUntil.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, options.FixesUntil)
		defer cancel()
	}
	fixer := fix.New(ctx, chart, config, analysis)
	untried, err := fixer.Suggest(ctx, targets)
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) && !options.Patch:
		r.Notices = append(r.Notices,
			"the fixes were not verified, as the time ran out; raise --timeout")
		return nil
	case err != nil:
		return cmp.Or(ctx.Err(), err)
	case untried > 0:
		r.Notices = append(r.Notices, fmt.Sprintf(
			"no fix was verified for %d of the findings, since one run tries only so many fixes, "+
				"for at most %d findings; fix the others and run again",
			untried, fix.MaxFindings))
	}
	if !options.Patch {
		return nil
	}
	r.addPatch(ctx, fixer, targets, options)
	return ctx.Err()
}

func (r *result) addPatch(ctx context.Context, fixer *fix.Fixer, targets []fix.Target, options *Options) {
	var mended []fix.Target
	complete := true
	if options.Choice > 0 {
		r.Patch, mended = fixer.Choose(ctx, targets, options.Choice, options.Unsafe)
	} else {
		r.Patch, mended, complete = fixer.Patch(ctx, targets, options.Unsafe)
	}
	for _, target := range mended {
		r.Patched = append(r.Patched, target.Finding.Fingerprint)
	}
	if !complete {
		r.Notices = append(r.Notices,
			"the patch may lack some fixes, since one run tries only so many; apply it and run again")
	}
}

func (o *Options) wantsFix(finding model.Finding) bool {
	skipped := o.Skip != nil && o.Skip(finding)
	return (o.VerifyFixes || o.Patch) && o.Wants(finding) && !skipped
}

// Checked analyses a chart under every action, as one side of a change for the verifier of internal/fix.
func Checked(ctx context.Context, chart *load.Chart, options Options) (fix.Checked, error) {
	options.Actions = nil
	config, err := options.config()
	if err != nil {
		return fix.Checked{}, err
	}
	config.Render = config.Render.Adopting(ctx, chart, true).Adopting(ctx, config.From, false)
	analysis, err := runFilling(ctx, chart, &config)
	return fix.Checked{Chart: chart, Config: config, Analysis: analysis}, err
}
