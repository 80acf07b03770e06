package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/workspace"
)

// meter keeps one line of progress on standard error, if that is a terminal.
type meter struct {
	activity string
	total    int
	// width is 0 where there is no terminal.
	width int

	mutex sync.Mutex
	done  int
}

func newMeter(activity string, total int) workspace.Meter {
	m := &meter{activity: activity, total: total}
	if isTerminal(os.Stderr) {
		columns, _, _ := term.GetSize(int(os.Stderr.Fd()))
		if m.width = columns - 1; m.width < 1 {
			m.width = 79
		}
	}
	return m
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (m *meter) Begin(chart string) { m.show(m.activity + " " + chart) }

func (m *meter) Explored(chart string, done, budget int) {
	m.show(fmt.Sprintf("exploring, render %d of %d: %s", done, budget, chart))
}

func (m *meter) Finish() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done++
}

func (m *meter) show(status string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.total > 1 {
		status = fmt.Sprintf("[%d/%d] %s", m.done, m.total, status)
	}
	m.draw(strings.Join(strings.Fields(report.Sanitize(status)), " "))
}

func (m *meter) Clear() { m.draw("") }

// draw pads the line over the one before it, which needs no escape codes.
func (m *meter) draw(line string) {
	if m.width > 0 {
		fmt.Fprintf(os.Stderr, "%-*.*s\r", m.width, m.width, line)
	}
}
