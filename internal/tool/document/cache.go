package document

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tabhand/tabhand/internal/config/version"
)

const (
	keyLength    = 32
	cacheSuffix  = ".conversion"
	cacheBytes   = 256 << 20
	cacheEntries = 200
	cacheAge     = 7 * 24 * time.Hour
)

// cache keeps conversions in files, so that processes share them. It only saves time: a failure of
// it is never an error.
type cache struct {
	dir  string
	most int64
}

// converterVersion differs for each build, so that no result outlives the code that made it.
func converterVersion() string {
	executable, _ := os.Executable()
	if info, err := os.Stat(executable); err == nil {
		return fmt.Sprint(version.Number, info.Size(), info.ModTime().UnixNano())
	}
	return version.Number
}

func cacheKey(converter string, in input, o options) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %q %#v\n", converter, in.hint(), in.mediaType, in.url, o)
	hash.Write(in.data)
	return hex.EncodeToString(hash.Sum(nil))[:keyLength]
}

func (c cache) path(key string) string { return filepath.Join(c.dir, key+cacheSuffix) }

func (c cache) get(key string) (result conversion, found bool) {
	if c.dir == "" {
		return conversion{}, false
	}
	data, err := os.ReadFile(c.path(key))
	if err != nil || len(data) < sha256.Size {
		return conversion{}, false
	}
	sum, body := [sha256.Size]byte(data), data[sha256.Size:]
	header, text, _ := bytes.Cut(body, []byte("\n"))
	if sha256.Sum256(body) != sum || json.Unmarshal(header, &result) != nil {
		return conversion{}, false
	}
	result.Text = string(text)
	_ = os.Chtimes(c.path(key), time.Time{}, time.Now())
	return result, true
}

// put writes in place. The checksum tells a reader of a file that is torn, or still being written.
func (c cache) put(key string, result conversion) {
	var body bytes.Buffer
	if c.dir == "" || os.MkdirAll(c.dir, 0o700) != nil || json.NewEncoder(&body).Encode(result) != nil {
		return
	}
	body.WriteString(result.Text)
	sum := sha256.Sum256(body.Bytes())
	_ = os.WriteFile(c.path(key), append(sum[:], body.Bytes()...), 0o600)
	c.prune()
}

// prune removes what was used longest ago.
func (c cache) prune() {
	entries, _ := os.ReadDir(c.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == cacheSuffix {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for newer, file := range files {
		if size += file.Size(); size > c.most || newer >= cacheEntries || time.Since(file.ModTime()) > cacheAge {
			_ = os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
}
