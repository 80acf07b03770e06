//go:build conformance

package cluster

import (
	"os/exec"
	"syscall"
)

// Tether makes a command end with the test, even one that runs no clean-up, such as after a timeout.
// When the command's context ends, so do the programs that it has started.
func Tether(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	if command.Cancel != nil {
		command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	}
}
