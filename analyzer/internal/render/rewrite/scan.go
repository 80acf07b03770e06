// Package rewrite edits the text of Go templates, since Helm's engine takes neither
// functions nor parse trees. No edit changes what a template prints.
package rewrite

import (
	"slices"
	"strings"
	"sync"
)

// Template is a template's text, cut into actions. Scanning follows the lexer of
// text/template, at a fraction of the cost of parsing.
type Template struct {
	text    string
	actions []action
	defines []define

	linesOnce sync.Once
	lineEnds  []int
}

// action is a {{ }}, at text[start:end].
type action struct {
	start, end          int
	trimLeft, trimRight bool
	// body lies between the delimiters and trim markers, and code is body with functions replaced.
	body, code string
	comment    bool
}

// Scan reads a template. Text that cannot be scanned is left as it is, for the engine to refuse.
// The functions named in replace become methods of Host; see substitute.
func Scan(text string, replace map[string]bool) *Template {
	t := &Template{text: text, actions: make([]action, 0, strings.Count(text, "{{"))}
	for at := 0; ; {
		next := strings.Index(text[at:], "{{")
		if next < 0 {
			break
		}
		a, ok := scanAction(text, at+next)
		if !ok {
			return &Template{text: text}
		}
		if a.code = a.body; !a.comment {
			a.code = substitute(a.body, replace)
		}
		t.actions = append(t.actions, a)
		at = a.end
	}
	t.defines = findDefines(t.actions)
	return t
}

func scanAction(text string, start int) (action, bool) {
	a := action{start: start}
	from := start + len("{{")
	if from+1 < len(text) && text[from] == '-' && isSpace(text[from+1]) {
		a.trimLeft = true
		from += len("- ")
	}
	at := from
	if a.comment = strings.HasPrefix(text[from:], "/*"); a.comment {
		length := strings.Index(text[from+2:], "*/")
		if length < 0 {
			return a, false
		}
		at += len("/*") + length + len("*/")
	}
	for ; at < len(text); at = skip(text, at) {
		a.trimRight = isSpace(text[at]) && strings.HasPrefix(text[at+1:], "-}}")
		if a.trimRight || text[at] == '}' && strings.HasPrefix(text[at:], "}}") {
			a.body = text[from:at]
			a.end = at + strings.Index(text[at:], "}}") + len("}}")
			return a, true
		}
	}
	return a, false
}

// skip returns the offset after the literal, the word or else the byte at an offset.
// Fields and variables are words with their leading . or $.
func skip(code string, at int) int {
	switch first := code[at]; {
	case first == '"' || first == '\'' || first == '`':
		for at++; at < len(code) && code[at] != first; at++ {
			if code[at] == '\\' && first != '`' {
				at++
			}
		}
		return min(at+1, len(code))
	case first == '.' || first == '$' || isWord(first):
		for at++; at < len(code) && isWord(code[at]); {
			at++
		}
		return at
	}
	return at + 1
}

func skipSpace(code string, at int) int {
	for at < len(code) && isSpace(code[at]) {
		at++
	}
	return at
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

func isWord(c byte) bool {
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80
}

// head returns the action's first token, such as "if", and what follows it.
func (a action) head() (word, rest string) {
	from := skipSpace(a.body, 0)
	if a.comment || from == len(a.body) {
		return "", ""
	}
	to := skip(a.body, from)
	return a.body[from:to], a.body[skipSpace(a.body, to):]
}

// write writes the action with its code, keeping the spaces of its trim markers, which may be line ends.
func (t *Template) write(out *strings.Builder, a action) {
	from, to := a.start+len("{{"), a.end-len("}}")
	if a.trimLeft {
		from += len("- ")
	}
	if a.trimRight {
		to -= len(" -")
	}
	out.WriteString(t.text[a.start:from])
	out.WriteString(a.code)
	out.WriteString(t.text[to:a.end])
}

// Source returns the text that was scanned.
func (t *Template) Source() string { return t.text }

// Line returns the line, from 1, of an offset in Source.
func (t *Template) Line(offset int) int {
	t.linesOnce.Do(func() {
		for at := range len(t.text) {
			if t.text[at] == '\n' {
				t.lineEnds = append(t.lineEnds, at)
			}
		}
	})
	before, _ := slices.BinarySearch(t.lineEnds, offset)
	return before + 1
}
