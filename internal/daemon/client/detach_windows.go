package client

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startDetached starts a command with no console, and outside the client's job object where the job
// allows that, since some clients kill their whole job when they exit.
func startDetached(build func() *exec.Cmd) (command *exec.Cmd, err error) {
	const detached = windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	for _, flags := range []uint32{detached | windows.CREATE_BREAKAWAY_FROM_JOB, detached} {
		command = build()
		command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags}
		if err = command.Start(); err == nil {
			break
		}
	}
	return command, err
}
