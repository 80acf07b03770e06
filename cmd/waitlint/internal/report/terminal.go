package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/mitchellh/go-wordwrap"
)

const (
	// defaultWidth is for logs and files, whose readers' windows are unknown.
	defaultWidth = 120
	leastWidth   = 40
)

// terminal collects lines of text for a person to read.
type terminal struct {
	strings.Builder
	palette
	// columns is 0 where it is not known.
	columns int
	// quoted matches the short commands and quotations that are kept on one line.
	quoted *regexp.Regexp
}

func newTerminal(color bool, columns int) *terminal {
	return &terminal{palette: palette(color), columns: columns, quoted: regexp.MustCompile("`[^`]*`|\"[^\"]*\"")}
}

func (t *terminal) width() int { return max(cmp.Or(t.columns, defaultWidth), leastWidth) }

func (t *terminal) linef(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// gap sets what follows apart by one empty line.
func (t *terminal) gap() {
	if t.Len() > 0 && !strings.HasSuffix(t.String(), "\n\n") {
		t.WriteString("\n")
	}
}

// wrap escapes text, and breaks it between words into at least one line.
func (t *terminal) wrap(text string, width int) []string {
	const noBreak = "\u00a0"
	text = t.quoted.ReplaceAllStringFunc(oneLine(text), func(quoted string) string {
		if len(quoted) > width*2/3 {
			return quoted
		}
		return strings.ReplaceAll(quoted, " ", noBreak)
	})
	lines := strings.Split(wordwrap.WrapString(text, uint(width)), "\n")
	for i, line := range lines {
		// Wrapping can move a workflow command to the start of a line.
		lines[i] = oneLine(strings.ReplaceAll(line, noBreak, " "))
	}
	return lines
}

// paragraph is text after a label. Its further lines are indented, so that none can pass for a finding.
type paragraph struct {
	indent, hanging       int
	label, text           string
	paintLabel, paintText func(string) string
}

func (t *terminal) paragraph(p paragraph) {
	for i, line := range t.wrap(strings.TrimSpace(p.label+" "+p.text), t.width()-p.hanging) {
		if rest, labelled := strings.CutPrefix(line, p.label); i == 0 && labelled {
			t.linef("%*s%s%s", p.indent, "", paint(p.paintLabel, p.label), paint(p.paintText, rest))
		} else {
			t.linef("%*s%s", p.hanging, "", paint(p.paintText, line))
		}
	}
}

func paint(with func(string) string, text string) string {
	if with == nil {
		return text
	}
	return with(text)
}
