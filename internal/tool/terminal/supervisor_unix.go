//go:build unix

package terminal

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

// A supervisor is this program, started again under another name to stand between tabhand and one
// command. It kills all that the command started when the command ends or its lifeline closes, which
// the kernel sees to even if tabhand is killed.
const (
	supervisorName = "tabhand-supervisor"
	lifelineFD     = 3
	exitNotStarted = 127
	exitBySignal   = 128

	// endingTime lets a process go that was already ending with its command.
	endingTime = 100 * time.Millisecond
	sweepPause = 2 * time.Millisecond
	// sweepTime gives up on a process that cannot be killed, such as one that became root.
	sweepTime = 20 * time.Second
)

// In init, a supervisor works in whatever binary holds this package, and skips the rest of start-up.
// It also stays on the main thread, which Landlock and bubblewrap's death signal go by.
func init() {
	if len(os.Args) > 3 && os.Args[0] == supervisorName {
		// os.Exit would run hooks, one of which waits a second under the race detector.
		syscall.Exit(keep(os.Args[1] == "true", os.Args[2] == "true", os.Args[3:]))
	}
}

func keep(terminal, confined bool, argv []string) int {
	syscall.CloseOnExec(lifelineFD)
	exits, quit := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	signal.Notify(quit, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline"))
		quit <- syscall.SIGHUP
	}()
	if confined {
		restrictSupervisor(argv[0])
	}
	env, err := adoptOrphans()
	var first int
	if err == nil {
		first, err = syscall.ForkExec(argv[0], argv, &syscall.ProcAttr{
			Env: env, Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setsid: true, Setctty: terminal},
		})
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "tabhand cannot start %s: %v\n", argv[0], err)
		return exitNotStarted
	}
	defer sweep(first)
	for {
		select {
		case <-quit:
			return exitBySignal + int(syscall.SIGKILL)
		case <-exits:
			if codes, _ := reap(); len(codes) > 0 {
				if code, over := codes[first]; over {
					if !terminal && (!confined || runtime.GOOS != "linux") && outlived(first) {
						fmt.Fprint(os.Stderr, markOutlived)
					}
					return code
				}
			}
		}
	}
}

// reap collects the exit codes of dead children by their ids, and tells whether any child is left.
func reap() (codes map[int]int, left bool) {
	codes = map[int]int{}
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			return codes, err == nil
		}
		codes[pid] = exitCode(status)
	}
}

// outlived reports whether a command has left processes running. In bubblewrap, watchForJobs tells.
func outlived(first int) bool {
	for start := time.Now(); ; time.Sleep(sweepPause) {
		_, children := reap()
		if _, done := survivors(first, children); done || time.Since(start) > endingTime {
			return !done
		}
	}
}

// sweep kills until nothing is left, since a process may fork while it is being killed.
func sweep(first int) {
	for start := time.Now(); time.Since(start) < sweepTime; time.Sleep(sweepPause) {
		_, children := reap()
		pids, done := survivors(first, children)
		if done {
			return
		}
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL) // It may be gone already.
		}
	}
}

// descendants returns the processes under the given ones, from a table of each process's children.
func descendants(children map[int][]int, roots ...int) []int {
	var found []int
	for _, root := range roots {
		direct := children[root]
		delete(children, root)
		found = append(append(found, direct...), descendants(children, direct...)...)
	}
	return found
}

func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return exitBySignal + int(status.Signal())
	}
	return status.ExitStatus()
}
