package files

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The bounds on what is kept of overwritten and deleted files. Past any of them, the oldest versions go.
const (
	mostVersions     = 1000
	mostVersionBytes = 1 << 30
	versionLifetime  = 30 * 24 * time.Hour
	// mostKeptFiles bounds one deleted folder, as maxFileBytes does its size.
	mostKeptFiles = 10000
)

// keptEncoding is the "encoding" of a file_write whose content is the path of a kept version.
const keptEncoding = "kept"

const versionTime = "20060102T150405.000000Z"

// versions is the folder of old content. It lies in the home, where no tool and no confined command can
// change it. Each version has a folder named TIME_BYTES_RANDOM, so that pruning needs only the names, and
// a client can name only the versions that it was told of.
type versions string

// keepFile keeps what a place holds, unless the new data holds it all still. It returns the copy's path, or "".
func (v versions) keepFile(at place, data []byte) (string, error) {
	old, err := at.read(maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) || err == nil && bytes.HasPrefix(data, old) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return v.add(at.name, int64(len(old)), func(dir *os.Root) error { return place{dir: dir, name: at.name}.write(old, nil) })
}

// keepTree keeps the plain files at and under a place. It returns the copy's path, or "" if there are none.
func (v versions) keepTree(at place, top fs.FileInfo) (string, error) {
	if !top.IsDir() && !top.Mode().IsRegular() {
		return "", nil
	}
	var names []string
	var total int64
	err := fs.WalkDir(at.dir.FS(), at.name, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if names, total = append(names, name), total+info.Size(); total > maxFileBytes || len(names) > mostKeptFiles {
			return fmt.Errorf("it held over %s or %d files", size(maxFileBytes), mostKeptFiles)
		}
		return nil
	})
	if err != nil || len(names) == 0 {
		return "", err
	}
	return v.add(at.name, total, func(dir *os.Root) error {
		for _, name := range names {
			data, err := place{dir: at.dir, name: name}.read(maxFileBytes)
			if err == nil {
				err = errors.Join(dir.MkdirAll(filepath.Dir(name), 0o700), dir.WriteFile(name, data, 0o600))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// add makes a version's folder and has it filled.
func (v versions) add(name string, total int64, fill func(*os.Root) error) (string, error) {
	now := time.Now().UTC()
	path := filepath.Join(string(v), fmt.Sprintf("%s_%d_%.10s", now.Format(versionTime), total, rand.Text()))
	if err := os.MkdirAll(path, 0o700); err != nil {
		return "", err
	}
	dir, err := os.OpenRoot(path)
	if err == nil {
		err = errors.Join(fill(dir), dir.Close())
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(path))
	}
	v.prune(now)
	return filepath.Join(path, name), nil
}

// prune drops the versions past the bounds. What it cannot drop waits for the next time.
func (v versions) prune(now time.Time) {
	entries, _ := os.ReadDir(string(v))
	count, total := 0, int64(0)
	for _, entry := range slices.Backward(entries) {
		stamp, rest, _ := strings.Cut(entry.Name(), "_")
		digits, _, _ := strings.Cut(rest, "_")
		made, timeErr := time.Parse(versionTime, stamp)
		held, sizeErr := strconv.ParseInt(digits, 10, 64)
		if timeErr != nil || sizeErr != nil {
			continue
		}
		if count, total = count+1, total+held; count > mostVersions || total > mostVersionBytes || now.Sub(made) > versionLifetime {
			_ = os.RemoveAll(filepath.Join(string(v), entry.Name()))
		}
	}
}

// read returns a kept file, by the path that a result gave.
func (v versions) read(path string) ([]byte, error) {
	if relative, err := filepath.Rel(string(v), path); err == nil && filepath.IsLocal(relative) {
		if dir, err := os.OpenRoot(string(v)); err == nil {
			defer dir.Close()
			if data, err := (place{dir: dir, name: relative}).read(maxFileBytes); err == nil {
				return data, nil
			}
		}
	}
	return nil, fmt.Errorf(`nothing was changed, since no file is kept as %.300q; give as "content" the path that an earlier result named, or that of a file under it`, path)
}

// keptNote says how to get a version back.
func keptNote(path string) string {
	if path == "" {
		return ""
	}
	return fmt.Sprintf(`The old content is kept as %s, for up to %d days. To restore a file, copy it back, or call file_write with its kept path as "content" and "encoding": %q.`,
		path, versionLifetime/(24*time.Hour), keptEncoding)
}
