package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// Handler runs a tool on its host: a workspace, a task's view of the browser, or the like. The host's
// type is what routes a call, whichever set the tool is in.
type Handler interface {
	run(ctx context.Context, host any, args json.RawMessage) (Result, error)
}

type handler[Host any] func(context.Context, Host, json.RawMessage) (Result, error)

var errWrongHost = errors.New("no such tool runs here; use one from the tool list")

func (h handler[Host]) run(ctx context.Context, host any, args json.RawMessage) (Result, error) {
	if own, ok := host.(Host); ok {
		return h(ctx, own, args)
	}
	return Result{}, errWrongHost
}

// Handle makes a Handler of a host's method, which gets the arguments decoded.
func Handle[Host, Args any](method func(Host, context.Context, Args) (Result, error)) Handler {
	return handler[Host](func(ctx context.Context, host Host, raw json.RawMessage) (Result, error) {
		args, err := decode[Args](raw)
		if err != nil {
			return Result{}, fmt.Errorf("its arguments cannot be read (%w); correct them and call again", err)
		}
		return method(host, ctx, args)
	})
}

// HandleText is Handle for a method whose result is only text.
func HandleText[Host, Args any](method func(Host, context.Context, Args) (string, error)) Handler {
	return Handle(func(host Host, ctx context.Context, args Args) (Result, error) {
		text, err := method(host, ctx, args)
		return Result{Text: text}, err
	})
}

// handleBound is Handle for a host that stands for one call, and so has its arguments.
func handleBound[Host any](method func(Host, context.Context) (Result, error)) Handler {
	return handler[Host](func(ctx context.Context, host Host, _ json.RawMessage) (Result, error) { return method(host, ctx) })
}

func decode[Args any](raw json.RawMessage) (args Args, err error) {
	if len(raw) > 0 {
		err = json.Unmarshal(raw, &args)
	}
	return args, err
}

// RunsOn reports whether a tool's host is of a type.
func RunsOn[Host any](t Tool) bool {
	_, runs := t.Handler.(handler[Host])
	return runs
}

// Run calls the handler, and checks neither the settings nor approval. The host words an error.
func (t Tool) Run(ctx context.Context, host any, args json.RawMessage) (Result, error) {
	if t.Handler == nil {
		return Result{}, errWrongHost
	}
	return t.Handler.run(ctx, host, args)
}
