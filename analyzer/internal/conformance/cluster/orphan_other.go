//go:build conformance && !linux

package cluster

import "os/exec"

// dieWithParent does nothing, as only Linux offers this.
func dieWithParent(*exec.Cmd) {}
