package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
)

func (w *Workspace) remove(ctx context.Context, r request) (string, error) {
	at, err := w.locate(r.Path, toUnlink)
	if err != nil {
		return "", w.explain(r.Path, err)
	}
	defer at.dir.Close()
	lock, err := w.lock(ctx, at)
	if err != nil {
		return "", w.explain(r.Path, err)
	}
	defer lock.Close()
	info, err := at.dir.Lstat(at.name)
	var note string
	switch {
	case err != nil:
	case at.path == ".":
		err = errors.New("it is the workspace itself; name what is in it")
	case w.leadsToHome(info):
		err = errors.New("it leads to tabhand's own folder, which no tool may touch; name the other things in it")
	case r.Recursive || !info.IsDir():
		// Deleting is how a full disk gets room, so it goes ahead without a copy.
		kept, unkept := w.versions.keepTree(at, info)
		if note = keptNote(kept); unkept != nil {
			note = fmt.Sprintf("No copy was kept: %v.", unkept)
		}
		err = at.dir.RemoveAll(at.name)
	default:
		if err = at.dir.Remove(at.name); errors.Is(err, fs.ErrExist) {
			err = errors.New("the folder is not empty; pass recursive: true to delete all that is in it")
		}
	}
	return withNotes(fmt.Sprintf("Deleted %s.", filepath.Join(w.dir, at.path)), note), w.explain(r.Path, err)
}
