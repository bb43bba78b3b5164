package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool"
)

// cannedHub gives one answer to every order, and keeps the actions that it was sent.
type cannedHub struct {
	report  protocol.Report
	err     error
	actions []protocol.Action
}

func (h *cannedHub) Run(_ context.Context, actions []protocol.Action, _ protocol.Look) (protocol.Report, error) {
	h.actions = append(h.actions, actions...)
	return h.report, h.err
}

func act(t *testing.T, hub *cannedHub, dir, steps string) tool.Result {
	t.Helper()
	return New(hub, dir, config.Home(t.TempDir())).Call(t.Context(), "browser_act", json.RawMessage(`{"steps":`+steps+`}`))
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALostHubStillTellsWhatWasDone(t *testing.T) {
	hub := &cannedHub{err: errors.New("the Hub was closed"), report: protocol.Report{
		Outcomes: []protocol.Outcome{{Ending: protocol.EndDone, Note: "Went back."}, {Ending: protocol.EndUnknown}},
	}}
	got := act(t, hub, "", `[{"do":"back"},{"do":"click","target":"Pay"},{"do":"back"}]`)
	for _, want := range []string{"Went back.", "Step 2 may have happened; not repeated", "Step 3 was not run", "the Hub was closed"} {
		if !got.IsError || !strings.Contains(got.Text, want) {
			t.Errorf("no %q in %+v", want, got)
		}
	}
}

func TestUploadsComeOnlyFromTheWorkspace(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	inside, outside := write(t, filepath.Join(dir, "笔记.txt"), "notes"), write(t, filepath.Join(elsewhere, "key"), "canary")
	upload := func(path string) (*cannedHub, tool.Result) {
		hub := &cannedHub{}
		return hub, act(t, hub, dir, fmt.Sprintf(`[{"do":"back"},{"do":"upload","target":"A","files":[%q]}]`, path))
	}
	for _, path := range []string{"笔记.txt", inside} {
		hub, got := upload(path)
		if got.IsError || fmt.Sprintf("%s", hub.actions[1].Uploads) != "[{笔记.txt text/plain notes}]" {
			t.Errorf("%s gave %+v", path, got)
		}
	}
	if err := os.Truncate(write(t, filepath.Join(dir, "huge"), ""), maxUploadBytes+1); err != nil {
		t.Fatal(err)
	}
	refused := map[string]string{
		outside: "outside the workspace", filepath.Join("..", filepath.Base(elsewhere), "key"): "outside the workspace",
		"absent": "no file", ".": "not a plain file", "huge": "32 MB",
	}
	if os.Symlink(outside, filepath.Join(dir, "link")) == nil {
		refused["link"] = "only files in"
	}
	for path, want := range refused {
		if hub, got := upload(path); !got.IsError || !strings.Contains(got.Text, want) || len(hub.actions) > 0 {
			t.Errorf("%s gave %+v after %d actions", path, got, len(hub.actions))
		}
	}
}

func TestADownloadMovesIntoTheWorkspaceAndReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	earlier := write(t, filepath.Join(dir, "a.csv"), "earlier")
	for name, want := range map[string]string{"a.csv": "a-2.csv", "../.profile": "_.profile"} {
		source := write(t, filepath.Join(t.TempDir(), "saved"), "new")
		got := act(t, &cannedHub{report: protocol.Report{Downloads: []protocol.Download{{Path: source, Name: name}}}}, dir, `{"do":"back"}`)
		content, _ := os.ReadFile(filepath.Join(dir, want))
		if _, err := os.Stat(source); err == nil || string(content) != "new" || !strings.Contains(got.Text, filepath.Join(dir, want)) {
			t.Errorf("%s gave %q, and the file holds %q", name, got.Text, content)
		}
	}
	if content, _ := os.ReadFile(earlier); string(content) != "earlier" {
		t.Errorf("the earlier file now holds %q", content)
	}
}

func TestMarkdownIsRenderedButTagsStayText(t *testing.T) {
	hub := &cannedHub{}
	act(t, hub, "", `{"do":"type","target":"Body","format":"markdown","text":"## A\n\n**b** <i>c</i>\n\n<script>d</script>"}`)
	want := "<h2>A</h2>\n<p><strong>b</strong> &lt;i&gt;c&lt;/i&gt;</p>\n<p>&lt;script&gt;d&lt;/script&gt;</p>\n"
	if got := hub.actions[0].HTML; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAdviceNamesOnlyArgumentsThatTheToolTakes(t *testing.T) {
	long := `"target":"A","text":"` + strings.Repeat("x", 1<<20+1) + `"`
	for _, c := range []struct{ tool, args, want string }{
		{"browser_click", `{}`, `or css=…; or give a point in a step of browser_act.`},
		{"browser_type", `{` + long + `}`, `at most 1 MB; type the rest in a step of browser_act.`},
		{"browser_act", `{"steps":[{"do":"click"}]}`, `or give a point with "x" and "y".`},
		{"browser_act", `{"steps":[{"do":"type",` + long + `}]}`, `type the rest with "append".`},
		{"browser_act", `{"steps":[{"do":"tab","open":" "}]}`, `exactly one of "open"`},
	} {
		got := New(&cannedHub{}, "", config.Home(t.TempDir())).Call(t.Context(), c.tool, json.RawMessage(c.args))
		if !got.IsError || !strings.Contains(got.Text, c.want) {
			t.Errorf("%s %.40s gave %s, want %s", c.tool, c.args, got.Text, c.want)
		}
	}
}

func TestAnExtractionGoesToItsFile(t *testing.T) {
	dir := t.TempDir()
	hub := &cannedHub{report: protocol.Report{Extraction: &protocol.Extraction{HTML: "<table><tr><th>Name<th>Sum<tr><td>Aster<td>=1+1<tr><td>Birch<td>7</table>"}}}
	extract := func(args string) tool.Result {
		return New(hub, dir, config.Home(t.TempDir())).Call(t.Context(), "browser_extract", json.RawMessage(args))
	}
	got := extract(`{"output":"out/sums.csv"}`)
	content, _ := os.ReadFile(filepath.Join(dir, "out", "sums.csv"))
	if got.IsError || !strings.Contains(got.Text, "Saved 3 lines to") || !strings.Contains(string(content), "Aster,'=1+1") {
		t.Errorf("got %+v, and the file holds %q", got, content)
	}
	for args, want := range map[string]string{
		`{"output":"sums.csv","format":"markdown"}`: "ends in .md",
		`{"output":"sums.xlsx"}`:                    "ends in .md",
		`{"output":"../sums.md"}`:                   "Birch",
	} {
		if got := extract(args); !got.IsError || !strings.Contains(got.Text, want) {
			t.Errorf("%s gave %+v", args, got)
		}
	}
}

func TestReadsPastTheBudgetAreLeftToACursor(t *testing.T) {
	long := protocol.Node{Role: "text", Name: strings.Repeat("word ", 390)}
	outcome := protocol.Outcome{Ending: protocol.EndDone, Excerpt: &protocol.Excerpt{Page: protocol.Page{Nodes: slices.Repeat([]protocol.Node{long}, 4)}}}
	hub := &cannedHub{report: protocol.Report{Outcomes: slices.Repeat([]protocol.Outcome{outcome}, 4)}}
	view := New(hub, "", config.Home(t.TempDir()))
	got := view.Act(t.Context(), slices.Repeat([]protocol.Step{{Do: protocol.Read, Target: "Log"}}, 4))
	rest := view.Call(t.Context(), "browser_extract", json.RawMessage(`{"cursor":"c1"}`))
	if shown := strings.Count(got.Text+rest.Text, "word"); shown != 16*390 || !strings.Contains(got.Text, `cursor "c1"`) {
		t.Errorf("%d words, and %.200q", shown, rest.Text)
	}
}
