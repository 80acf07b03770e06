//go:build unix

package load_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/load/loadtest"
)

func TestNamedPipesAreNotOpened(t *testing.T) {
	t.Parallel()
	for _, name := range []string{".helmignore", "values.yaml"} {
		dir := loadtest.Write(t, files{"Chart.yaml": loadtest.Metadata("shop", "")})
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := load.Open(dir, load.Options{Name: "shop"})
		wantError(t, err, "shop/"+name+": not a regular file")
	}
}
