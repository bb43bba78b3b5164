package terminal

import (
	"bytes"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

const (
	// maxLineBytes is under the kernel's line buffer for a terminal.
	maxLineBytes = 1000
	zombie       = 5
)

func executable() (string, error) { return os.Executable() }

// treeMark is a variable by which a process that has left both tree and session is still known.
func treeMark() string { return fmt.Sprintf("COMMAND_TREE=%d.", os.Getpid()) }

// adoptOrphans returns the command's environment. On macOS no process can adopt, so it is marked.
func adoptOrphans() ([]string, error) { return append(os.Environ(), treeMark()), nil }

func survivors(first int, hasChildren bool) (pids []int, done bool) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	children := map[int][]int{}
	for _, process := range all {
		pid, parent := int(process.Proc.P_pid), int(process.Eproc.Ppid)
		if process.Proc.P_stat == zombie || pid == os.Getpid() {
			continue
		}
		children[parent] = append(children[parent], pid)
		if parent != 1 {
			continue
		}
		session, _ := unix.Getsid(pid)
		arguments, _ := unix.SysctlRaw("kern.procargs2", pid)
		if session == first || bytes.Contains(arguments, []byte("\x00"+treeMark())) {
			pids = append(pids, pid)
		}
	}
	pids = append(pids, descendants(children, append([]int{os.Getpid()}, pids...)...)...)
	return pids, len(pids) == 0 && !hasChildren
}
