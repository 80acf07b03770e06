//go:build conformance

package cluster

import (
	"os/exec"
	"syscall"
)

// dieWithParent covers the ends of a test that run no clean-up, such as a timeout.
func dieWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
