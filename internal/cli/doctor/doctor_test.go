package doctor

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/cli/install"
	"github.com/tabhand/tabhand/internal/config"
)

func TestTheModelMustCallATool(t *testing.T) {
	for want, answer := range map[string]modeltest.Answer{
		"called a tool":   modeltest.Call("report_ready", object{"ready": true}),
		"did not call":    modeltest.Say("Ready!"),
		"refused the key": modeltest.Fail(http.StatusUnauthorized),
	} {
		e := exam{Options: Options{Log: zap.NewNop()}}
		e.Config.Settings.Model = modeltest.Start(t, modeltest.Chat, modeltest.Sequence(answer)).Model()
		if check := e.checkModel(t.Context()); !strings.Contains(check.Detail, want) || (check.Status == OK) != (want == "called a tool") {
			t.Errorf("got %+v, want %q", check, want)
		}
	}
}

func TestADamagedHistoryIsNamed(t *testing.T) {
	e := exam{Options: Options{Config: config.Config{Home: config.Home(t.TempDir())}}}
	if check := e.checkHistory(t.Context()); check.Status != OK {
		t.Errorf("with no file, got %+v", check)
	}
	if err := os.WriteFile(e.Config.Home.Database(), []byte(strings.Repeat("no database ", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	if check := e.checkHistory(t.Context()); check.Status != Failed || !strings.Contains(check.Detail, "tabhand.db is damaged") {
		t.Errorf("got %+v", check)
	}
}

func TestSilenceEndsAtTheBound(t *testing.T) {
	done := make(chan struct{})
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-done
	}))
	defer silent.Close()
	defer close(done)
	server, err := config.ParseServer("mute", []byte(`{"url": "`+silent.URL+`"}`))
	if err != nil {
		t.Fatal(err)
	}
	e := exam{Options: Options{Log: zap.NewNop(), Bound: 100 * time.Millisecond, Config: config.Config{
		Home: config.Home(t.TempDir()), Servers: config.Servers{server}, Settings: config.Settings{Model: config.Model{BaseURL: silent.URL, Name: "m"}},
	}}}
	for _, run := range []func(context.Context) Check{e.checkModel, e.checkServers} {
		ctx, cancel := context.WithTimeout(t.Context(), e.Bound)
		if check := run(ctx); check.Status != Failed || !strings.Contains(check.Detail+check.Private, "did not answer in 100ms") {
			t.Errorf("got %+v", check)
		}
		cancel()
	}
}

func TestASharedReportNamesNoUser(t *testing.T) {
	t.Setenv("HOME", "/srv/张 三")
	t.Setenv("USERPROFILE", "/srv/张 三")
	t.Setenv("USER", "ann")
	for text, want := range map[string]string{
		"pick /srv/张 三/.config/tabhand":      "pick ~/.config/tabhand",
		"/data/张 三/w and /tmp/of-ann/ann/x":  "/data/…/w and /tmp/of-…/…/x",
		`/mnt/c/Users/Bo Li/x C:\Users\Bo\x`: `/mnt/c/Users/…/x C:\Users\…\x`,
		"cannot open /planned/home/logs":     "cannot open /planned/home/logs",
	} {
		shared := Report{Checks: []Check{{Detail: text, Remedy: text, Private: "sk-key"}}}.Shareable()
		if written, _ := json.Marshal(shared); shared.Checks[0].Detail != want || shared.Checks[0].Remedy != want || strings.Contains(string(written), "sk-key") {
			t.Errorf("%q became %s, want %q", text, written, want)
		}
	}
}

func TestAnEntrysOwnPortIsNoticedUnderEitherName(t *testing.T) {
	for env, want := range map[[2]string]string{{"", "4100"}: "TABHAND_PORT", {"4100", ""}: "TABHAND_PORT", {"4200", "4100"}: ""} {
		entry := install.Entry{Env: map[string]any{"TABHAND_PORT": env[0], "PORT": env[1]}}
		if got := strings.Join(Differing(entry, config.Config{Port: 4200}), " "); got != want {
			t.Errorf("with %v: got %q, want %q", entry.Env, got, want)
		}
	}
}
