//go:build !windows

package client

import (
	"os/exec"
	"syscall"
)

// startDetached starts a command in a session of its own, beyond the reach of the client's signals.
func startDetached(build func() *exec.Cmd) (*exec.Cmd, error) {
	command := build()
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return command, command.Start()
}
