package shell

import (
	"strconv"
	"strings"
)

// Status is an exit code, or one of the two sets of codes.
type Status int

const (
	succeeded Status = 0
	// Failed is any code but 0.
	Failed Status = -1
	// Unsure is any code.
	Unsure Status = -2
)

func statusOf(ok bool) Status {
	if ok {
		return succeeded
	}
	return 1
}

// parseStatus reads the operand of exit or return.
func parseStatus(text string) Status {
	if text == someError {
		return Failed
	}
	if code, err := strconv.Atoi(strings.TrimSpace(text)); err == nil {
		return Status(code & 0xff)
	}
	return Unsure
}

func (s Status) text() string {
	switch s {
	case Failed:
		return someError
	case Unsure:
		return Unknown
	}
	return strconv.Itoa(int(s))
}

func (s Status) fails() bool { return s != succeeded && s != Unsure }

// class forgets which error it is.
func (s Status) class() Status {
	if s.fails() {
		return Failed
	}
	return s
}

func (s Status) negated() Status {
	if s == Unsure {
		return Unsure
	}
	return statusOf(s.fails())
}

func (s Status) join(other Status) Status {
	switch {
	case s == other:
		return s
	case s.fails() && other.fails():
		return Failed
	}
	return Unsure
}

func either(a, b Status) Status {
	switch {
	case a == succeeded || b == succeeded:
		return succeeded
	case a.fails() && b.fails():
		return 1
	}
	return Unsure
}

func both(a, b Status) Status { return either(a.negated(), b.negated()).negated() }
