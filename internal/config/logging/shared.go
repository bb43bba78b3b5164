package logging

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// sharedFile is a log that several processes write at once. Each entry opens it to append, so none
// overwrites another's, or goes on writing to a file that another has moved away.
type sharedFile string

func (path sharedFile) Write(entry []byte) (int, error) {
	name := string(path)
	if info, err := os.Stat(name); err != nil {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return 0, err
		}
	} else if info.Size() > maxMegabytes<<20 {
		_ = os.Rename(name, strings.TrimSuffix(name, ".log")+"-earlier.log") // The next entry tries again.
	}
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return 0, err
	}
	written, err := file.Write(entry)
	return written, errors.Join(err, file.Close())
}
