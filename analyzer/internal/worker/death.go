package worker

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// death says why a worker has ended.
type death struct{ error }

func (d death) Unwrap() error { return d.error }

// deathOf reads the line with which the Go runtime announced a crash, if it did.
func deathOf(line string, state *os.ProcessState) death {
	switch {
	case strings.Contains(line, "stack overflow"):
		return death{ErrStack}
	case strings.Contains(line, "out of memory"), strings.Contains(line, "cannot allocate"), strings.HasPrefix(line, noThreadPrefix):
		return death{ErrMemory}
	case line != "":
		return death{fmt.Errorf("the worker process crashed (%s)", line)}
	}
	return death{fmt.Errorf("the worker process ended early (%s)", state)}
}

// noThreadPrefix starts the runtime's line when the system has no room for a thread's stack.
const noThreadPrefix = "runtime/cgo: pthread_create failed"

// crashLine reads a worker's standard error to its end. All else there is dropped: it holds
// stack traces, and Helm's warnings, which quote values.
func crashLine(stderr io.Reader) string {
	const longest = 200
	found := ""
	lines := bufio.NewReader(stderr)
	for {
		line, _, err := lines.ReadLine()
		if err != nil {
			return found
		}
		text := string(line[:min(len(line), longest)])
		starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
		if found == "" && slices.ContainsFunc([]string{fatalPrefix, noThreadPrefix, "panic: ", "SIGSEGV: "}, starts) {
			found = text
		}
	}
}
