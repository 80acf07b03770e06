//go:build !linux

package worker

// limitData leaves the limit to the watchdog: only Linux applies RLIMIT_DATA to mapped memory.
func limitData(int64) {}
