//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
)

// withoutWaiting keeps a pipe that takes a file's place from blocking the open.
const withoutWaiting = syscall.O_NONBLOCK

func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // Only root may give a file away.
	}
}
