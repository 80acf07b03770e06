package source

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/waitlint/waitlint/analyzer/model"
)

// maxExcerpt cuts a quoted line, since one line of a template can hold a whole document.
const maxExcerpt = 240

// excerpt returns the line's text, or nothing if it could hold a secret.
func (m *Map) excerpt(site model.Site, position Position) string {
	inEnvValue := slices.Contains(site.Path, "env") && (site.Text != "" || site.Path[len(site.Path)-1] == "value")
	if site.Object.Kind == "Secret" || inEnvValue {
		return ""
	}
	starts := m.lineStarts(position.File)
	if position.Line >= len(starts) {
		return ""
	}
	line := strings.TrimRight(string(position.File.Text()[starts[position.Line-1]:starts[position.Line]]), " \t\r\n")
	if m.release.IsRendered() && mayHoldValues(site, line) {
		return ""
	}
	if m.secrets().MayReveal(line) || !utf8.ValidString(line) || strings.ContainsAny(line, "\x00\r") {
		return ""
	}
	if len(line) > maxExcerpt {
		return strings.ToValidUTF8(line[:maxExcerpt], "") + "..."
	}
	return line
}

var (
	fieldsWithValues = []string{"command", "args", "env", "data", "httpHeaders"}
	oneField         = regexp.MustCompile(`^[\s-]*"?[\w./-]+"?:(\s*[{\[]|\s+[^{\[]*)?$`)
)

// mayHoldValues judges a line of rendered manifests, in which the values are real and no key says which is a credential.
func mayHoldValues(site model.Site, line string) bool {
	inField := slices.ContainsFunc(site.Path, func(key string) bool { return slices.Contains(fieldsWithValues, key) })
	return inField || !oneField.MatchString(line)
}
