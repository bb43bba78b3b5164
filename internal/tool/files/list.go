package files

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
)

func (w *Workspace) list(ctx context.Context, r request) (string, error) {
	k := &walk{Workspace: w, recursive: r.Recursive || strings.Contains(r.Glob, "/"), glob: r.Glob, page: page{offset: r.Offset}}
	k.visit = func(at place, info fs.FileInfo) error {
		name := listedName(at.path)
		switch {
		case info.IsDir():
			return k.page.add(name + "/")
		case info.Mode()&fs.ModeSymlink != 0:
			target, _ := at.dir.Readlink(at.name)
			return k.page.add(name + " -> " + listedName(target))
		case !info.Mode().IsRegular():
			return k.page.add(name + "\tpipe, socket or device")
		}
		return k.page.add(fmt.Sprintf("%s\t%s\t%s", name, size(info.Size()), info.ModTime().Format("2006-01-02 15:04")))
	}
	text, err := k.run(ctx, r.Path, "Nothing found.")
	return "Paths are relative to " + w.dir + ".\n" + text, err
}
