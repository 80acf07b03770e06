package explore

import (
	"context"
	"errors"
	"fmt"

	"github.com/waitlint/waitlint/analyzer/internal/gates"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/render"
)

// maxFillings bounds the renders that are spent on finding what a chart asks for.
const maxFillings = 16

// Fill returns the values with placeholders for what the chart requires, or else the failure that it was given, if
// the chart does not refuse them or nothing helps. What cannot be traced to a key is passed over, as by `helm lint`.
func Fill(
	ctx context.Context, chart *load.Chart, config pipeline.Config, values pipeline.Values, failure error,
) (pipeline.Values, error) {
	try := func(values pipeline.Values) error {
		_, err := pipeline.Begin(ctx, chart, config, values)
		return err
	}
	err := try(values)
	if !isRefusal(err) {
		return values, failure
	}
	outline, invalid := render.NewOutline(chart, values.Values)
	if invalid != nil {
		return values, failure
	}
	conditions := gates.Read(ctx, outline)
	if conditions.RefusesAll() {
		return values, failure
	}
	var changes gates.Changes
	for range maxFillings {
		repaired, ok := conditions.Repair(nil, changes, err.Error())
		if !ok {
			break
		}
		filled := withPlaceholders(values, repaired, conditions.AffectStructure(repaired))
		err = try(filled)
		if err == nil {
			return filled, nil
		} else if !isRefusal(err) {
			break
		}
		changes = repaired
	}
	var behind *render.TemplateError
	for _, kept := range []gates.Changes{changes, nil} {
		filled := withPlaceholders(values, kept, true)
		filled.Lenient = true
		if filled.Base != nil {
			filled.Base.Values.Lenient = true
		}
		if err = try(filled); err == nil {
			return filled, nil
		}
		if mistake, inTemplate := errors.AsType[*render.TemplateError](err); inTemplate && behind == nil {
			behind = mistake
		}
	}
	if behind != nil {
		// Without this, a new typo would read as a refusal that placeholders have always got past.
		return values, fmt.Errorf("%w; past that refusal, %s", failure, behind.Error())
	}
	return values, failure
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*render.RefusedError](err)
	return refused
}

// withPlaceholders gives the base the same ones, as a real release keeps its values.
func withPlaceholders(values pipeline.Values, changes gates.Changes, affectsStructure bool) pipeline.Values {
	values.Placeholders = &pipeline.Placeholders{Args: argsOf(changes), AffectsStructure: affectsStructure}
	for _, change := range changes {
		key := string(change.Path)
		if !change.IsText() {
			key, _ = change.Assignment()
		}
		values.Placeholders.Keys = append(values.Placeholders.Keys, key)
	}
	values.Values = changes.Over(values.Values)
	if values.Base != nil {
		base := *values.Base
		values.Base = &base
		base.Values = changes.Over(base.Values)
	}
	return values
}
