// Package version names this build, and says which of two builds is the newer.
package version

import (
	"cmp"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/semver"
)

// Number is the release's version, as MAJOR.MINOR.PATCH. It is a variable only for the linker's -X.
var Number = "0.1.0"

// released, which the linker sets, is a release's time in Unix seconds. It makes all copies of a
// release one build, whenever each was unpacked.
var released string

// written is read as the program starts, since an upgrade replaces the file under a running process.
var written = executableTime()

// Build tells binaries apart, also those that share a number.
type Build struct {
	Number string `json:"version"`
	// Made is when the binary was released or else written, in Unix milliseconds.
	Made int64 `json:"made"`
}

// Running returns this process's build.
func Running() Build {
	if seconds, err := strconv.ParseInt(released, 10, 64); err == nil {
		return Build{Number, time.Unix(seconds, 0).UnixMilli()}
	}
	return Build{Number, written}
}

// NewerThan orders builds by number, then by time. No two are each newer than the other.
func (b Build) NewerThan(other Build) bool {
	return cmp.Or(semver.Compare("v"+b.Number, "v"+other.Number), cmp.Compare(b.Made, other.Made)) > 0
}

// OnDisk reports whether starting this process's executable would start this very build of tabhand. It
// would not once the file has been swapped or removed, or if another program uses tabhand's packages.
func OnDisk() bool {
	program, ok := debug.ReadBuildInfo()
	return ok && strings.HasSuffix(program.Path, "/cmd/tabhand") && written != 0 && executableTime() == written
}

func executableTime() int64 {
	path, err := os.Executable()
	if err != nil {
		return 0
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixMilli()
}
