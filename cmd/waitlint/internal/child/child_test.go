package child

import (
	"go/build"
	"slices"
	"testing"
)

// Go initialises packages in the order of their paths, each once its imports are done. Nearly every other import
// would put this package behind those of Kubernetes.
func TestImportsNothingThatIsInitialisedLate(t *testing.T) {
	own, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(own.Imports, []string{"os", "runtime"}) {
		t.Errorf("the package imports %v", own.Imports)
	}
}
