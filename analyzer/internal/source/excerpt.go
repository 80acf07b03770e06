package source

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	maxExcerpt = 240
	// Shorter values of a Secret, such as ports and "true", are all over any chart.
	shortestSecret = 6
)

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
	if m.private().suspects(line, m.secrets()) || !utf8.ValidString(line) || strings.ContainsAny(line, "\x00\r") {
		return ""
	}
	if len(line) > maxExcerpt {
		return strings.ToValidUTF8(line[:maxExcerpt], "") + "..."
	}
	return line
}

func secretValues(objects []*model.Object) []string {
	var values []string
	for _, object := range objects {
		if secret, ok := object.API.(*corev1.Secret); ok {
			for _, value := range secret.StringData {
				values = append(values, strings.TrimSpace(value))
			}
			for _, value := range secret.Data {
				values = append(values, strings.TrimSpace(string(value)))
			}
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return len(value) < shortestSecret })
}

// privacy recognises lines that may spell out a credential.
type privacy struct {
	action, valuesPath, reference, literalInAction, credential *regexp.Regexp
}

func newPrivacy() privacy {
	const (
		sensitive = `(?i:pass|pwd|secret|token|credential|auth(?:orization)?\b|(?:api|access|private)[-_]?key)`
		literal   = `[\\"']*[^\s$\\"'|>]`
	)
	return privacy{
		action:          regexp.MustCompile(`\{\{.*?\}\}`),
		valuesPath:      regexp.MustCompile(`\.Values\.[\w.]+`),
		reference:       regexp.MustCompile(`\b(secretName|secretRef|secretKeyRef|imagePullSecrets|automountServiceAccountToken):`),
		literalInAction: regexp.MustCompile(sensitive + `.*(default +"[^"]|\{\{-? *"[^"])|default +"[^"].*` + sensitive),
		credential: regexp.MustCompile(strings.Join([]string{
			`(^|[\s{,"'])(value|stringData)["']?:`,
			`://[^/\s:@]*:[^\s@$][^\s@]*@`,
			`\w:[^\s@$:/]+@(tcp|unix)\(`,
			sensitive + `[\w.-]*["']?\s*[=:]\s*` + literal,
			`--[\w-]*` + sensitive + `[\w-]*["']?[\s,]+` + literal,
			`(^|[\s"'])-[pPaw]("?, *| *)["']?([^\s$"'/%\d,-]|\d+[^\s\d"';,)\]]|\d{6})`,
			`(^|\s)(-u|--user)[ =]*["']?[^\s:]+:[^\s$]`,
			`(?i:identified by|password) +['"][^$]`,
		}, "|")),
	}
}

func (p privacy) suspects(line string, secrets []string) bool {
	spelled := p.valuesPath.ReplaceAllString(line, "")
	if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(spelled, secret) }) {
		return true
	}
	line = p.reference.ReplaceAllString(line, "")
	// An action, like a shell variable, shows where a value comes from but not the value.
	return p.literalInAction.MatchString(line) || p.credential.MatchString(p.action.ReplaceAllLiteralString(line, "$x"))
}
