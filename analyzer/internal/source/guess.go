package source

import (
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// guess finds a template's line without a trace. It takes only a line that alone
// fits, since it cannot tell which branch ran, and else the first line.
func guess(source render.Source, site model.Site, found field) int {
	text := string(source.Output.Template.File.Text())
	rendered := unquoted(strings.TrimSpace(lineAround(source.Output.Text, found.offset)))
	key, _, _ := strings.Cut(rendered, ":")
	for _, fits := range []func(string) bool{
		func(line string) bool { return unquoted(line) == rendered },
		func(line string) bool { return strings.HasPrefix(unquoted(line), key+":") },
		func(line string) bool { return unquoted(line) == "kind:"+site.Object.Kind },
	} {
		if offsets := fitting(text, fits); len(offsets) == 1 {
			return 1 + strings.Count(text[:offsets[0]], "\n")
		}
	}
	return 1
}
