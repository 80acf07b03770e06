package report

import (
	"strings"
	"testing"
)

func TestGraphFormats(t *testing.T) {
	for _, format := range GraphFormats() {
		got := drawn(t, format, sampleGraph(), GraphOptions{})
		golden(t, "graph-"+format, got)
		all := drawn(t, format, sampleGraph(), GraphOptions{All: true})
		if strings.Contains(got, "ConfigMap/settings") || !strings.Contains(all, "ConfigMap/settings") {
			t.Errorf("%s: an object in no wait must show with All, and only then", format)
		}
	}
}
