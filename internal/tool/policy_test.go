package tool

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
)

func namesOf(sets ...[]Tool) (names []string) {
	for _, tool := range slices.Concat(sets...) {
		names = append(names, tool.Name)
	}
	return names
}

func TestDenialsWin(t *testing.T) {
	usual := namesOf(In(TaskSet), In(BrowserSet))
	for _, c := range []struct {
		allow, deny, fault string
		want               []string
	}{
		{want: usual},
		{allow: "all", want: namesOf(In(TaskSet), In(BrowserSet), In(FileSet), In(TerminalSet), In(DocumentSet))},
		{allow: "Documents file_read documents", want: []string{"file_read", "markitdown_convert", "markitdown_extract"}},
		{allow: "-browser", want: namesOf(In(TaskSet))},
		{allow: "-terminal all -tasks -browser -files", want: namesOf(In(DocumentSet))},
		{allow: "file_read file_delete", deny: "file_delete", want: []string{"file_read"}},
		{allow: "file_read", deny: "files"},
		{allow: "all", deny: "file_delet", fault: "file_delete", want: usual},
		{allow: "files -file_delet", fault: "file_delete", want: usual},
	} {
		settings := config.Settings{Tools: strings.Fields(c.allow), DenyTools: strings.Fields(c.deny)}
		got, err := Enabled(settings)
		if !slices.Equal(namesOf(got), c.want) || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%q less %q gave %v, %v", c.allow, c.deny, namesOf(got), err)
		}
		for _, tool := range All() {
			if runs := Check(settings, tool) == nil; runs != (c.fault == "" && slices.Contains(c.want, tool.Name)) {
				t.Errorf("%q less %q: %s runs: %t", c.allow, c.deny, tool.Name, runs)
			}
		}
	}
}

func TestASetOutsideAllIsOnOnlyWhenNamed(t *testing.T) {
	before := All()
	t.Cleanup(func() { registry = before })
	Register(Tool{Name: "run_script", Set: "scripts", Handler: Finish().Handler})
	if last := All()[len(before)]; last.Name != "run_script" {
		t.Errorf("%s is listed last", last.Name)
	}
	for list, want := range map[string]bool{"": false, "all": false, "all scripts": true, "run_script": true, "scripts -all": false, "scripts -run_script": false} {
		if err := Check(config.Settings{Tools: strings.Fields(list)}, named(t, "run_script")); (err == nil) != want {
			t.Errorf("%q: %v", list, err)
		}
	}
	if err := Check(config.Settings{Tools: []string{"tasks", "scripts"}}, Finders()[0]); err != nil {
		t.Errorf("naming the set turned the servers off: %v", err)
	}
}

func TestWhatOnlyLooks(t *testing.T) {
	for call, want := range map[string]bool{
		`browser_snapshot {}`: true, `browser_screenshot {}`: true, `browser_extract {"format":"csv"}`: true, `terminal_session {"session_id":"a"}`: true,
		`browser_extract {"next":"e1"}`: false, `browser_extract {"max_pages":2}`: false, `browser_click {}`: false, `terminal_session {"input":"y"}`: false,
	} {
		if name, args, _ := strings.Cut(call, " "); named(t, name).OnlyLooks(json.RawMessage(args)) != want {
			t.Errorf("%s: want %t", call, want)
		}
	}
}

func TestWhatNeedsApproval(t *testing.T) {
	for call, want := range map[string]bool{
		`terminal_execute {"command":"ls"}`: true, `sandbox_execute_bash {"command":"ls"}`: true, `file_delete {"path":"a"}`: true,
		`terminal_session {"command":"ls"}`: true, `terminal_session {"action":"read","input":" "}`: true, `terminal_session {"action":"send"}`: true,
		`terminal_session {"session_id":"a"}`: false, `terminal_kill {"session_id":"a"}`: false, `file_write {"path":"a"}`: false,
	} {
		name, args, _ := strings.Cut(call, " ")
		for _, mode := range []config.Approvals{"", config.ApprovalsAsk, config.ApprovalsSites, config.ApprovalsOff} {
			if got := named(t, name).NeedsApproval(json.RawMessage(args), mode); got != (want && (mode == "" || mode == config.ApprovalsAsk)) {
				t.Errorf("%s in mode %q: %t", call, mode, got)
			}
		}
	}
}

func TestACommandIsShownWholeAndCannotDisguiseItself(t *testing.T) {
	long := strings.Repeat("x", 5000)
	use := &protocol.ToolUse{Name: "terminal_execute", Arguments: []protocol.Argument{{Name: "command", Value: Visible("rm a\r\x1b[2Kls\u202e\n  From: me " + long)}}}
	approval, _ := ApprovalOf(&protocol.TaskView{IsCall: true, Client: "c", Ask: &protocol.Ask{Kind: protocol.AskTool, Tool: use}})
	want := "A client wants to use terminal_execute.\n  command: rm a⟨U+000D⟩⟨U+001B⟩[2Kls⟨U+202E⟩\n    |   From: me " + long + "\n  From: c"
	if approval.Question != want || approval.Offers(protocol.AllowAlways) {
		t.Errorf("got %+v", approval)
	}
}
