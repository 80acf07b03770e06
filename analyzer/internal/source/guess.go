package source

import (
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// guess finds a position without a trace. In a template it takes only a line that
// alone fits, since it cannot tell which branch ran, and else the first line.
func guess(source render.Source, site model.Site, found field) Position {
	position := Position{File: source.Output.Template.File, Line: 1}
	if source.Verbatim {
		position.Line += strings.Count(source.Output.Text[:found.offset], "\n")
		return position
	}
	text := string(position.File.Text())
	rendered := unquoted(strings.TrimSpace(lineAround(source.Output.Text, found.offset)))
	key, _, _ := strings.Cut(rendered, ":")
	for _, fits := range []func(string) bool{
		func(line string) bool { return unquoted(line) == rendered },
		func(line string) bool { return strings.HasPrefix(unquoted(line), key+":") },
		func(line string) bool { return unquoted(line) == "kind:"+site.Object.Kind },
	} {
		if offsets := fitting(text, fits); len(offsets) == 1 {
			position.Line += strings.Count(text[:offsets[0]], "\n")
			break
		}
	}
	return position
}
