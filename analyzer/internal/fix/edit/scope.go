package edit

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/template"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Root stands, in the lines given to a draft, for whatever has to precede ".Release" where they go.
const Root = "\x01"

// wholeRoot stands for the root as an argument, as in a call of include.
const wholeRoot = "\x02"

// rooted indents lines for this line's place, and has them reach the root from there.
func (l line) rooted(column int, lines []string) []string {
	all := Indented(column, lines...)
	root := l.root()
	for i := range all {
		all[i] = strings.ReplaceAll(strings.ReplaceAll(all[i], Root, root), wholeRoot, cmp.Or(root, "."))
	}
	return all
}

var (
	rootUse     = regexp.MustCompile(`(?:^|[\s({|])([$.\w]*?)\.(?:Release|Values|Chart)\b`)
	includeCall = regexp.MustCompile(`(?:include|template) +"[^"]+" +(\.\w+)\b`)
)

// root returns what has to precede ".Release" on this line.
func (l line) root() string {
	root := ""
	for _, b := range l.blocks() {
		switch b.keyword {
		case "with", "range":
			root = "$"
		case "define", "block":
			// A named template is handed anything, so do as its other lines do, or as it does in its own calls.
			body := strings.Join(l.file.lines[b.start():b.end()], "\n")
			for _, use := range []*regexp.Regexp{rootUse, includeCall} {
				if match := use.FindStringSubmatch(body); match != nil && strings.HasPrefix(match[1], "$") {
					return match[1]
				} else if match != nil {
					return root + match[1]
				}
			}
			return root
		}
	}
	return root
}

// portable respells code of this line with Root, so that it means the same in any template of the chart.
// It returns false for code that uses a variable, or a dot that is not the root.
func (l line) portable(code string) (string, bool) {
	root := l.root()
	if root != "" && root != "$" {
		return "", !strings.ContainsAny(code, ".$")
	}
	var out strings.Builder
	for at := 0; at < len(code); {
		next := template.SkipToken(code, at)
		token := code[at:next]
		starts := at == 0 || strings.ContainsRune(" \t\n(|", rune(code[at-1]))
		switch {
		case !starts || token[0] != '.' && token[0] != '$':
		case token == "$" && strings.HasPrefix(code[next:], "."):
			token = Root
		case token == "$" || token == "." && root == "":
			token = wholeRoot
		case token[0] == '.' && root == "":
			token = Root + token
		default:
			return "", false
		}
		out.WriteString(token)
		at = next
	}
	return out.String(), true
}

// portableText is portable for each action of a text.
func (l line) portableText(text string) (string, bool) {
	var out strings.Builder
	done := 0
	for _, action := range template.Parse(text).Actions {
		code, ok := l.portable(action.Body)
		if !ok {
			return "", false
		}
		out.WriteString(text[done:action.Start] + strings.Replace(text[action.Start:action.End], action.Body, code, 1))
		done = action.End
	}
	return out.String() + text[done:], true
}

// Expression returns a scalar field as its template spells it, without quotation marks, if it
// can mean the same in another template of the chart. Otherwise it returns false.
func (d *Draft) Expression(site model.Site) (string, bool) {
	origin := d.origin(site)
	at := d.lineAt(origin.Position)
	e, ok := at.entry()
	if !ok || !origin.Present || !origin.Exact || e.key != keyOf(site) || e.value == "" {
		return "", false
	}
	_, bare := unquote(e.value)
	return at.portableText(withoutQuote(bare))
}

// Pipeline is like Expression for a field that one action prints, and returns that action's code.
func (d *Draft) Pipeline(site model.Site) (string, bool) {
	text, spelt := d.Expression(site)
	printed, ok := parseName(text)
	if !spelt || !ok || len(printed.actions) != 1 || printed.literalLength() > 0 {
		return "", false
	}
	return printed.actions[0], true
}

// Spelling is like Expression, for use in the object's own template only.
func (d *Draft) Spelling(site model.Site) string {
	at := d.lineAt(d.origin(site).Position)
	e, ok := at.entry()
	if !ok || e.key != keyOf(site) {
		d.Refuse("%s does not spell %s out", at, keyOf(site))
	}
	_, bare := unquote(e.value)
	return withoutQuote(bare)
}
