package load

import (
	"bytes"
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

// File is a file of a chart.
type File struct {
	// Path is what model.Location.File holds for a file on disk. For a file in an
	// archive it goes on from the archive's path.
	Path string
	// Data is exactly what is on disk. Never change it.
	Data []byte
	// Editable says that the file is on disk, in a chart that the user owns.
	Editable bool
	// ThirdParty says that the file is in a subchart from an archive or a remote repository.
	ThirdParty bool

	// name is the path within the chart.
	name string
	// packaged is the path within the outermost archive, and anchor is what brings that archive in.
	packaged string
	anchor   model.Location
}

// Text returns the content as Helm reads it: without a UTF-8 byte order mark.
func (f File) Text() []byte { return bytes.TrimPrefix(f.Data, []byte("\ufeff")) }

// Location returns the place of a line, without an excerpt.
func (f File) Location(line int) model.Location {
	if f.packaged == "" {
		return model.Location{File: f.Path, Line: line}
	}
	location := f.anchor
	location.Packaged = fmt.Sprintf("%s:%d", f.packaged, line)
	return location
}
