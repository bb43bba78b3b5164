package terminal

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	probeTime = 20 * time.Second
	// scratchAge is when a temporary folder is taken to have been left by a crash.
	scratchAge = 7 * 24 * time.Hour
)

// probed is asked once, so that what the tools' descriptions promise holds for the whole run.
var probed = sync.OnceValue(func() bool {
	argv := probeCommand()
	if argv == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTime)
	defer cancel()
	return exec.CommandContext(ctx, argv[0], argv[1:]...).Run() == nil
})

// Confined reports whether this system confines commands. It tries, since bubblewrap may be
// installed where the kernel refuses it. If so, no command ever runs unconfined.
func Confined() bool { return probed() }

// bounds are the folders that confinement is about, free of links.
type bounds struct {
	workspace, home, scratch string
	// named is the workspace as the person spelt it, which is how the file tools report it.
	named string
}

func (o *owner) confine(plan launch, workspace string, scope Scope) (launch, error) {
	if o.scratch == "" {
		if err := o.makeScratch(scope.Home.ScratchDir()); err != nil {
			return plan, err
		}
	}
	now := time.Now()
	_ = os.Chtimes(o.scratch, now, now) // At worst it is pruned early, and made again.
	if err := os.MkdirAll(o.scratch, 0o700); err != nil {
		return plan, err
	}
	// The home is found from the scratch folder, which was resolved before any command could bend a link.
	b := bounds{workspace: workspace, home: filepath.Dir(filepath.Dir(o.scratch)), scratch: o.scratch}
	b.named, _ = filepath.Abs(scope.Workspace)
	return enclose(plan, b)
}

func (o *owner) makeScratch(parent string) error {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	home, err := filepath.Abs(filepath.Dir(parent))
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	if err != nil {
		return err
	}
	parent = filepath.Join(home, filepath.Base(parent))
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > scratchAge {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name())) // It is tried again next time.
		}
	}
	o.scratch, err = os.MkdirTemp(parent, "")
	return err
}

// aboveHome returns the folders between the workspace and a home inside it, from the top down.
// Renaming one would carry the home out from under what hides it.
func (b bounds) aboveHome() []string {
	var between []string
	for dir := filepath.Dir(b.home); within(dir, b.workspace) && dir != b.workspace; dir = filepath.Dir(dir) {
		between = append(between, dir)
	}
	slices.Reverse(between)
	return between
}

func within(path, dir string) bool {
	const separator = string(filepath.Separator)
	return strings.HasPrefix(path+separator, strings.TrimSuffix(dir, separator)+separator)
}
