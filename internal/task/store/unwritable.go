package store

import (
	"errors"
	"fmt"
	"slices"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// IsUnwritable reports whether an error is the disk's refusal to take more. SQLite calls a spent quota
// or a limit on a file's size an I/O error, and only a lack of space full.
func IsUnwritable(err error) bool {
	return hasCode(err, codes.SQLITE_FULL, codes.SQLITE_IOERR)
}

// openError advises giving up the history only if SQLite has found the file itself at fault.
func openError(path string, err error) error {
	next := "Check that it and its folder are writable and that the disk has room, or set TABHAND_HOME to another folder"
	switch {
	case hasCode(err, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB):
		next = "It is damaged: move it away and tabhand will start a new history"
	case hasCode(err, codes.SQLITE_BUSY):
		next = "Close the program that has it open"
	}
	return fmt.Errorf("cannot open %s: %w. %s", path, err, next)
}

func hasCode(err error, wanted ...int) bool {
	const primary = 0xff
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(wanted, failure.Code()&primary)
}
