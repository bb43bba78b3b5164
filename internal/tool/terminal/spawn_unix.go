//go:build unix

package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// spawn starts a command on a pipe or a terminal.
func spawn(plan launch) (process, error) {
	open := os.Pipe
	if plan.terminal {
		open = openTerminal
	}
	ours, theirs, err := open()
	if err != nil {
		return process{}, fmt.Errorf("no pipe or terminal could be opened (%w); end some sessions", err)
	}
	defer theirs.Close()
	var stdin io.Reader
	if plan.terminal {
		stdin = theirs
	}
	started, err := spawnOn(plan, stdin, theirs, theirs)
	if err != nil {
		return process{}, errors.Join(err, ours.Close())
	}
	started.stream = ours
	return started, nil
}

// spawnOn starts a supervisor, which starts the command.
func spawnOn(plan launch, stdin io.Reader, stdout, stderr *os.File) (process, error) {
	self, err := executable()
	if err != nil {
		return process{}, err
	}
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return process{}, err
	}
	defer watched.Close()
	supervisor := &exec.Cmd{
		Path: self, Args: append([]string{supervisorName, strconv.FormatBool(plan.terminal), strconv.FormatBool(plan.confined)}, plan.argv...),
		Dir: plan.dir, Env: plan.env, Stdin: stdin, Stdout: stdout, Stderr: stderr, ExtraFiles: []*os.File{watched},
		// In a session of its own, it outlives a signal to tabhand's group long enough to clean up.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := supervisor.Start(); err != nil {
		return process{}, errors.Join(err, lifeline.Close())
	}
	return process{
		kill: func() {
			lifeline.Close()
			_ = supervisor.Process.Signal(syscall.SIGCONT) // In case a command stopped it.
		},
		wait: func() int {
			defer lifeline.Close()
			if err := supervisor.Wait(); supervisor.ProcessState == nil && err != nil {
				return exitNotStarted
			}
			return exitCode(supervisor.ProcessState.Sys().(syscall.WaitStatus))
		},
	}, nil
}

func openTerminal() (ours, theirs *os.File, err error) {
	master, theirs, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer master.Close()
	// Only on a non-blocking copy does Close end a read or write that is under way.
	var fd int
	if err = pty.Setsize(theirs, &pty.Winsize{Cols: columns, Rows: rows}); err == nil {
		fd, err = unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	}
	if err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, nil, errors.Join(err, theirs.Close(), unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), master.Name()), theirs, nil
}
