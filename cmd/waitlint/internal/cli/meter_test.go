package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressShowsOnlyInASlowRun(t *testing.T) {
	for took, want := range map[time.Duration]string{
		350 * time.Millisecond:  "",
		2050 * time.Millisecond: "0s [1/2] checking charts/a b|\r1s [1/2] checking charts/a b|\r2s [1/2] checking charts/a b|\r|",
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			m := screen{terminal: &terminal, width: 29, started: time.Now()}.newMeter("checking", 2)
			m.Finish()
			m.Begin("charts/a\nb-and-more-than-fits")
			time.Sleep(took)
			m.Clear()
			if got := strings.ReplaceAll(terminal.String(), eraseLine, "|"); got != want {
				t.Errorf("after %s: got %q, want %q", took, got, want)
			}
		})
	}
}
