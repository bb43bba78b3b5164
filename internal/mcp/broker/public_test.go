package broker_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
)

// public returns the entry for one of the protocol's own servers, which `make test` installs from npm.
func public(t *testing.T, name string, args ...string) config.Server {
	t.Helper()
	script, err := filepath.Abs("../../../node_modules/@modelcontextprotocol/server-" + name + "/dist/index.js")
	if _, missing := os.Stat(script); err != nil || missing != nil {
		t.Fatalf("run `npm ci` first: %v", missing)
	}
	return config.Server{Name: name, Command: "node", Args: append([]string{script}, args...)}
}

func TestServersThatOthersWrote(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	everything, files := public(t, "everything"), public(t, "filesystem", folder)
	w := newWorld(t, broker.Options{})

	profile := w.load(everything)
	t.Log(profile.Description, profile.PromptName, profile.Notes)
	if profile.Instructions == "" || profile.PromptName != "simple-prompt" || len(profile.Skills) != 0 || len(profile.Notes) != 0 {
		t.Errorf("everything is %+v", profile)
	}
	holds(t, w.call(everything, "get-sum", `{"a":2,"b":40}`).Text, "42")
	holds(t, string(w.call(everything, "get-structured-content", `{"location":"Chicago"}`).Relayed), `"structuredContent":{`, "humidity")
	holds(t, w.call(everything, "get-resource-links", `{"count":2}`).Text, "[link to ")
	if got := w.call(everything, "get-tiny-image", ""); len(got.Images) != 1 {
		t.Errorf("the image came as %+v", got)
	}
	if got := w.call(everything, "get-sum", `{"a":"x"}`); !got.IsError {
		t.Errorf("wrong arguments gave %+v", got)
	}
	var reports []string
	_, err := w.Call(t.Context(), everything, "trigger-long-running-operation", json.RawMessage(`{"duration":0.02,"steps":2}`),
		func(report broker.Progress) { reports = append(reports, report.String()) })
	if fmt.Sprint(reports, err) != "[1 of 2 2 of 2] <nil>" {
		t.Errorf("the progress was %q, with the error %v", reports, err)
	}

	path := filepath.Join(folder, "清单.txt")
	w.call(files, "write_file", fmt.Sprintf(`{"path":%q,"content":"乌龙茶"}`, path))
	if got := w.call(files, "read_text_file", fmt.Sprintf(`{"path":%q}`, path)); got.Text != "乌龙茶" {
		t.Errorf("the file reads %q", got.Text)
	}
	if write, _ := named(w.load(files).Tools, "write_file"); !write.Destructive {
		t.Errorf("%+v is not marked", write)
	}
	_ = w.fails(public(t, "filesystem", filepath.Join(folder, "absent")), "list_directory", false, "exited with code 1", "absent")

	t.Run("search", func(t *testing.T) {
		var all []broker.Tool
		for _, entry := range []config.Server{everything, files, brokertest.Food().HTTP(t, "food"), brokertest.Calendar().HTTP(t, "calendar"), brokertest.Many(50).HTTP(t, "records")} {
			all = append(all, w.load(entry).Tools...)
		}
		all = append(all, broker.Tool{Name: "getHTTPStatusForURLs"}, broker.Tool{Name: "cx", Description: "查询快递物流信息"})
		for query, want := range map[string]string{
			"add two numbers": "get-sum", "rename a file": "move_file", "make a new folder": "create_directory",
			"environment variables": "get-env", "compress a file": "gzip-file-as-resource", "listing invoices": "list_invoice",
			"remove a meeting": "delete_event", "http status of a url": "getHTTPStatusForURLs", "read_file": "read_file",
			"max price": "search_dishes", "ａｒｃｈｉｖｅ ticket": "archive_ticket", "several files at once, multiple": "read_multiple_files",
			"帮我取消订单": "cancel_order", "我的快递到哪了": "cx", "删除明天的日程": "delete_event", "找点外卖": "search_dishes",
			"创建文件夹": "create_directory", "移动文件": "move_file", "更新customer": "update_customer", "两个数字相加": "get-sum",
			"zebra": "", "": "", "的": "",
		} {
			var got []string
			for _, tool := range broker.Search(all, query, 3) {
				got = append(got, tool.Name)
			}
			if append(got, "")[0] != want {
				t.Errorf("%q found %q, want %q first", query, got, want)
			}
		}
	})
}
