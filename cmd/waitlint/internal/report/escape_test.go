package report

import (
	"encoding/json"
	"encoding/xml"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

func hostileTexts() []string {
	return []string{
		"\x1b[2J\x1b]0;title\a \u009b31m \x7f \x00 \xff a\rb \u202eevil \u2028",
		"::error::x", strings.Repeat("::error::x ", 20), "x\n  ::stop-commands::x\r\n\u00a0::add-mask::x", "a ##[error]x ##vso[task.complete] %0A::warning::x",
		"@octocat @org/team #12 GH-12 o/r#1 :smile: https://example.com www.example.com a@example.com",
		"<img src=x> </details> <!-- waitlint --> &lt;b&gt; ]]> [a](b) ![a](b) [^1] $x$ *a* _b_ ~~c~~ \\",
		"`", "``` x", "`a` ``b`` <b>", "x\n```\n<b>\n````\n~~~\n# title\n> quote\n| a |\n|---|", "1. x", "1) x", "- x", "---", "    x", "[ ] x", "",
		`"] --> x; click x call f() %%{init: {}}%% direction LR fa:fa-user $$x$$ #quot; \N \" {0}`,
	}
}

// poison sets every string in a value, so that a field added later is covered too.
func poison(v reflect.Value, with string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(with)
		}
	case reflect.Pointer:
		poison(v.Elem(), with)
	case reflect.Slice:
		for i := range v.Len() {
			poison(v.Index(i), with)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			poison(field, with)
		}
	}
}

func TestChartTextStaysText(t *testing.T) {
	for _, hostile := range hostileTexts() {
		report := sample()
		poison(reflect.ValueOf(&report), hostile)
		checkEveryFormat(t, report)
	}
}

func TestNamesInGraphsStayText(t *testing.T) {
	dotStrings := regexp.MustCompile(`"(?:[^"\\\n]|\\["\\nl])*"`)
	for _, hostile := range hostileTexts() {
		draw := func(format, name string) string {
			graph := sampleGraph()
			graph.Scenario.Values = name + "."
			graph.Phases[2].Name = name
			graph.Phases[2].Nodes[2].Object = name
			graph.Edges[1].Label = name
			got := drawn(t, format, graph, GraphOptions{Width: 10_000})
			checkLogSafe(t, format, got)
			return got
		}
		checkMermaid(t, draw("mermaid", hostile))
		if got, want := dotStrings.ReplaceAllString(draw("dot", hostile), ""), dotStrings.ReplaceAllString(draw("dot", "x"), ""); got != want {
			t.Errorf("%q changes the DOT outside its strings:\n%s", hostile, got)
		}
		if got := draw("text", hostile); strings.Count(got, "\n") != strings.Count(draw("text", "x"), "\n") {
			t.Errorf("%q adds lines:\n%s", hostile, got)
		}
	}
}

func checkEveryFormat(t *testing.T, report Report) {
	t.Helper()
	report.Site = Site{Files: testFiles, Head: testHead}
	comment := commentOn(report)
	checkMarkdown(t, comment)
	checkLogSafe(t, "comment", comment)
	checkFormats(t, report, false)
	checkFormats(t, report, true)
}

func checkFormats(t *testing.T, report Report, verbose bool) {
	t.Helper()
	for _, format := range Formats() {
		got := written(t, format, report, Options{Notes: true, Verbose: verbose})
		switch format {
		case "github":
			got = withoutAnnotations(t, got, len(report.merged().diagnostics(true)))
		case "junit":
			if err := xml.Unmarshal([]byte(got), &junitSuites{}); err != nil {
				t.Errorf("junit: %v", err)
			}
		case "markdown":
			checkMarkdown(t, got)
		case "rdjson":
			var result rdResult
			if err := json.Unmarshal([]byte(got), &result); err != nil {
				t.Errorf("rdjson: %v", err)
			}
			for _, d := range result.Diagnostics {
				checkMarkdown(t, d.Message)
			}
		case "json", "sarif", "gitlab":
			if !json.Valid([]byte(got)) {
				t.Errorf("%s is not JSON:\n%s", format, got)
			}
		}
		checkLogSafe(t, format, got)
	}
}

// withoutAnnotations checks the workflow commands that are meant, and takes off their heads.
func withoutAnnotations(t *testing.T, output string, want int) string {
	t.Helper()
	head := regexp.MustCompile(`(?m)^::(?:error|warning|notice) file=([^,:\n]*),line=\d+,title=([^,:\n]*)::`)
	if got := len(head.FindAllString(output, -1)); got != want {
		t.Errorf("%d annotations, want %d:\n%s", got, want, output)
	}
	return head.ReplaceAllString(output, "annotation $1 $2 ")
}

func checkLogSafe(t *testing.T, format, output string) {
	t.Helper()
	unsafe := regexp.MustCompile(`(?m)[\x00-\x08\x0b-\x1f\x7f-\x9f\x{2028}-\x{202e}]|^[\s\pZ]*::|##(vso)?\[`)
	if found := unsafe.FindString(output); found != "" || !utf8.ValidString(output) {
		t.Errorf("%s lets %q through:\n%q", format, found, output)
	}
}

// checkMarkdown parses as GitHub does, and allows only the constructs that the writer means.
func checkMarkdown(t *testing.T, markdown string) {
	t.Helper()
	source := []byte(markdown)
	linked := regexp.MustCompile(`(?i)[@#<$&]|GH-\d|:\w+:`)
	folds := regexp.MustCompile(`^(<details>\n<summary>[\w :,]+</summary>|</details>)\n$`)
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		ok := true
		switch n := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			ok = !linked.Match(n.Value(source))
		case *ast.FencedCodeBlock:
			ok = len(n.Language(source)) > 0
		case *ast.HTMLBlock:
			ok = folds.Match(n.Lines().Value(source))
		case *ast.Link:
			ok = strings.HasPrefix(string(n.Destination), testFiles+"/") && n.FirstChild().Kind() == ast.KindCodeSpan
		case *ast.List:
			ok = n.Parent() == document
		case *ast.Heading:
			ok = n.Level > 1
		case *ast.Emphasis:
			ok = n.Level == 2 && n.PreviousSibling() == nil
		case *ast.Document, *ast.Paragraph, *ast.TextBlock, *ast.ListItem:
		default:
			ok = false
		}
		if !ok {
			t.Errorf("a chart's text makes or alters a %s in:\n%s", node.Kind(), markdown)
			return ast.WalkStop, nil
		}
		return ast.WalkContinue, nil
	})
}

func checkMermaid(t *testing.T, diagram string) {
	t.Helper()
	rest := regexp.MustCompile(`[\[|]"(?:[a-zA-Z0-9 /,-]|#\d+;|<br>)+"[\]|]`).ReplaceAllString(diagram, "")
	if strings.ContainsAny(rest, `"[]|`) || strings.Contains(diagram, "direction ") {
		t.Errorf("a label is not plain:\n%s", diagram)
	}
}

func TestSanitize(t *testing.T) {
	for input, want := range map[string]string{
		"naïve 日本\n\tnext\r\n": "naïve 日本\n\tnext\n",
		"\x1b[31m\u202e":       `\x1b[31m\u202e`,
		"a::b\n ::error::x":    "a::b\n \\::error::x",
		"###[group]":           `###\[group]`,
	} {
		if got := Sanitize(input); got != want {
			t.Errorf("Sanitize(%q) = %q, want %q", input, got, want)
		}
	}
}

func TestMarkdownTextKeepsProseReadable(t *testing.T) {
	for text, want := range map[string]string{
		`its container "wait-db" waits (with --wait) for Job/x, says @me.`: "its container \"wait-db\" waits (with `--wait`) for `Job/x`, says `@me`.",
		`it requires "1.23.x - 1.36.x || >= 2", not 1.9`:                   "it requires \"`1.23.x - 1.36.x || >= 2`\", not `1.9`",
		`Helm says "it cannot patch Job/a", "@me @you"`:                    "Helm says \"it cannot patch `Job/a`\", \"`@me @you`\"",
		"Deployment/web's pod and Helm's wait":                             "`Deployment/web`'s pod and Helm's wait",
		"run `helm dependency build`; or (`a  <b>`), not ` this":           "run `helm dependency build`; or (`a  <b>`), not `` ` `` this",
	} {
		if got := MarkdownText(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
