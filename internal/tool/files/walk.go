package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	// walkTime ends a walk before clients give up on the call.
	walkTime = 40 * time.Second
	maxDepth = 100
)

var errPageFull = errors.New("the page is full")

// walk visits a file, or what a folder holds, in order of name. It follows no link and passes over the home.
type walk struct {
	*Workspace
	recursive bool
	glob      string
	visit     func(place, fs.FileInfo) error

	top  string
	page page
	// unread names what was passed over, and why.
	unread []string
}

// run returns the page that the visits filled, with notes on whatever is missing from it.
func (k *walk) run(ctx context.Context, start, whenEmpty string) (string, error) {
	if k.glob = strings.ToLower(k.glob); !doublestar.ValidatePattern(k.glob) {
		return "", fmt.Errorf("the glob %q is malformed; write one such as *.csv or reports/**/*.{pdf,xlsx}", k.glob)
	}
	at, err := k.locate(start, toUse)
	if err != nil {
		return "", k.explain(start, err)
	}
	defer at.dir.Close()
	ctx, cancel := context.WithTimeout(ctx, walkTime)
	defer cancel()
	k.top = at.path
	info, err := at.dir.Lstat(at.name)
	if err == nil && info.IsDir() {
		err = k.folder(ctx, at, 0)
	} else if err == nil {
		err = k.visit(at, info)
	}
	var more, unread string
	switch {
	case errors.Is(err, errPageFull):
		more = fmt.Sprintf("There is more: pass offset: %d, or narrow the path or glob.", k.page.seen)
	case errors.Is(err, context.DeadlineExceeded):
		more = fmt.Sprintf("Stopped after %v, before the end; narrow the path or glob.", walkTime)
	case err != nil:
		return "", k.explain(start, err)
	}
	if len(k.unread) > 0 {
		unread = "Passed over: " + some(k.unread) + "."
	}
	if k.page.text.Len() == 0 {
		k.page.text.WriteString(whenEmpty)
	}
	return withNotes(k.page.text.String(), more, unread), nil
}

func (k *walk) folder(ctx context.Context, at place, depth int) error {
	dir, err := k.enter(at.dir, at.name)
	var entries []os.DirEntry
	if err == nil {
		defer dir.Close()
		entries, err = fs.ReadDir(dir.FS(), ".")
	}
	if err != nil && depth == 0 {
		return err
	}
	if err != nil || depth > maxDepth {
		k.passOver(at, "cannot be opened")
		return ctx.Err()
	}
	for _, entry := range entries {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		inner := place{dir, entry.Name(), filepath.Join(at.path, entry.Name())}
		info, err := dir.Lstat(inner.name)
		if err != nil || k.isHome(info) {
			continue
		}
		if k.wants(inner) {
			err = k.visit(inner, info)
		}
		if err == nil && info.IsDir() && k.recursive {
			if inner.name == ".git" || inner.name == "node_modules" {
				k.passOver(inner, "name it as the path to look inside")
				continue
			}
			err = k.folder(ctx, inner, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// wants matches the glob, whatever the case, to the name or to the path from where the walk began.
func (k *walk) wants(at place) bool {
	relative, _ := filepath.Rel(k.top, at.path)
	relative = strings.ToLower(filepath.ToSlash(relative))
	return k.glob == "" || doublestar.MatchUnvalidated(k.glob, relative) || doublestar.MatchUnvalidated(k.glob, path.Base(relative))
}

func (k *walk) passOver(at place, why string) {
	k.unread = append(k.unread, fmt.Sprintf("%s (%s)", listedName(at.path), why))
}

// page gathers the lines from an offset on, until a result is full.
type page struct {
	offset, seen int
	text         strings.Builder
}

func (p *page) add(line string) error {
	if p.text.Len() > 0 && p.text.Len()+len(line) > maxResultBytes/2 {
		return errPageFull
	}
	if p.seen++; p.seen > p.offset {
		p.text.WriteString(line + "\n")
	}
	return nil
}

func some(items []string) string {
	const most = 5
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// listedName keeps a name with a line break in it from posing as two.
func listedName(name string) string {
	if name = filepath.ToSlash(name); strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name) {
		return strconv.Quote(name)
	}
	return name
}
