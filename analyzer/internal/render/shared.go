package render

import (
	"crypto/sha256"
	"fmt"

	"github.com/waitlint/waitlint/analyzer/internal/load"
)

// Shared is New for a chart that other analyses with the same cache may render too. All renderers of the same
// chart and values then merge those once, and run the engine once for each revision.
func Shared(loaded *load.Chart, config Config) (*Renderer, error) {
	if loaded.IsRendered() {
		return New(loaded, config)
	}
	var own *Renderer
	var err error
	first := load.Memo(loaded, preparationKey{loaded.Digest(), config.digest()}, func() *preparation {
		own, err = prepare(loaded, config, selectOnce)
		if err != nil {
			return nil
		}
		for _, c := range charts(own.tree.Root) {
			loaded.Keeps(len(own.tree.File(c, valuesFile).Data))
		}
		return own.preparation
	})
	switch {
	case own != nil || err != nil:
		return own, err
	case first == nil:
		// That failure may have been the other release's own.
		return New(loaded, config)
	}
	r := newRenderer(loaded, config)
	r.preparation = first
	for _, step := range []func() error{r.checkRelease, r.checkMissing} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

type preparationKey struct {
	chart  load.Digest
	config [sha256.Size]byte
}

// digest covers the settings on which a preparation depends.
func (c Config) digest() [sha256.Size]byte {
	values := c.Values
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %d %t %t\n", c.KubeVersion, c.Helm, c.SkipSchemaValidation, values.Lenient)
	fmt.Fprintf(hash, "%q\n", [][]string{values.Set, values.SetString, values.SetFile, values.SetJSON, values.SetLiteral})
	for _, file := range values.Files {
		fmt.Fprintln(hash, len(file.Data))
		hash.Write(file.Data)
	}
	return [sha256.Size]byte(hash.Sum(nil))
}
