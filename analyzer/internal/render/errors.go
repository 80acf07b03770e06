package render

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/model"
)

// RefusedError says that the chart itself refuses the values, with required, fail or its schema.
type RefusedError struct {
	message string
	// Demand is the message of fail or required, Template the one that was running, and At the line of the call.
	Demand   string
	Template string
	At       model.Location
	// NotFound holds what lookup was asked for in vain before the refusal. A list has no name.
	NotFound []model.Ref
}

// TemplateError says that a template does not parse, or fails as it runs.
type TemplateError struct {
	Kind    TemplateErrorKind
	message string
}

// TemplateErrorKind says in what way a template fails.
type TemplateErrorKind int

// The ways in which a template fails.
const (
	ExecutionError TemplateErrorKind = iota
	SyntaxError
	UndefinedTemplate
)

func (e *TemplateError) Error() string { return e.message }

// These read the errors of Helm 3's engine and of text/template. Helm 4 words them differently.
var (
	placedError       = regexp.MustCompile(`(?s)^(parse|execution) error at \((.*?):(\d+)(?::\d+)?\): (.*)`)
	undefinedTemplate = regexp.MustCompile(`no template "|template "[^"]*" not defined`)
	tplText           = regexp.MustCompile(`(function execution for|cannot parse template) "(?:[^"\\]|\\.)*"`)
	callPlace         = regexp.MustCompile(`template: ([^:]+):(\d+):\d+: executing`)
	failedCode        = regexp.MustCompile(`(?s) at <(.*?)>: (.*)`)
	quotedValue       = regexp.MustCompile(`(range can't iterate over|can't give argument to non-function) .*`)
	hostCall          = regexp.MustCompile(`error calling [A-Z]`)
)

var (
	plainField = regexp.MustCompile(`^[$.][\w.]+$`)
	secretKind = regexp.MustCompile(`kind: *"?Secret\b`)
)

func (e *RefusedError) Error() string { return e.message }

// explain rewords an error of the engine, which is long, names templates and not files, and quotes values.
func (r *Renderer) explain(failed *execution, revision Revision) error {
	text := failed.err.Error()
	match := placedError.FindStringSubmatch(text)
	if match == nil {
		failure := &TemplateError{message: oneLine(r.explainExecution(text))}
		if undefinedTemplate.MatchString(text) {
			failure.Kind = UndefinedTemplate
		}
		return failure
	}
	place := r.place(match[2], match[3])
	if match[1] == "parse" {
		problem := r.secrets().TemplateError(match[4], false)
		return &TemplateError{SyntaxError, oneLine(fmt.Sprintf("%s: invalid template: %.600s", place, problem))}
	}
	refusal := &RefusedError{Template: match[2], NotFound: failed.cluster.lacks(failed.questions)}
	call := ""
	if t := r.templates.byName[match[2]]; t != nil {
		line, _ := strconv.Atoi(match[3])
		refusal.At = t.File.Location(line)
		call = lineOf(t.File.Data, line)
	}
	secrets := r.secrets()
	secrets.AddObjects(revision.Cluster) // lookup may have read them
	demand := secrets.Demand(match[4], call, r.templateTexts())
	refusal.Demand = oneLine(fmt.Sprintf("%.1000s", strings.TrimRight(strings.TrimSpace(demand), ".")))
	refusal.message = oneLine(fmt.Sprintf("%s: the chart refuses these values: %s; set them with -f or --set", place,
		refusal.Demand))
	return refusal
}

// lineOf returns a line by its number, or "" if the text has no such line.
func lineOf(text []byte, number int) string {
	lines := strings.Split(string(text), "\n")
	if number < 1 || number > len(lines) {
		return ""
	}
	return lines[number-1]
}

// explainExecution keeps the outermost and the innermost of the calls that an error went through.
func (r *Renderer) explainExecution(text string) string {
	text = tplText.ReplaceAllString(text, "$1 text")
	var places []string
	inSecret := false
	for _, match := range callPlace.FindAllStringSubmatch(text, -1) {
		if t := r.templates.byName[match[1]]; t != nil {
			inSecret = inSecret || secretKind.Match(t.File.Data)
			places = append(places, r.place(match[1], match[2]))
		}
	}
	if len(places) == 0 {
		return fmt.Sprintf("%s: the chart does not render: %.600s", r.chart.Name(),
			r.secrets().TemplateError(text, true))
	}
	problem := r.secrets().TemplateError(innermostProblem(text), inSecret)
	innermost := places[len(places)-1]
	var caller string
	if places[0] != innermost {
		caller = " (called from " + places[0] + ")"
	}
	return fmt.Sprintf("%s: the template fails: %.600s%s; check the values that it reads", innermost, problem, caller)
}

func innermostProblem(text string) string {
	text = text[strings.LastIndex(text, ": executing "):]
	match := failedCode.FindStringSubmatch(text)
	if match == nil {
		return text
	}
	problem := quotedValue.ReplaceAllString(match[2], "$1 this value")
	// A method of host has its function's name with a capital.
	problem = hostCall.ReplaceAllStringFunc(problem, strings.ToLower)
	// Only a plain field is worth quoting: other code may hold literals, or be rewritten.
	if plainField.MatchString(match[1]) {
		return match[1] + ": " + problem
	}
	return problem
}

func (r *Renderer) place(templateName, line string) string {
	if t := r.templates.byName[templateName]; t != nil {
		templateName = t.File.Path
	}
	return templateName + ":" + line
}

// explainYAML names the template line that printed the line at which a document fails.
func (r *Release) explainYAML(output *Output, start, end int, err error) error {
	line, problem := load.YAMLProblem(err)
	offset := start
	for ; line > 1 && strings.Contains(output.Text[offset:end], "\n"); line-- {
		offset += strings.Index(output.Text[offset:], "\n") + 1
	}
	offset = end - len(strings.TrimLeft(output.Text[offset:end], " \t"))
	file := output.Template.File.Path
	if output.Template.scanned == nil {
		return fmt.Errorf("%s:%d: invalid YAML: %s", file, 1+strings.Count(output.Text[:offset], "\n"), problem)
	}
	if frame := r.Trace().Of(output); frame != nil {
		piece, within := frame.At(offset)
		file = fmt.Sprintf("%s:%d", file, piece.Line(within))
	}
	const format = "%s: the template prints invalid YAML here or just above: %s; " +
		"`helm template --debug` shows the output"
	return errors.New(oneLine(fmt.Sprintf(format, file, problem)))
}

func oneLine(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > maxMessage {
		text = text[:maxMessage] + "..."
	}
	return strings.ToValidUTF8(text, "")
}
