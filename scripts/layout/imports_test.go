// Package layout holds the test that keeps imports running one way.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/tabhand/tabhand/"

// layers runs from the top down. A package imports only from its own layer and those below.
var layers = [][]string{
	{"cmd", "scripts"},
	{"internal/cli"},
	{"internal/daemon"},
	{"internal/task"},
	{"internal/mcp"},
	{"internal/agent"},
	{"internal/tool"},
	{"internal/guard"},
	{"internal/skill"},
	{"bridge", "launcher"},
	{"internal/config", "extension", "webui", "skills"},
	{"internal/text", "internal/wait"},
}

// apart names what a package must not reach, even through others, although the layers allow it.
var apart = []struct {
	from   string
	to     []string
	reason string
}{
	{"internal/agent", []string{"bridge", "bridge/hubs", "launcher", "extension", "internal/tool/snapshot"},
		"the agent knows no browser, so that browser tasks and domain agents can share it"},
	{"internal/daemon/client", []string{"internal/task", "internal/task/store", "internal/agent/model"},
		"the daemon owns tasks, and a client only asks it"},
	{"internal/task/state", []string{"internal/task/store", "bridge", "internal/tool", "internal/config"},
		"a task's transitions are a pure function"},
}

// layerOf returns the index of a package's layer, or -1.
func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
	})
}

// readImports maps each of the product's packages to those of ours that it imports, on any system.
func readImports(t *testing.T) map[string][]string {
	t.Helper()
	root := os.DirFS("../..")
	imports := map[string][]string{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{".git", "node_modules", "testdata", "e2e", "bench"}, entry.Name()) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		ours := imports[path.Dir(name)]
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if pkg, found := strings.CutPrefix(imported, module); found && !slices.Contains(ours, pkg) {
				ours = append(ours, pkg)
			}
		}
		imports[path.Dir(name)] = ours
		return nil
	})
	if err != nil || len(imports["cmd/tabhand"]) == 0 {
		t.Fatalf("the source was not read: %v", err)
	}
	return imports
}

func TestImportsRunDownwards(t *testing.T) {
	for pkg, imported := range readImports(t) {
		if layerOf(pkg) < 0 {
			t.Errorf("%s has no layer; put it in a folder of this test's list", pkg)
		}
		for _, other := range imported {
			if layerOf(other) < layerOf(pkg) {
				t.Errorf("%s imports %s, which is in a higher layer; declare an interface where it is used, or move what they share down", pkg, other)
			}
		}
	}
}

func TestSomePackagesStayApart(t *testing.T) {
	imports := readImports(t)
	for _, rule := range apart {
		seen := map[string]bool{}
		var follow func(chain []string)
		follow = func(chain []string) {
			for _, next := range imports[chain[len(chain)-1]] {
				if slices.Contains(rule.to, next) {
					t.Errorf("%s → %s: %s", strings.Join(chain, " → "), next, rule.reason)
				} else if !seen[next] {
					seen[next] = true
					follow(append(slices.Clip(chain), next))
				}
			}
		}
		follow([]string{rule.from})
	}
}
