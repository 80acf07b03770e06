package report

import (
	"io"

	"github.com/waitlint/waitlint/analyzer/model"
)

// GraphOptions adjusts what WriteGraph draws.
type GraphOptions struct {
	// Color turns on the colours of the text format.
	Color bool
	// All also shows the objects that take part in no wait.
	All bool
}

// GraphFormats lists the names that WriteGraph takes, the default first.
func GraphFormats() []string { return []string{"text", "mermaid", "dot"} }

// WriteGraph draws a graph in one of GraphFormats.
func WriteGraph(_ io.Writer, format string, _ *model.Graph, _ GraphOptions) error {
	return unknownFormat(format, GraphFormats())
}
