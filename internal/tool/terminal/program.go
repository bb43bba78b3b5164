package terminal

import (
	"os"
	"strings"
)

// Program is a program to run with no shell, under the same watch as a command: when it ends, or
// tabhand does, however that happens, all that it started ends too.
type Program struct {
	// Argv begins with an absolute path. Env is the whole environment.
	Argv, Env             []string
	Dir                   string
	Stdin, Stdout, Stderr *os.File
}

// WithoutMarks returns a program's stderr less what its supervisor adds for a command's report.
func WithoutMarks(stderr string) string { return strings.ReplaceAll(stderr, markOutlived, "") }

// Start starts the program. wait must be called once, and returns the exit code when the whole tree
// is gone. kill ends the tree, and may be called at any time.
func (p Program) Start() (wait func() int, kill func(), err error) {
	started, err := spawnOn(launch{argv: p.Argv, env: p.Env, dir: p.Dir}, p.Stdin, p.Stdout, p.Stderr)
	return started.wait, started.kill, err
}
