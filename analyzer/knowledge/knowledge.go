// Package knowledge holds what waitlint knows of programs and images, as entries of data.
//
// The built-in entries are the YAML files in the folder entries. Users write files of the same
// format, which docs/knowledge.md describes and knowledge.schema.json checks.
package knowledge

import (
	"embed"
	"fmt"
	"io/fs"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/yamlfile"
)

// File is a knowledge file that has been read. Pass it in analyzer.Options.Knowledge.
type File = catalog.File

//go:embed knowledge.schema.json
var schema []byte

//go:embed entries
var entries embed.FS

// Parse reads a knowledge file. An error gives the file's name, the line and the cause.
func Parse(name string, data []byte) (*File, error) {
	var read catalog.Entries
	if err := yamlfile.Decode(yamlfile.Format{Version: 1, Schema: schema}, data, &read); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return catalog.NewFile(read), nil
}

// BuiltIn returns the files that come with waitlint, which every analysis uses. The first call decodes them,
// without their examples.
func BuiltIn() []*File { return builtIn() }

//nolint:gochecknoglobals // as constant as the embedded files, and decoding them takes longer than a small chart
var builtIn = sync.OnceValue(func() []*File {
	names, _ := fs.Glob(entries, "entries/*.yaml")
	files := make([]*File, len(names))
	var decoding sync.WaitGroup
	for i, name := range names {
		decoding.Go(func() { files[i] = decodeBuiltIn(name) })
	}
	decoding.Wait()
	return files
})

func decodeBuiltIn(name string) *File {
	data, _ := entries.ReadFile(name)
	var read catalog.Entries
	// Tests hold these files to the schema and to their examples, so that no run has to.
	if err := yaml.Unmarshal([]byte(yamlfile.WithoutBlocks(string(data), "examples")), &read); err != nil {
		panic(fmt.Sprintf("%s: %v", name, err))
	}
	return catalog.NewFile(read)
}
