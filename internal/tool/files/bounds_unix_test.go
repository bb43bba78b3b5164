//go:build unix

package files

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tabhand/tabhand/internal/config"
)

func (d desk) link(name, target string) { d.must(os.Symlink(target, filepath.Join(d.dir, name))) }

func TestNoToolLeavesTheWorkspaceOrEntersTheHome(t *testing.T) {
	d, elsewhere := newDesk(t), newDesk(t)
	outside, token := elsewhere.put("key", "canary"), d.put("config/tabhand/token", "canary")
	d.link("out", elsewhere.dir)
	d.link("up", "..")
	d.link("outfile", outside)
	d.link("dangling", filepath.Join(elsewhere.dir, "new"))
	d.link("in", "config/tabhand")
	d.link("infile", token)
	d.link("planted", "in/config.json")
	d.link("loop", "loop")
	d.home = config.Home(filepath.Join(d.dir, "in"))
	d.must(syscall.Mkfifo(filepath.Join(d.dir, "fifo"), 0o600))
	const out, home = "outside the workspace", "tabhand's own folder"
	for path, want := range map[string]string{
		outside: out, "../" + filepath.Base(elsewhere.dir) + "/key": out, "out/key": out, "up/x": out, "outfile": out, "dangling": out,
		token: home, "config/tabhand/new/x": home, "x/../config/tabhand/token": home, "in/token": home, "infile": home, "planted": home,
		"loop": "loop", "fifo": "a pipe",
	} {
		given := args{"path": path, "content": "x", "pattern": "canary", "old": "canary", "new": "x"}
		for _, tool := range []string{"file_read", "file_write", "file_search", "file_replace"} {
			d.refuses(tool, given, want)
		}
	}
	for path, want := range map[string]string{"out/key": out, "in/token": home, "config/tabhand": home, "config": home, "in": home} {
		d.refuses("file_delete", args{"path": path, "recursive": true}, want)
	}
	d.refuses("file_list", args{"path": "in"}, home)
	d.gives("file_search", args{"pattern": "canary"}, "No matches")
	if listed := d.gives("file_list", args{"recursive": true}, "fifo\tpipe"); strings.Contains(listed, "\nconfig/tabhand") || strings.Contains(listed, "out/key") {
		t.Errorf("listed %s", listed)
	}
	d.gives("file_delete", args{"path": "out", "recursive": true}, "Deleted")
	elsewhere.holds("key", "canary")
	d.holds("config/tabhand/token", "canary")

	d.dir = string(d.home)
	d.refuses("file_read", args{"path": "token"}, home)
	d.dir = filepath.Join(d.dir, "workspace")
	d.gives("file_write", args{"path": "mine", "content": "x"}, "Wrote")
}

func TestAWriteKeepsTheModeAndGoesThroughAnInnerLink(t *testing.T) {
	d := newDesk(t)
	path := d.put("bin/run.sh", "old")
	d.must(os.Chmod(path, 0o775))
	d.link("run", path)
	d.gives("file_write", args{"path": "run", "content": "new"}, "Wrote")
	d.holds("bin/run.sh", "new")
	entries, _ := os.ReadDir(filepath.Dir(path))
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o775 || len(entries) != 1 {
		t.Errorf("%v, among %v: %v", info.Mode(), entries, err)
	}
	d.must(os.Chmod(path, 0o444))
	d.refuses("file_replace", args{"path": "run", "old": "new", "new": "x"}, "read-only")
}
