package cli

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/guard/secrets"
	"github.com/tabhand/tabhand/internal/task/store"
)

// newHome gives the commands an empty home, and a port on which no daemon can start.
func newHome(t *testing.T) config.Home {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); config.IsSetting(name) {
			t.Setenv(name, "")
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	home := t.TempDir()
	t.Setenv("TABHAND_HOME", home)
	t.Setenv("TABHAND_WORKSPACE", t.TempDir())
	t.Setenv("TABHAND_KEYRING", "off")
	t.Setenv("TABHAND_PORT", fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	return config.Home(home)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, words ...string) (code int, out, notes string) {
	t.Helper()
	var stdout, stderr strings.Builder
	code = Run(t.Context(), words, &stdout, &stderr)
	return code, stdout.String(), stderr.String()
}

var (
	invocation = regexp.MustCompile(`(?:^\s*(?:\$ )?(?:[A-Z_]+=\S+ )*|[<$]\(|&& )tabhand ((?:'[^']*'|"[^"]*"|[^|<>#)&'"])*)`)
	shellWord  = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\S)+`)
)

// parse returns the path of the command that a line of shell gives to tabhand, or "" if there is none.
func parse(t *testing.T, line string) string {
	t.Helper()
	match := invocation.FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	words := shellWord.FindAllString(match[1], -1)
	for i, word := range words {
		words[i] = strings.Trim(word, `'"`)
	}
	root := rootCommand(&app{})
	root.InitDefaultHelpCmd()
	command, rest, err := root.Find(words)
	if err == nil {
		command.InitDefaultHelpFlag()
		command.InitDefaultVersionFlag()
		err = command.ParseFlags(rest)
	}
	if err == nil {
		err = command.ValidateArgs(command.Flags().Args())
	}
	if err != nil {
		t.Errorf("%s: %v", line, err)
	}
	return command.CommandPath()
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	must(t, err)
	var visit func(*cobra.Command)
	visit = func(parent *cobra.Command) {
		for _, command := range parent.Commands() {
			shown := false
			for line := range strings.Lines(command.Example) {
				shown = parse(t, line) == command.CommandPath() || shown
			}
			if !shown {
				t.Errorf("%s has no example of itself", command.CommandPath())
			}
			if !parent.HasParent() && !strings.Contains(string(manual), "`"+command.CommandPath()) {
				t.Errorf("docs/commands.md lacks %s", command.CommandPath())
			}
			visit(command)
		}
	}
	root := rootCommand(&app{})
	root.InitDefaultHelpCmd()
	for line := range strings.Lines(root.Example) {
		parse(t, line)
	}
	visit(root)
}

func TestTheManualsCommandsParse(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	front, _ := filepath.Glob("../../*.md")
	parsed := 0
	for _, page := range append(pages, front...) {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			for line := range strings.SplitSeq(strings.ReplaceAll(block[1], "\\\n", " "), "\n") {
				if parse(t, line) != "" {
					parsed++
				}
			}
		}
	}
	if parsed < 20 {
		t.Errorf("found only %d commands in the manual", parsed)
	}
}

func TestExitCodes(t *testing.T) {
	newHome(t)
	for _, c := range []struct {
		line string
		code int
		says string
	}{
		{"--version", 0, "tabhand version "},
		{"help tasks export", 0, "steps.jsonl"},
		{"completion zsh", 0, "#compdef tabhand"},
		{"skills show nothing", exitFailed, "nothing"},
		{"call --tools files file_read path=missing.txt", exitFailed, "missing.txt"},
		{"staus", exitUsage, `Did you mean "status"?`},
		{"tasks shoe", exitUsage, `Did you mean "show"?`},
		{"help taks", exitUsage, `Did you mean "tasks"?`},
		{"completion csh", exitUsage, "csh"},
		{"tasks show", exitUsage, "`tabhand tasks show ID`"},
		{"stop now", exitUsage, `"now" is one argument too many`},
		{"status --jsno", exitUsage, "--jsno"},
		{"tools --browser hedless", exitUsage, `Did you mean "headless"?`},
		{"tools --tools fles", exitUsage, `Did you mean "files"?`},
		{"tools --port many", exitUsage, "many"},
		{"run", exitUsage, "`tabhand run TASK`"},
		{"run it --steps [", exitUsage, "not JSON"},
		{"run --skill post --param title", exitUsage, "name=value"},
		{"call get_status {", exitUsage, "neither key=value nor"},
		{"call --json get_status {", exitUsage, `"is_error": true`},
		{"tasks export 1 --format pdf", exitUsage, "html or jsonl"},
		{"servers add food food.example", exitUsage, "not a URL"},
	} {
		code, out, notes := run(t, strings.Fields(c.line)...)
		if said := out + notes; code != c.code || !strings.Contains(said, c.says) || strings.Contains(said, "\x1b") {
			t.Errorf("tabhand %s: got %d and %q, want %d and %q with no colour", c.line, code, said, c.code, c.says)
		}
	}
}

func TestCompletionsAndListingsReadTheHomeWithNoDaemon(t *testing.T) {
	home := newHome(t)
	if _, out, _ := run(t, "__complete", "tasks", "show", ""); !strings.HasPrefix(out, ":") {
		t.Errorf("an empty home completes to %q", out)
	}
	if made, _ := os.ReadDir(string(home)); len(made) > 0 {
		t.Errorf("completing made %v", made)
	}

	stored, err := store.Open(home.Database())
	must(t, err)
	for id, state := range map[string]protocol.State{"aa11": protocol.Completed, "bb22": protocol.Waiting} {
		must(t, stored.CreateTask(store.Task{TaskView: protocol.TaskView{ID: id, State: state, Task: "Pay\nthe rent", Created: 1}, CallID: id}, nil))
	}
	must(t, stored.AddGrant(protocol.Grant{Site: "shop.example"}))
	must(t, stored.Close())
	_, err = secrets.Open(home).Set(protocol.Secret{Name: "card", Site: "shop.example"}, "4111 1111")
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(home.SkillsDir(), "post"), 0o700))
	must(t, os.WriteFile(filepath.Join(home.SkillsDir(), "post", "SKILL.md"), []byte("---\nname: post\ndescription: Posts\n---\nPost it.\n"), 0o600))
	must(t, os.WriteFile(home.ConfigFile(), []byte("\ufeff// Mine\n"+`{"mcpServers": {"food": {"command": "never-run"}}}`), 0o600))

	for line, want := range map[string]string{
		"tasks show a":          "aa11\tcompleted: Pay the rent\n:",
		"tasks stop b":          "bb22\twaiting",
		"sites remove ":         "shop.example\n:",
		"secrets remove ":       "card\tshop.example\n:",
		"skills show ":          "post\tPosts\n:",
		"run --skill ":          "post\tPosts\n:",
		"servers show ":         "food\n:",
		"call agent":            "agent_food",
		"tools browser_n":       "browser_navigate",
		"call browser_click se": "selector=",
		"run --browser h":       "headless\n:",
	} {
		if _, out, _ := run(t, strings.Split("__complete "+line, " ")...); !strings.HasPrefix(out, want) {
			t.Errorf("%q completes to %q, want %q", line, out, want)
		}
	}
	for _, line := range []string{"skills", "skills show post", "secrets list", "servers", "tools", "tools get_status"} {
		if code, out, notes := run(t, strings.Fields(line+" --json")...); code != 0 || !json.Valid([]byte(out)) {
			t.Errorf("%s --json: got %d, %q and %q", line, code, out, notes)
		}
	}
}

func TestColourCanBeTurnedOff(t *testing.T) {
	for variable, want := range map[[2]string]bool{{"TERM", "xterm"}: true, {"NO_COLOR", "1"}: false, {"TERM", "dumb"}: false} {
		env := map[string]string{"WT_SESSION": "1", variable[0]: variable[1]}
		if got := wantsColour(func(name string) string { return env[name] }); got != want {
			t.Errorf("with %v: got %v", variable, got)
		}
	}
}
