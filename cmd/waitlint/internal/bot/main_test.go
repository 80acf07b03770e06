package bot_test

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/child"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/cli"
)

// TestMain puts the test's own program on PATH as waitlint, for the Action's scripts to run.
func TestMain(m *testing.M) {
	main := func() { os.Exit(cli.Run(os.Args[1:], "")) }
	// The test binary starts a worker too.
	if child.IsWorker() {
		main()
	}
	testscript.Main(m, map[string]func(){"waitlint": main})
}
