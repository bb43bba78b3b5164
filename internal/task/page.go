package task

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/tabhand/tabhand/internal/guard/secrets"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
)

// page gives a task's browser to one user at a time.
type page struct {
	vault *secrets.Vault
	turn  chan struct{}
	// view belongs to whoever has the turn.
	view *browser.View
	// lastUsed is a Unix time in milliseconds.
	lastUsed atomic.Int64
}

func newPage(shared *services, runner browser.Runner) *page {
	p := &page{vault: shared.vault, turn: make(chan struct{}, 1), view: browser.New(runner, "", shared.Home)}
	p.lastUsed.Store(time.Now().UnixMilli())
	return p
}

// use runs one use of the browser when it is its turn, with the workspace of the client that it is for.
// reader is who gets the result, and is empty for the task's own source of steps.
func (p *page) use(ctx context.Context, reader, workspace string, work func(*browser.View) tool.Result) tool.Result {
	release, err := enter(ctx, p.turn)
	if err != nil {
		return tool.Errorf("Not run, because %v.", err)
	}
	defer release()
	p.lastUsed.Store(time.Now().UnixMilli())
	p.view.UseWorkspace(workspace)
	p.view.ShowTo(reader)
	result := work(p.view)
	// Reports are redacted as they arrive, but printing can join a value that the page had split.
	result.Text = p.vault.Redact(result.Text)
	return result
}

// close waits for the turn, and never gives it back.
func (p *page) close() { p.turn <- struct{}{} }

// browse is page.use for the task's own source of steps.
func (t *Task) browse(ctx context.Context, work func(*browser.View) tool.Result) tool.Result {
	return t.page.use(ctx, "", t.config.get().Workspace, work)
}

func lookAt(ctx context.Context, view *browser.View) tool.Result {
	view.Unfold()
	return view.Call(ctx, "browser_snapshot", []byte("{}"))
}
