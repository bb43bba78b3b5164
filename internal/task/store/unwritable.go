package store

import (
	"errors"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// IsUnwritable reports whether an error is the disk's refusal to take more. SQLite calls a spent quota
// or a limit on a file's size an I/O error, and only a lack of space full.
func IsUnwritable(err error) bool {
	const primary = 0xff
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code()&primary == codes.SQLITE_FULL || failure.Code()&primary == codes.SQLITE_IOERR)
}
