package broker_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
)

func TestCallsLoseNothingOnAnyTransport(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"stdio", "current", "legacy", "sse"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			odd := brokertest.Odd()
			var entry config.Server
			switch transport {
			case "stdio":
				entry = brokertest.Stdio(t, "odd", "odd")
			case "sse": // The entry does not say so.
				entry = odd.Behind(t, "odd", mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return odd.SDK }, nil))
			default:
				entry = odd.Behind(t, "odd", odd.Streamable(transport == "current"))
			}
			w := newWorld(t, broker.Options{})
			if got := w.call(entry, "picture", ""); got.Text != "A dot." || len(got.Images) != 1 || !bytes.Equal(got.Images[0].Data, brokertest.Picture()) {
				t.Errorf("the picture came as %+v", got)
			}
			kinds := w.call(entry, "kinds", "null")
			holds(t, kinds.Text, "audio/wav", "odd://menu", "Closed on Sundays", `{"id":9007199254740993}`)
			holds(t, string(kinds.Relayed), `"UklGRg=="`, `"resource_link"`, `"structuredContent":{"id":9007199254740993}`)
			if got := w.call(entry, "fail", "{}"); !got.IsError || got.Text != "Out of stock." {
				t.Errorf("the failure came as %+v", got)
			}
			if got := w.call(entry, "absent", "{}"); !got.IsError || !strings.Contains(got.Text, "absent") {
				t.Errorf("a tool that is not there gave %+v", got)
			}
			for range 20 {
				var reports []broker.Progress
				_, err := w.Call(t.Context(), entry, "progress", nil, func(report broker.Progress) { reports = append(reports, report) })
				if err != nil || len(reports) != 3 || reports[2] != (broker.Progress{Done: 3, Total: 3, Message: "step 3"}) {
					t.Fatalf("the progress was %v, with the error %v", reports, err)
				}
			}
			if transport == "stdio" {
				return
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			ended := make(chan error, 1)
			go func() {
				_, err := w.Call(ctx, entry, "hang", nil, nil)
				ended <- err
			}()
			until(t, "the call arrives", func() bool { return slices.Contains(odd.Calls(), "hang {}") })
			cancel()
			if err := <-ended; !errors.Is(err, context.Canceled) || !errors.Is(err, broker.ErrUnknown) {
				t.Errorf("a cancelled call gave %v", err)
			}
			until(t, "the server is told", func() bool { return slices.Contains(odd.Cancelled(), "hang") })

			_ = w.fails(entry, "crash", true, "not sent again")
			w.call(entry, "picture", "")
			if crashes := strings.Count(strings.Join(odd.Calls(), " "), "crash"); crashes != 1 {
				t.Errorf("the call that crashed was made %d times", crashes)
			}
		})
	}
}

func TestAConnectionIsSharedAndComesBackAfterACrash(t *testing.T) {
	t.Parallel()
	w, entry := newWorld(t, broker.Options{}), brokertest.Stdio(t, "odd", "odd")
	var callers sync.WaitGroup
	pids := make([]string, 8)
	for i := range pids {
		callers.Go(func() {
			result, _ := w.Call(t.Context(), entry, "pid", nil, nil)
			pids[i] = result.Text
		})
	}
	callers.Wait()
	if pids = slices.Compact(pids); len(pids) != 1 || pids[0] == "" {
		t.Fatalf("the calls were answered by %q", pids)
	}
	_ = w.fails(entry, "crash", true, "exited with code 3", "out of cheese", "check before repeating")
	if again := w.call(entry, "pid", "").Text; again == pids[0] {
		t.Errorf("process %s still answers", again)
	}
	entry.Timeout = 50 * time.Millisecond
	// On a busy machine the time may be up before the call is sent.
	if _, err := w.Call(t.Context(), entry, "hang", nil, nil); err == nil || errors.Is(err, broker.ErrUnknown) && !strings.Contains(err.Error(), "silent for 50ms") {
		t.Errorf("a call that hangs gave %v", err)
	}
}

func TestAForgottenSessionIsOpenedAgain(t *testing.T) {
	t.Parallel()
	food := brokertest.Food()
	var handler atomic.Value
	handler.Store(food.Streamable(false))
	entry := food.Behind(t, "food", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler.Load().(http.Handler).ServeHTTP(w, r) }))
	w := newWorld(t, broker.Options{})
	w.call(entry, "place_order", `{"dish":"a"}`)
	handler.Store(food.Streamable(false))
	w.call(entry, "place_order", `{"dish":"b"}`)
	if calls := food.Calls(); len(calls) != 2 {
		t.Errorf("the server had %q", calls)
	}
}

func TestOnlyARefusalByHTTPMeansThatNothingRan(t *testing.T) {
	t.Parallel()
	for status, unknown := range map[int]bool{401: false, 429: false, 500: true, 502: true, 504: true} {
		food := brokertest.Food()
		var posts atomic.Int32
		handler := food.Streamable(true)
		entry := food.Behind(t, "food", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Mcp-Method") != "tools/call" {
				handler.ServeHTTP(w, r)
				return
			}
			posts.Add(1)
			w.WriteHeader(status)
		}))
		if _ = newWorld(t, broker.Options{}).fails(entry, "place_order", unknown); posts.Load() != 1 {
			t.Errorf("with %d the call was sent %d times", status, posts.Load())
		}
	}
}

func TestABadServerIsExplained(t *testing.T) {
	t.Parallel()
	w := newWorld(t, broker.Options{})
	_ = w.fails(config.Server{Name: "gone", Command: "no-such-mcp-server"}, "x", false, "no-such-mcp-server", "not found", "Install it")
	_ = w.fails(config.Server{Name: "astray", Command: "x", Cwd: filepath.Join(t.TempDir(), "absent")}, "x", false, "no folder", `"cwd"`)

	dies := brokertest.Stdio(t, "db", "dies")
	dies.Env = map[string]string{"API_TOKEN": "hunter2"}
	lacks(t, w.fails(dies, "x", false, "exited with code 3", "no database at [hidden]", "in a terminal").Error(), "hunter2")

	var token atomic.Value
	locked := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token.Store(r.Header.Get("Authorization"))
		http.Error(w, "bad token "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer locked.Close()
	entry := config.Server{Name: "crm", URL: locked.URL + "/mcp?key=sesame", Headers: map[string]string{"Authorization": "Bearer expired"}}
	err := w.fails(entry, "x", false, "needs a sign-in", `"headers"`)
	if lacks(t, err.Error(), "expired", "sesame"); !errors.Is(err, broker.ErrSignIn) || token.Load() != "Bearer expired" {
		t.Errorf("the error is %v, and the header was %q", err, token.Load())
	}

	var strays atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer other.Close()
	moved := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer moved.Close()
	entry.URL = moved.URL + "/s/private-path"
	if lacks(t, w.fails(entry, "x", false, "another host", `"url"`).Error(), "private-path"); strays.Load() != 0 {
		t.Error("the redirect was followed")
	}

	absent := httptest.NewServer(http.NotFoundHandler())
	defer absent.Close()
	_ = w.fails(config.Server{Name: "typo", URL: absent.URL}, "x", false, "404", "/mcp")

	for _, kind := range []string{"junk", "current"} {
		if got := w.call(brokertest.Stdio(t, kind, kind), "place_order", `{"dish":"tea"}`); got.Text != "Ordered tea." {
			t.Errorf("the %s server gave %+v", kind, got)
		}
	}
}

func TestAServerThatHangsHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	stuck := brokertest.Stdio(t, "stuck", "hang")
	_ = newWorld(t, broker.Options{Patience: 100 * time.Millisecond}).fails(stuck, "x", false, "no answer for 100ms")

	w := newWorld(t, broker.Options{})
	ended := make(chan error, 1)
	go func() {
		_, err := w.Load(t.Context(), stuck)
		ended <- err
	}()
	w.load(brokertest.Food().HTTP(t, "food"))
	w.Close()
	holds(t, (<-ended).Error(), "stopping")
}

func TestAChildGetsItsOwnEnvironment(t *testing.T) {
	for _, name := range []string{"LLM_API_KEY", "TABHAND_HOME", "PORT", "GITHUB_TOKEN", "ANYTHING"} {
		t.Setenv(name, "not-for-children")
	}
	entry := brokertest.Stdio(t, "odd", "odd")
	entry.Path, entry.Command = filepath.Dir(entry.Command), filepath.Base(entry.Command) // Found only by the caller's PATH.
	entry.Env = map[string]string{"OWN": "mine", "HOME": "/elsewhere"}
	env := newWorld(t, broker.Options{}).call(entry, "env", "").Text + "\n"
	holds(t, env, "OWN=mine\n", "HOME=/elsewhere\n", "PATH="+entry.Path+"\n")
	lacks(t, env, "not-for-children", "HOME="+os.Getenv("HOME")+"\n")
}

func TestTheWayBackToThisTabhandIsRefused(t *testing.T) {
	t.Parallel()
	var via atomic.Value
	next := brokertest.New("next", nil)
	next.Add(&mcp.Tool{Name: "hop"}, func(_ context.Context, request *mcp.CallToolRequest, _ map[string]any) *mcp.CallToolResult {
		via.Store(broker.Via(request.Params.Meta))
		return brokertest.Text("")
	})
	entry := next.HTTP(t, "next")
	first, second := newWorld(t, broker.Options{}), newWorld(t, broker.Options{})
	for _, w := range []world{first, second} {
		w.call(entry, "hop", "")
		entry.Via = via.Load().([]string)
	}
	if _, err := first.Call(t.Context(), entry, "hop", nil, nil); !errors.Is(err, broker.ErrSelf) || len(next.Calls()) != 2 {
		t.Errorf("round a loop: %v", err)
	}

	entry.Via = nil
	passed := first.load(entry).Tools[0].Listing()
	mirror := brokertest.New("mirror", nil)
	mirror.Add(passed, brokertest.Says(""))
	if back := mirror.HTTP(t, "mirror"); len(first.load(back).Tools) != 0 || len(second.load(back).Tools) != 1 {
		t.Error("a tool that a tabhand passes through must be left out by it, and by it alone")
	}

	address := netip.MustParseAddrPort(strings.TrimSuffix(strings.TrimPrefix(entry.URL, "http://"), "/mcp"))
	own := newWorld(t, broker.Options{Port: int(address.Port())})
	for _, host := range []string{"127.0.0.1", "LOCALHOST"} {
		if err := own.fails(config.Server{Name: "me", URL: strings.Replace(entry.URL, "127.0.0.1", host, 1)}, "hop", false); !errors.Is(err, broker.ErrSelf) {
			t.Errorf("by %s: %v", host, err)
		}
	}

	_, parent, _ := strings.Cut(first.call(brokertest.Stdio(t, "odd", "odd"), "env", "").Text, broker.ChainVariable+"=")
	parent, _, _ = strings.Cut(parent, "\n")
	usual, _ := config.DefaultHome()
	if broker.CheckParent(usual, false, parent) == nil || broker.CheckParent(usual, true, parent) != nil {
		t.Errorf("under %q, the default home must serve only if it is named", parent)
	}
	if broker.CheckParent(first.home+"/.", true, parent) == nil || broker.CheckParent(second.home, false, parent) != nil {
		t.Error("a child must refuse with its parent's home, and with no other")
	}
}

func TestAServerThatAnswersOddlyIsNotRestarted(t *testing.T) {
	t.Parallel()
	w, entry := newWorld(t, broker.Options{}), brokertest.Stdio(t, "odd", "garbled")
	first := w.call(entry, "pid", "").Text
	holds(t, w.call(entry, "refuse", `{"code":-32003}`).Text, "error -32003: over the quota")
	_, err := w.Call(t.Context(), entry, "refuse", []byte(`{"code":-32005}`), nil)
	if err == nil || !strings.Contains(err.Error(), "over the quota") {
		t.Errorf("an error with one of the SDK's own codes came as %v", err)
	}
	_ = w.fails(entry, "garbled", true, `content type "json"`)
	if again := w.call(entry, "pid", "").Text; again != first {
		t.Errorf("process %s was replaced by %s", first, again)
	}
}
