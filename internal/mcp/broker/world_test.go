package broker_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/tool"
)

// ample is a bound that only a fault reaches, however busy the machine.
const ample = 3 * time.Minute

type world struct {
	*broker.Pool
	t    *testing.T
	home config.Home
}

func newWorld(t *testing.T, options broker.Options) world {
	t.Helper()
	if options.Home == "" {
		options.Home = config.Home(t.TempDir())
	}
	if options.Patience == 0 {
		options.Patience = ample
	}
	pool := broker.New(options)
	t.Cleanup(pool.Close)
	return world{pool, t, options.Home}
}

func (w world) load(server config.Server) broker.Profile {
	w.t.Helper()
	profile, err := w.Load(w.t.Context(), server)
	if err != nil {
		w.t.Fatal(err)
	}
	return profile
}

func (w world) call(server config.Server, toolName, args string) tool.Result {
	w.t.Helper()
	result, err := w.Call(w.t.Context(), server, toolName, json.RawMessage(args), nil)
	if err != nil {
		w.t.Fatal(err)
	}
	return result
}

func (w world) skill(server config.Server, name string) string {
	w.t.Helper()
	text, err := w.ReadSkill(w.t.Context(), server, name)
	if err != nil {
		w.t.Fatal(err)
	}
	return text
}

// fails makes a call that must fail, with its outcome unknown or else certainly not run.
func (w world) fails(server config.Server, tool string, unknown bool, parts ...string) error {
	w.t.Helper()
	result, err := w.Call(w.t.Context(), server, tool, nil, nil)
	if err == nil || errors.Is(err, broker.ErrUnknown) != unknown {
		w.t.Fatalf("got %q and the error %v; want an error, unknown: %v", result.Text, err, unknown)
	}
	w.t.Log(err)
	holds(w.t, err.Error(), append(parts, `"`+server.Name+`"`)...)
	return err
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(ample); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func named(offered []broker.Tool, name string) (broker.Tool, bool) {
	if i := slices.IndexFunc(offered, func(tool broker.Tool) bool { return tool.Name == name }); i >= 0 {
		return offered[i], true
	}
	return broker.Tool{}, false
}
