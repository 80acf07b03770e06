package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

const (
	// meterDelay spares a quick run the flicker.
	meterDelay    = 500 * time.Millisecond
	meterInterval = 100 * time.Millisecond
	// eraseLine clears a terminal's line from the cursor on.
	eraseLine = "\x1b[K"
)

// meter keeps one line of progress on a terminal. It counts the seconds, so that a slow chart does not look like a hang.
type meter struct {
	screen
	activity string
	total    int
	stop     chan struct{}
	drawing  sync.WaitGroup

	mutex  sync.Mutex
	done   int
	status string
}

// screen is where the meters of one run draw.
type screen struct {
	// terminal is nil where there is none.
	terminal io.Writer
	width    int
	started  time.Time
}

// newScreen is standard error, if that is a terminal and the run is not quiet.
func newScreen(quiet bool) screen {
	if quiet || !isTerminal(os.Stderr) {
		return screen{}
	}
	const usualWidth = 80
	return screen{os.Stderr, cmp.Or(widthOf(os.Stderr), usualWidth), time.Now()}
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (s screen) newMeter(activity string, total int) workspace.Meter {
	m := &meter{screen: s, activity: activity, total: total, status: activity, stop: make(chan struct{})}
	if s.terminal != nil {
		m.drawing.Go(m.draw)
	}
	return m
}

func (m *meter) Begin(chart string) { m.show(m.activity + " " + chart) }

func (m *meter) Explored(chart string, done, budget int) {
	m.show(fmt.Sprintf("exploring, render %d of %d: %s", done, budget, chart))
}

func (m *meter) show(status string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.status = status
}

func (m *meter) Finish() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done++
}

// Clear returns once the line is gone.
func (m *meter) Clear() {
	close(m.stop)
	m.drawing.Wait()
}

func (m *meter) draw() {
	shown := ""
	for tick := time.Tick(meterInterval); ; {
		select {
		case <-m.stop:
			if shown != "" {
				fmt.Fprint(m.terminal, eraseLine)
			}
			return
		case <-tick:
			if line := m.line(); line != shown && time.Since(m.started) >= meterDelay {
				fmt.Fprintf(m.terminal, "%.*s%s\r", m.width-1, line, eraseLine)
				shown = line
			}
		}
	}
}

func (m *meter) line() string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	line := time.Since(m.started).Truncate(time.Second).String() + " "
	if m.total > 1 {
		line += fmt.Sprintf("[%d/%d] ", m.done, m.total)
	}
	return line + strings.Join(strings.Fields(report.Sanitize(m.status)), " ")
}
