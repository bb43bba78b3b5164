package install

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Binary returns the path by which clients should start the running executable, and a warning if
// that path may not last. Of the other names, one that is a link to it wins, since package managers
// move the file at each upgrade and keep the link.
func Binary(running string, otherNames ...string) (path, warning string, err error) {
	path = running
	self, err := os.Stat(running)
	if err != nil {
		return "", "", err
	}
	for _, name := range otherNames {
		if other, err := os.Stat(name); err == nil && filepath.IsAbs(name) && os.SameFile(self, other) {
			path = name
			break
		}
	}
	const move = " Move it to a lasting folder, and run `tabhand install` from there."
	switch slashed := filepath.ToSlash(path); {
	case regexp.MustCompile(`/go-build\d*/|/[0-9a-f]{64}-d/`).MatchString(slashed):
		return "", "", errors.New("this binary was built by `go run`, which will delete it, so no client could start it; run `go install ./cmd/tabhand`, and then `tabhand install`")
	case strings.HasPrefix(path, filepath.Clean(os.TempDir())+string(filepath.Separator)):
		warning = "The binary is in a temporary folder, so clients will lose it." + move
	case regexp.MustCompile(`\d+\.\d+\.\d+`).MatchString(slashed):
		warning = "The binary's path holds a version, so clients will miss the next one." + move
	}
	return path, warning, nil
}
