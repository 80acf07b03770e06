package bot

import (
	"strings"

	"github.com/sourcegraph/go-diff/diff"
)

// lines holds the lines that one side of a diff shows, by file and number.
type lines map[position]line

type position struct {
	file   string
	number int
}

type line struct {
	text string
	// hunk counts a file's hunks from 1, or is noHunk.
	hunk int
	// origin is where the line is on the other side of the diff. Its number is 0 if it is not there.
	origin position
}

// noHunk marks a line that the diff does not show.
const noHunk = 0

// addRest records the lines of a whole file that its diff does not show.
func (l lines) addRest(file, content string) {
	at := position{file: file}
	for text := range strings.Lines(content) {
		at.number++
		if _, shown := l[at]; !shown {
			l[at] = line{text: strings.TrimRight(text, "\r\n"), hunk: noHunk}
		}
	}
}

// addAfter records what a pull request's patch shows of the file at its head.
// GitHub leaves out the patch of a large file; one that does not parse counts the same.
func (l lines) addAfter(file, formerName, patch string) {
	if hunks, err := diff.ParseHunks([]byte(patch + "\n")); err == nil {
		for i, hunk := range hunks {
			l.add(position{file, int(hunk.NewStartLine)}, position{formerName, int(hunk.OrigStartLine)}, i, hunk, "-")
		}
	}
}

// linesBefore returns what a fix's diff shows of the files that were checked.
func linesBefore(unified string) lines {
	l := lines{}
	files, err := diff.ParseMultiFileDiff([]byte(unified))
	if err != nil {
		return l
	}
	for _, file := range files {
		for i, hunk := range file.Hunks {
			start := position{strings.TrimPrefix(file.OrigName, "a/"), int(hunk.OrigStartLine)}
			l.add(start, position{}, i, hunk, "+")
		}
	}
	return l
}

func (l lines) add(at, origin position, index int, hunk *diff.Hunk, otherSide string) {
	for text := range strings.Lines(string(hunk.Body)) {
		if strings.HasPrefix(text, otherSide) {
			origin.number++
			continue
		}
		shown := line{strings.TrimRight(text[1:], "\r\n"), index + 1, position{file: origin.file}}
		if !strings.ContainsAny(text[:1], "+-") {
			shown.origin = origin
			origin.number++
		}
		l[at] = shown
		at.number++
	}
}
