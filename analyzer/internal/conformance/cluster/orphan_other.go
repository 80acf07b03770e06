//go:build conformance && !linux

package cluster

import "os/exec"

// Tether does nothing, as only Linux offers this.
func Tether(*exec.Cmd) {}
