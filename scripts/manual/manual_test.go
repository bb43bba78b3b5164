// Package manual holds the tests that keep the docs true to the code, and writes docs/tools.md.
package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const repository = "../.."

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(os.DirFS(repository), name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func pages() (names []string) {
	for _, pattern := range []string{"README*.md", "CONTRIBUTING.md", "docs/*.md"} {
		found, _ := fs.Glob(os.DirFS(repository), pattern) // The patterns are well formed.
		names = append(names, found...)
	}
	return names
}

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	link        = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	setting     = regexp.MustCompile(`"((?:TABHAND|LLM)_[A-Z_]*[A-Z])["=]`)
	namedPath   = regexp.MustCompile("`((?:bench|bridge|cmd|e2e|extension|internal|webui)/[\\w/.-]+)`")
)

// anchors returns the ids that GitHub gives a page's headings.
func anchors(text string) (ids []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
		ids = append(ids, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return ids
}

func exists(name string) bool {
	_, err := os.Stat(path.Join(repository, name))
	return err == nil
}

func TestLinksAndPathsResolve(t *testing.T) {
	for _, page := range pages() {
		text := codeBlock.ReplaceAllString(read(t, page), "")
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if !exists(target) || anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s links to %s, which is not there", page, match[1])
			}
		}
		for _, match := range namedPath.FindAllStringSubmatch(text, -1) {
			if !exists(match[1]) {
				t.Errorf("%s names %s, which is not there", page, match[1])
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	index := read(t, "docs/README.md")
	for _, page := range pages() {
		if name, inDocs := strings.CutPrefix(page, "docs/"); inDocs && name != "README.md" && !strings.Contains(index, "("+name+")") {
			t.Errorf("docs/README.md does not list %s", name)
		}
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	documented, seen := read(t, "docs/settings.md"), 0
	for _, folder := range []string{"bridge", "cmd", "internal", "launcher"} {
		err := fs.WalkDir(os.DirFS(repository), folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			for _, match := range setting.FindAllStringSubmatch(read(t, name), -1) {
				if seen++; !strings.Contains(documented, "`"+match[1]+"`") {
					t.Errorf("%s uses %s, which docs/settings.md lacks", name, match[1])
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if seen == 0 {
		t.Error("found no setting in the code")
	}
}
