// Command waitlint finds the waits on which a Helm chart would hang, without a cluster.
package main

import (
	"os"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/cli"
)

// version is set by the linker in release builds.
var version string

func main() { os.Exit(cli.Run(os.Args[1:], version)) }
