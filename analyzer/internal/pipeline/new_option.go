package pipeline

import (
	"maps"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/render"
)

// newOption returns a key of a new set of values that the change also adds to the chart's defaults, or "".
func (c *Case) newOption() string {
	base := c.Values.Base
	if !base.IsSupposed {
		return ""
	}
	now, invalid := render.NewOutline(c.chart, render.Values{})
	then, wasInvalid := render.NewOutline(base.Chart, render.Values{})
	if invalid != nil || wasInvalid != nil {
		return ""
	}
	return addedKey(c.Values.Given(), then.Values, now.Values)
}

// addedKey returns the path of a given value that the later defaults have and the earlier ones lack, or "".
func addedKey(given, earlier, later map[string]any) string {
	for _, key := range slices.Sorted(maps.Keys(given)) {
		_, had := earlier[key]
		if _, has := later[key]; has && !had {
			return key
		}
		inner, _ := given[key].(map[string]any)
		innerEarlier, _ := earlier[key].(map[string]any)
		innerLater, _ := later[key].(map[string]any)
		if added := addedKey(inner, innerEarlier, innerLater); added != "" {
			return key + "." + added
		}
	}
	return ""
}
