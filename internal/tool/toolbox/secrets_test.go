package toolbox

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/guard/secrets"
	"github.com/tabhand/tabhand/internal/tool"
)

const password, mask = "QZ7QZ8QZ9X", "{{secret:PW}}"

type given = map[string]any

// shelf is a toolbox with one stored secret, and a workspace with one file.
type shelf struct {
	*testing.T
	box *Box
	dir string
}

func newShelf(t *testing.T, content string) shelf {
	home := config.Home(t.TempDir())
	vault := secrets.Open(home)
	s := shelf{t, New(home, vault), t.TempDir()}
	// Written as a file, to stay out of the system's keyring.
	s.must(os.WriteFile(vault.File(), []byte(`{"version": 1, "secrets": [{"name": "PW", "site": "example.com", "value": "`+password+`"}]}`), 0o600))
	s.must(os.WriteFile(filepath.Join(s.dir, "a.txt"), []byte(content), 0o600))
	return s
}

func (s shelf) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s shelf) call(name string, args given) tool.Result {
	offered, _ := tool.Named(name)
	if args["path"] == nil {
		args["path"] = "a.txt"
	}
	raw, _ := json.Marshal(args)
	return s.box.Call(s.Context(), Caller{Settings: config.Settings{Workspace: s.dir, Tools: []string{"all"}}}, offered, raw)
}

func (s shelf) gives(name string, args given, fails bool, want, held string) {
	s.Helper()
	got := s.call(name, args)
	data, err := os.ReadFile(filepath.Join(s.dir, "a.txt"))
	if s.must(err); got.IsError != fails || !strings.Contains(got.Text, want) || string(data) != held {
		s.Errorf("%s %v gave %+v, and left %q", name, args, got, data)
	}
}

func TestWritingBackNeverDestroysASecret(t *testing.T) {
	const content, refusal = "port=7\npw=" + password + "\n", "destroy the real value"
	s := newShelf(t, content)
	s.gives("file_read", given{}, false, "pw="+mask, content)
	s.gives("file_write", given{"content": "port=8\npw=" + mask + "\n"}, true, refusal, content)
	s.gives("file_write", given{"content": mask, "encoding": "utf-16le"}, true, refusal, content)
	s.gives("file_replace", given{"old": "pw=" + mask, "new": "key=" + mask}, true, refusal, content)
	s.gives("file_replace", given{"old": password, "new": mask}, true, refusal, content)
	s.gives("file_replace", given{"old": "7", "new": "8", "all": true}, true, refusal, content)
	s.gives("file_write", given{"path": "copy.txt", "content": mask}, false, "as it stands", content)
	s.gives("file_replace", given{"old": "port=7", "new": "port=8"}, false, "1 match", "port=8\npw="+password+"\n")
	s.gives("file_replace", given{"old": password, "new": "other"}, false, "1 match", "port=8\npw=other\n")
}

func TestNoCutLetsPartOfASecretOut(t *testing.T) {
	s := newShelf(t, "abc"+strings.Repeat(password+"_", 8000))
	page := s.call("markitdown_convert", given{})
	cursor := regexp.MustCompile(`cursor "(.*?)"`).FindStringSubmatch(page.Text)[1]
	for at, got := range []tool.Result{
		s.call("file_read", given{}), s.call("file_read", given{"start_column": 6}), s.call("file_search", given{"pattern": "abc"}),
		page, s.call("markitdown_convert", given{"cursor": cursor}), s.call("markitdown_convert", given{"output": "b.md"}),
	} {
		if got.IsError || !strings.Contains(got.Text, mask) || strings.Contains(got.Text, "QZ") || strings.Contains(got.Text, "9X") {
			t.Errorf("call %d gave %.60q … %q", at, got.Text, got.Text[max(len(got.Text)-200, 0):])
		}
	}
	if saved, _ := os.ReadFile(filepath.Join(s.dir, "b.md")); strings.Count(string(saved), password) != 8000 {
		t.Error("the saved conversion lost the real value")
	}
}

func TestOutputNeverReplacesItsSourceThroughALink(t *testing.T) {
	s := newShelf(t, "a,b\n1,2\n")
	if err := os.Symlink("a.txt", filepath.Join(s.dir, "link.md")); err != nil {
		t.Skipf("no links here: %v", err)
	}
	s.gives("markitdown_convert", given{"path": "link.md", "output": "a.txt"}, true, "overwrite", "a,b\n1,2\n")
	s.gives("markitdown_convert", given{"output": "link.md"}, true, "overwrite", "a,b\n1,2\n")
}
