package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tabhand/tabhand/internal/text/charset"
)

func load(t *testing.T, file string, variables map[string]string) (Config, error) {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "config.json"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(func(name string) string {
		if name == "TABHAND_HOME" {
			return home
		}
		return variables[name]
	})
	loaded.Home = ""
	return loaded, err
}

const sample = `{
  "port": 4100,
  "browser": "managed",
  "tools": ["tasks"],
  "model": {"base_url": "http://127.0.0.1:1/v1", "api_key": "saved-key", "name": "模型"}
}`

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	want, err := load(t, sample, nil)
	if err != nil || want.Port != 4100 || want.Settings.Browser.Mode != BrowserManaged || want.Settings.Model.Name != "模型" {
		t.Fatalf("got %+v, %v", want, err)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"BOM":               "\uFEFF" + sample,
		"UTF-16":            utf16,
		"CRLF":              strings.ReplaceAll(sample, "\n", "\r\n"),
		"comments":          "/* mine */" + sample + " // the end",
		"trailing comma":    strings.Replace(sample, "}\n}", "},\n}", 1),
		"quoted port":       strings.Replace(sample, "4100", `"4100"`, 1),
		"port with a point": strings.Replace(sample, "4100", "4100.0", 1),
		"tools as text":     strings.Replace(sample, `["tasks"]`, `"tasks"`, 1),
		"upper case":        strings.Replace(sample, "managed", "Managed", 1),
	} {
		if got, err := load(t, text, nil); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestTheEnvironmentBeatsTheFile(t *testing.T) {
	got, err := load(t, sample, map[string]string{"PORT": "4200", "TABHAND_PORT": "4300", "LLM_MODEL_NAME": "other", "TABHAND_BROWSER": "${user_config.browser}"})
	if err != nil || got.Port != 4300 || got.Settings.Model.Name != "other" || got.Settings.Model.APIKey != "saved-key" || got.Settings.Browser.Mode != BrowserManaged {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestASavedKeyNeverGoesToAnotherServer(t *testing.T) {
	other := map[string]string{"LLM_BASE_URL": "http://127.0.0.1:2/v1", "LLM_MODEL_NAME": "other"}
	for _, file := range []string{sample, `{"model": {"api_key": "saved-key", "name": "gpt"}}`} {
		if got, err := load(t, file, other); err != nil || got.Settings.Model.APIKey != "" {
			t.Errorf("got %+v, %v", got.Settings.Model, err)
		}
	}
}

func TestBadSettingsNameTheCause(t *testing.T) {
	for _, c := range []struct{ file, variable, value, want string }{
		{file: "{\n\"port\": 1\n\"x\": 2}", want: "line 3"},
		{file: `{"aprovals": "off"}`, want: `Did you mean "approvals"?`},
		{file: `{"model": {"apikey": "k"}}`, want: `"model.apikey". Did you mean "api_key"?`},
		{file: `{"model": "gpt"}`, want: `"model" cannot be a JSON string`},
		{file: `[]`, want: "inside { and }"},
		{file: `{"workspace": "here"}`, want: "full path"},
		{file: `{"browser": "chrome"}`, want: `config.json: "browser" cannot be "chrome"`},
		{file: `{"approvals": "never"}`, want: `config.json: "approvals" cannot be`},
		{file: `{"max_tasks": 0}`, want: `config.json: "max_tasks" cannot be`},
		{file: `{"max_tasks": "n/a"}`, want: `config.json: "max_tasks" cannot be "n/a"`},
		{file: `{"record": "maybe"}`, want: `config.json: "record" cannot be`},
		{file: `{"history_days": -1}`, want: `config.json: "history_days" cannot be`},
		{file: `{"model": {"api": "gemini"}}`, want: `config.json: "model.api" cannot be`},
		{file: `{"model": {"base_url": "http://127.0.0.1:1"}}`, want: `config.json: "model" has a "base_url" but no "name"`},
		{file: `{"browser": "user"}`, variable: "TABHAND_BROWSER", value: "chrome", want: "TABHAND_BROWSER cannot be"},
		{variable: "PORT", value: "http", want: `PORT cannot be "http"`},
		{variable: "TABHAND_PORT", value: "70000", want: "1 to 65535"},
		{variable: "TABHAND_BROWSER", value: "headles", want: `Did you mean "headless"?`},
		{variable: "TABHAND_BROWSER", value: "ｍａｎａｇｅｄ", want: `Did you mean "managed"?`},
		{variable: "LLM_API", value: "gemini", want: "chat, responses, anthropic"},
		{variable: "LLM_BASE_URL", value: "http://127.0.0.1:1", want: "LLM_MODEL_NAME"},
	} {
		if _, err := load(t, c.file, map[string]string{c.variable: c.value}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAFileOfCommentsSetsNothing(t *testing.T) {
	if got, err := load(t, `// {"port": 4100}`, nil); err != nil || got.Port != DefaultPort {
		t.Errorf("got port %d, %v", got.Port, err)
	}
}

func TestAFileSavedAsGBKKeepsItsChinese(t *testing.T) {
	saved, err := charset.Encoding{Name: charset.GBK}.Encode("// 这是我的设置文件\n" + `{"profile": "工作"}`)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := load(t, string(saved), nil); err != nil || got.Settings.Browser.Profile != "工作" || got.GuessedEncoding != "gb18030" {
		t.Errorf("got %q, %v", got.Settings.Browser.Profile, err)
	}
}
