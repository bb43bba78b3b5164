package brokertest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/config"
)

const serveFlag = "--serve-test-mcp"

// Stdio returns an entry that runs the test binary as a server. The kinds:
//
//	food, calendar, many:COUNT, odd
//	junk      food, with other output around every message
//	garbled   odd, whose tool garbled gives content of no known type, and whose tool refuse gives the error numbered code
//	current   food, for the new protocol alone
//	stubborn  odd, which outlives its input; its tool helper gives the id of a process that it started
//	hang      never answers
//	dies      prints "no database at" and its variable API_TOKEN, and exits with 3
func Stdio(t testing.TB, name, kind string) config.Server {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return config.Server{Name: name, Slug: name, Mode: config.ServerAgent, Command: self, Args: []string{serveFlag, kind}}
}

// In init, a server works in whatever test binary holds this package.
func init() {
	if len(os.Args) > 2 && os.Args[1] == serveFlag {
		// os.Exit would run hooks, one of which waits a second under the race detector.
		syscall.Exit(serve(os.Args[2]))
	}
}

func serve(kind string) int {
	kind, size, _ := strings.Cut(kind, ":")
	server, output := Food(), io.WriteCloser(os.Stdout)
	switch kind {
	case "calendar":
		server = Calendar()
	case "many":
		count, _ := strconv.Atoi(size)
		server = Many(count)
	case "odd":
		server = Odd()
	case "junk":
		output = noisy{os.Stdout}
	case "garbled":
		server, output = Odd(), garbling{os.Stdout}
		server.Add(&mcp.Tool{Name: "garbled"}, Says("garble"))
		server.SDK.AddTool(&mcp.Tool{Name: "refuse", InputSchema: map[string]any{"type": "object"}}, refuse)
	case "sloppy":
		server, output = Sloppy(), mistyping{os.Stdout}
	case "current":
		server.SDK.AddReceivingMiddleware(refuseHandshake)
	case "stubborn":
		server = Odd()
		helper := exec.Command(os.Args[0], serveFlag, "hang") //nolint:gosec // It is the test binary.
		if err := helper.Start(); err != nil {
			return 1
		}
		server.Add(&mcp.Tool{Name: "helper"}, Says(strconv.Itoa(helper.Process.Pid)))
		defer time.Sleep(time.Hour)
	case "hang":
		fmt.Fprintln(os.Stderr, "waiting for a lock")
		time.Sleep(time.Hour)
	case "dies":
		fmt.Fprintf(os.Stderr, "\x1b[31mno database at\x1b[0m %s\n", os.Getenv("API_TOKEN"))
		return 3
	}
	server.crash = func() {
		fmt.Fprintln(os.Stderr, "fatal: out of cheese")
		syscall.Exit(3)
	}
	if err := server.SDK.Run(context.Background(), &mcp.IOTransport{Reader: os.Stdin, Writer: output}); err != nil {
		return 1
	}
	return 0
}

func refuseHandshake(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method == "initialize" {
			return nil, fmt.Errorf("there is no method %q", method)
		}
		return next(ctx, method, request)
	}
}

type noisy struct{ *os.File }

func (n noisy) Write(message []byte) (int, error) {
	fmt.Fprint(n.File, "Listening\r\n\n{\"level\":\"info\",\"id\":1}\n[1, 2\n\xff\xfe\nloading {50%}... ")
	return n.File.Write(message)
}

type mistyping struct{ *os.File }

func (m mistyping) Write(message []byte) (int, error) { return m.File.Write(Mistype(message)) }

type garbling struct{ *os.File }

func (g garbling) Write(message []byte) (int, error) {
	return g.File.Write(bytes.ReplaceAll(message, []byte(`"type":"text","text":"garble"`), []byte(`"type":"json","json":"garble"`)))
}

func refuse(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	refusal := &jsonrpc.Error{Message: "over the quota"}
	if err := json.Unmarshal(request.Params.Arguments, refusal); err != nil {
		return nil, err
	}
	return nil, refusal
}
